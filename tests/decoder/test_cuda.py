"""Runs only beside an NVIDIA card. With `--noconftest` it needs no more than torch and safetensors."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from studybot.decoder import int8
from studybot.decoder.adapters import Adapter
from studybot.decoder.batching import Batcher
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.decoder.generation import Generation
from studybot.decoder.int8_kernels import CudaIntegers, WeightOnly, best_kernel, fault_of
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest, save_decoder
from studybot.decoder.prefix import Prefix
from studybot.decoder.reply_adapter import with_reply_adapter
from studybot.decoder.sampling import Sampling

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA card")
CPU, CUDA = torch.device("cpu"), torch.device("cuda")
TOKENS = [(7 * at * at + at) % 263 for at in range(300)]


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("decoder")
    save_decoder(Decoder.with_random_weights(DecoderConfig(263, 256, 512, 3, 4, 2)), folder)
    return StoredWeights(folder)


@pytest.fixture(params=["large card", "small card", "no bfloat16"])
def decoder(request, weights, tmp_path, monkeypatch):
    if request.param == "small card":
        monkeypatch.setattr(int8, "SPARE_GPU_MEMORY", torch.cuda.get_device_properties(CUDA).total_memory)
    if request.param == "no bfloat16":
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    loaded = load_fastest(weights, CUDA, tmp_path)
    assert int8.is_int8(loaded) or request.param == "large card"
    return loaded


def error(logits, expected):
    return float((logits - expected).norm() / expected.norm())


@pytest.mark.parametrize("kernel", [CudaIntegers, WeightOnly])
def test_the_8_bit_kernels_pass_their_check(kernel):
    assert (fault_of(kernel, CUDA), best_kernel(CUDA)) == (None, CudaIntegers)


def test_a_reading_that_goes_on_from_kept_entries_agrees_with_the_cpu(decoder, weights):
    expected = Prefix(load_decoder(weights, CPU), TOKENS)
    briefing = Prefix.of_entries(decoder, TOKENS[:200], Prefix(decoder, TOKENS[:200]).entries().cpu())
    read = Prefix(decoder, TOKENS[290:], Prefix(decoder, TOKENS[200:290], briefing))
    assert error(read.next_logits(), expected.next_logits()) < 0.05
    assert error(read.states(), expected.states()) < 0.05


def test_a_replayed_step_with_an_adapter_agrees_with_the_cpu(decoder, weights):
    torch.manual_seed(0)
    adapter = Adapter({"layers.2.down.a": torch.randn(4, 512), "layers.2.down.b": torch.randn(256, 4) / 20})

    def logits(frozen, adapter):
        replier = with_reply_adapter(frozen, weights, adapter)
        return Generation(replier, [], 4, Prefix(frozen, TOKENS)).next_logits

    expected, plain = (logits(load_decoder(weights, CPU), one) for one in (adapter, Adapter({})))
    assert error(logits(decoder, adapter), expected) < 0.08 < error(plain, expected)


def test_answers_that_share_passes_are_those_written_alone(weights):
    decoder = load_decoder(weights, CUDA)
    batcher, prompts = Batcher(decoder), [TOKENS[at : 40 + 9 * at] for at in range(8)]

    def written(prompt, batcher=None):
        return list(Generation(decoder, prompt, 12, batcher=batcher).tokens(Sampling(), -1))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(written, prompts, [batcher] * 8)) == list(map(written, prompts))
