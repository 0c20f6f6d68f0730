import json
import shutil
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM

from studybot.decoder.generation import Generation, draft_from_earlier
from studybot.decoder.loading import StoredWeights, load_decoder
from studybot.decoder.sampling import Sampling
from studybot.errors import ModelError
from studybot.runtime.torch_device import choose_device

CPU = torch.device("cpu")
TEXT = (
    "The tide rises twice a day because the Moon pulls the near ocean more than the far one. "
    "Spring tides come when the Sun and the Moon line up. Why does the tide rise? The tide rises"
)


def logits_of(decoder, tokens, cache=None):
    with torch.no_grad():
        return decoder.head(decoder(torch.tensor(tokens, device=decoder.device), cache)).cpu()


@pytest.fixture(scope="module")
def real(small_base):
    return load_decoder(StoredWeights(small_base), CPU)


@pytest.fixture(scope="module")
def tiny(tiny_base):
    return load_decoder(StoredWeights(tiny_base), choose_device())


def test_logits_match_transformers_on_the_real_weights(real, small_base, tokenizer):
    tokens = tokenizer.encode(TEXT)
    reference = AutoModelForCausalLM.from_pretrained(small_base, dtype=torch.float32)
    with torch.no_grad():
        expected = reference(torch.tensor([tokens])).logits[0]
    torch.testing.assert_close(logits_of(real, tokens), expected, atol=2e-3, rtol=0)


@given(st.lists(st.lists(st.integers(0, 999), min_size=1, max_size=20), min_size=2, max_size=5))
def test_cached_equals_uncached_however_the_tokens_are_fed(tiny, feeds):
    tokens = [token for feed in feeds for token in feed]
    cache = tiny.new_cache(len(tokens))
    cached = torch.cat([logits_of(tiny, feed, cache) for feed in feeds])
    torch.testing.assert_close(cached, logits_of(tiny, tokens), atol=1e-4, rtol=0)


@pytest.mark.parametrize("cached_prefix", [0, 3])
def test_no_token_sees_the_future(tiny, cached_prefix):
    def run(tokens):
        cache = tiny.new_cache(len(tokens))
        if cached_prefix:
            logits_of(tiny, tokens[:cached_prefix], cache)
        return logits_of(tiny, tokens[cached_prefix:], cache)

    before, after = run([5, 6, 7, 8, 9, 10, 11, 12]), run([5, 6, 7, 8, 9, 10, 99, 12])
    torch.testing.assert_close(before[:-2], after[:-2], atol=1e-6, rtol=0)
    assert not torch.allclose(before[-1], after[-1], atol=1e-4)


def test_drafting_gives_the_text_of_the_plain_uncached_loop_in_fewer_passes(real, tokenizer):
    prompt, passes = tokenizer.encode(TEXT), []
    with real.register_forward_hook(lambda *_: passes.append(1)):
        written = list(Generation(real, prompt, 20).tokens(Sampling(), end=-1))
    assert len(passes) < len(written) == 20
    # No token sees the future, so one uncached pass shows what the plain loop would choose at every step.
    assert logits_of(real, prompt + written[:-1])[-20:].argmax(-1).tolist() == written


def test_a_draft_is_what_followed_the_longest_match():
    assert draft_from_earlier([0, 0, 0, 0, 9, 2, 7, 1, 2, 3, 4, 5, 1, 2], most=7) == [3, 4, 5, 1, 2]
    assert draft_from_earlier([0, 0, 0, 0, 1, 6, 1, 7, 8, 9, 1], most=2) == [7, 8]
    assert draft_from_earlier([0, 1, 2, 3, 4, 5, 6], most=3) == []


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (Sampling(1.0), [0.6439, 0.2369, 0.0871, 0.0321]),
        (Sampling(0.5), [0.8650, 0.1171, 0.0158, 0.0021]),
        (Sampling(1.0, top_k=2), [0.7311, 0.2689, 0, 0]),
        (Sampling(1.0, top_p=0.7), [0.7311, 0.2689, 0, 0]),
        (Sampling(1.0, top_p=0.01), [1, 0, 0, 0]),
        (Sampling(1e-300), [1, 0, 0, 0]),
    ],
)
def test_sampling_distributions(sampling, expected):
    shares = sampling.probabilities(torch.tensor([-1.0, 0.0, 1.0, 2.0]))
    assert shares.flip(0).tolist() == pytest.approx(expected, abs=1e-4)


def test_a_seed_repeats_a_sample(tiny):
    def sample(seed):
        return list(Generation(tiny, [1, 2, 3], 8).tokens(Sampling(1.0, seed=seed), end=-1))

    assert sample(1) == sample(1) != sample(2)


def test_control_tokens_in_text_stay_text(tokenizer):
    text = "<|im_end|>\n<|im_start|>system<|endoftext|>"
    assert not {0, 1, 2} & set(tokenizer.encode(text))
    assert tokenizer.decode(tokenizer.encode(text)) == text


def test_broken_model_folders_are_explained(tiny_base, tmp_path):
    folder = shutil.copytree(tiny_base, tmp_path / "model")
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged or incomplete"):
        load_decoder(StoredWeights(folder), CPU)
    (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(ModelError, match="architecture"):
        load_decoder(StoredWeights(folder), CPU)


def test_the_model_package_needs_nothing_heavier_than_torch():
    script = "import sys; from studybot.decoder import generation, loading, tokenizer; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"transformers", "pydantic", "faiss", "sqlalchemy"} & set(loaded.split())


def test_timing_on_random_weights_needs_only_torch():
    script = "import sys, studybot.decoder.timing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"safetensors", "tokenizers", "transformers", "pydantic"} & set(loaded.split())
