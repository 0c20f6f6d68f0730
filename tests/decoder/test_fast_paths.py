import pytest
import torch

from studybot import Assistant, StudybotError
from studybot.decoder import generation, int8, int8_kernels, timing
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.decoder.generation import Generation
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest, save_decoder
from studybot.decoder.sampling import Sampling
from studybot.decoder.weight_cache import WeightCache

CPU = torch.device("cpu")
NARROW = DecoderConfig(256, 128, 128, 2, 2, 1)
TEXTS = ["Bees dance to show the way to flowers.", "Tides " * 600, "Müller's 3 wasps build nests of paper."]


@pytest.fixture(scope="module")
def reference(small_base, tokenizer, corpus):
    """Tokens, and their logits in float32."""
    tokens = torch.tensor(tokenizer.encode((corpus / "bert-notes.md").read_text())[:400])
    decoder = load_decoder(StoredWeights(small_base), CPU)
    return tokens, decoder.head(decoder(tokens))


@pytest.fixture(scope="module")
def weight_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("weights")


# With VNNI, where it is not used, the convolution repacks its weights at every pass of 100 tokens or more.
@pytest.mark.parametrize(
    ("at_once", "kernel"), [(400, "fastest"), (8, "fastest"), (60, "avx2"), (8, "avx2"), (400, "arm")]
)
def test_int8_agrees_with_float32_on_nine_tokens_in_ten(
    at_once, kernel, reference, small_base, weight_cache, monkeypatch
):
    if kernel == "avx2":
        if not int8_kernels.cpu_has_vnni():
            pytest.skip("without VNNI, that is the fastest path already")
        monkeypatch.setattr(int8_kernels, "cpu_has_vnni", lambda: False)
    if kernel != "fastest":
        chosen = int8_kernels.WeightOnly if kernel == "arm" else int8_kernels.OneDnnConvolution
        monkeypatch.setattr(int8, "best_kernel", lambda _: chosen)
    tokens, expected = reference
    decoder = load_fastest(StoredWeights(small_base), CPU, weight_cache)
    cache = decoder.new_cache(len(tokens))
    with torch.inference_mode():
        logits = torch.cat([decoder.head(decoder(part, cache)) for part in tokens.split(at_once)]).float()
    assert (logits.argmax(-1) == expected.argmax(-1)).float().mean() >= 0.9
    assert (expected.softmax(-1) * (expected.log_softmax(-1) - logits.log_softmax(-1))).sum(-1).mean() < 0.03


@pytest.mark.parametrize(
    ("is_native", "tokens", "learns", "is_rounded"),
    [
        (True, 150, False, True),
        (True, 16, False, False),
        (True, 150, True, False),
        (False, 150, False, False),
    ],
)
def test_the_8_bit_decoder_attends_in_bfloat16_only_to_read_and_where_that_is_native(
    is_native, tokens, learns, is_rounded, tmp_path, monkeypatch
):
    def states(decoder):
        cache = decoder.new_cache(12 + tokens)
        with torch.set_grad_enabled(learns):
            decoder(torch.arange(12), cache)
            return decoder(torch.arange(tokens), cache)

    torch.manual_seed(0)
    save_decoder(Decoder.with_random_weights(NARROW), tmp_path)
    monkeypatch.setattr(int8, "cpu_has_bfloat16", lambda: is_native)
    monkeypatch.setattr(int8, "best_kernel", lambda _: int8_kernels.Int8Product)  # which rounds no input
    decoder = load_fastest(StoredWeights(tmp_path), CPU, tmp_path / "cache")
    found = states(decoder)
    decoder.rounds_attention = False
    expected = states(decoder)
    error = float(((found - expected).norm(dim=1) / expected.norm(dim=1)).max())
    assert (error > 0, error < 0.01, found.dtype) == (is_rounded, True, torch.float32)
    assert not load_decoder(StoredWeights(tmp_path), CPU).rounds_attention


