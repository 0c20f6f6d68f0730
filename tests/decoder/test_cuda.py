"""Runs only beside an NVIDIA card. With `--noconftest` it needs no more than torch and safetensors."""

import gc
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
from studybot.runtime.machine_capacity import SPARE_GPU_MEMORY, lacks_room_for
from studybot.runtime.torch_device import choose_device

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


def test_attention_is_fused_and_not_cudnns(weights):
    torch.backends.cuda.enable_cudnn_sdp(True)
    decoder = load_decoder(weights, choose_device("cuda"), torch.bfloat16)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        Prefix(decoder, TOKENS[205:], Prefix(decoder, TOKENS[:205]))
    kernels = {event.name for event in profile.events() if event.name.startswith("aten::_scaled_dot")}
    assert kernels == {"aten::_scaled_dot_product_efficient_attention"}


def test_the_driver_gives_the_memory_that_torch_sees():
    room = torch.cuda.get_device_properties(CUDA).total_memory - SPARE_GPU_MEMORY
    assert [lacks_room_for(room * share, "cuda", False) is None for share in (0.99, 1.01)] == [True, False]


def test_a_deep_answer_of_the_large_decoders_shape_fits_the_least_card_that_gets_it():
    config = DecoderConfig(49159, 2048, 8192, 40, 32, 8)
    rows_and_columns = {"qkv": (3072, 2048), "attended": (2048, 2048), "gate_up": (16384, 2048)}
    rows_and_columns |= {"down": (2048, 8192), "head": (49159, 2048)}
    tensors = {"embedding": torch.randn(49159, 2048).bfloat16()}
    for name, shape in rows_and_columns.items():
        tensors[f"{name}.levels"] = torch.randint(-127, 128, shape, dtype=torch.int8)
        tensors[f"{name}.scales"] = torch.full(shape[:1], 1e-4)
    gc.collect()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_reserved()
    decoder = int8.assemble(config, lambda _: tensors, CUDA)
    briefing = Prefix.of_entries(decoder, TOKENS * 3, Prefix(decoder, TOKENS * 3).entries())
    read = briefing
    for _ in range(5):
        read = Prefix(decoder, TOKENS[:160], read)
    assert len(list(Generation(decoder, [], 100, read).tokens(Sampling(), -1))) == 100
    context_and_encoders = 0.5e9
    needed = torch.cuda.max_memory_reserved() - before + context_and_encoders
    assert needed < config.weight_count + SPARE_GPU_MEMORY