def test_the_weight_cache_is_reused_renewed_and_never_needed(tmp_path):
    def logits(cache):
        decoder = load_fastest(StoredWeights(tmp_path), CPU, tmp_path / cache)
        return decoder.head(decoder(torch.arange(5)))

    save_decoder(Decoder.with_random_weights(NARROW), tmp_path)
    first = logits("cache")
    [file] = (tmp_path / "cache").glob("*/layers.1.pt")
    written = file.stat().st_mtime_ns
    assert torch.equal(logits("cache"), first)
    assert file.stat().st_mtime_ns == written
    file.write_bytes(file.read_bytes()[:999])
    assert torch.equal(logits("cache"), first)
    assert torch.equal(logits("config.json/unwritable"), first)
    save_decoder(Decoder.with_random_weights(NARROW), tmp_path)
    assert not torch.equal(logits("cache"), first)
    assert len(list((tmp_path / "cache").iterdir())) == 1


def test_a_conversion_goes_only_when_its_source_does(tmp_path):
    converted = []

    def use(model):
        def convert(_):
            converted.append(model.name)
            return {"levels": torch.ones(2)}

        WeightCache(tmp_path / "cache", [model], convert).tensors("head")

    *models, latest = (tmp_path / f"model {number}" for number in range(7))
    for model in (*models, latest):
        model.touch()
    for model in models * 2:
        use(model)
    assert converted == [model.name for model in models]
    for model in models[1:]:
        model.unlink()
    use(latest)
    use(models[0])
    assert (len(list((tmp_path / "cache").iterdir())), len(converted)) == (2, 7)


def test_steps_of_a_fixed_shape_give_the_same_text_and_share_no_cache(small_base, tokenizer, monkeypatch):
    """What a CUDA graph replays, run here without the graph unless there is a GPU."""
    decoder = load_decoder(
        StoredWeights(small_base), torch.device("cuda" if torch.cuda.is_available() else "cpu")
    )
    prompts = [tokenizer.encode(text * 3)[:-4] for text in (TEXTS[0], TEXTS[2])]

    def side_by_side():
        return list(
            zip(*(Generation(decoder, prompt, 8).tokens(Sampling(), -1) for prompt in prompts), strict=True)
        )

    monkeypatch.setattr(generation, "wants_static_steps", lambda _: False)
    expected = side_by_side()
    monkeypatch.setattr(generation, "wants_static_steps", lambda _: True)
    assert side_by_side() == expected
    monkeypatch.setattr(decoder, "new_cache", None)  # so the steps must be used again
    prompts.reverse()
    assert side_by_side() == [pair[::-1] for pair in expected]


def test_keys_that_grow_in_strides_give_the_same_logits_in_few_shapes(monkeypatch):
    """As on MPS. Some steps are forgotten, as a refused draft is, which leaves their keys behind the mask."""
    torch.manual_seed(0)
    decoder, lengths = Decoder.with_random_weights(NARROW), set()
    attend = torch.nn.functional.scaled_dot_product_attention

    def noting(queries, keys, *rest):
        lengths.add(keys.shape[2])
        return attend(queries, keys, *rest)

    @torch.no_grad()
    def states():
        cache, found = decoder.new_cache(45), []
        for token in range(42):
            found.append(decoder(torch.tensor([token, 7, 9]), cache))
            cache.length -= 2
        return torch.cat(found)

    expected = states()
    monkeypatch.setattr("studybot.decoder.cache._KEY_STRIDES", {"cpu": 16})
    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", noting)
    torch.testing.assert_close(states(), expected, atol=1e-5, rtol=0)
    assert lengths == {16, 32, 45}


@pytest.mark.parametrize(
    "fault", [torch.OutOfMemoryError("CUDA out of memory."), RuntimeError("MPS backend out of memory")]
)
def test_running_out_of_device_memory_names_the_cpu(fault, sample_index, tiny_base, monkeypatch):
    def overflow(*_):
        raise fault

    monkeypatch.setattr(Decoder, "states", overflow)
    with pytest.raises(StudybotError, match="--device cpu"):
        Assistant(sample_index, model=str(tiny_base)).ask("What does BERT stand for?")


def test_the_decoder_can_be_timed_on_random_weights():
    rates = timing.with_random_weights(NARROW, CPU)
    assert rates.keys() == {"studybot", "transformers", "device limit"}
    assert all(rate > 0 for pair in rates.values() for rate in pair)
