from concurrent.futures import ThreadPoolExecutor, wait

import pytest
import torch

from studybot.decoder import batching, generation
from studybot.decoder.adapters import Adapter
from studybot.decoder.batching import Batcher, Step, joined_states
from studybot.decoder.generation import Generation
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.reply_adapter import with_reply_adapter
from studybot.decoder.sampling import Sampling

PROMPTS = [[5, 6, 7, 8, 9, 5, 6, 7], [*range(300, 340)], [11]]


@pytest.fixture(scope="module")
def decoder(tiny_granite):
    return load_decoder(StoredWeights(tiny_granite), torch.device("cpu"))


@pytest.fixture(autouse=True)
def _wait_for_every_writer(monkeypatch):
    monkeypatch.setattr(batching, "_PATIENCE_SECONDS", 0.5)


def written(started):
    return list(started.tokens(Sampling(), -1))


@pytest.mark.parametrize("is_static", [False, True])
def test_answers_written_together_share_passes_and_are_those_written_alone(decoder, is_static, monkeypatch):
    monkeypatch.setattr(generation, "wants_static_steps", lambda _: is_static)
    passes, batcher = [], Batcher(decoder)
    with decoder.layers[0].register_forward_hook(lambda *_: passes.append(1)):
        alone = [written(Generation(decoder, prompt, 12)) for prompt in PROMPTS]
        passes_alone = len(passes)
        with ThreadPoolExecutor(len(PROMPTS)) as pool:
            together = list(
                pool.map(lambda one: written(Generation(decoder, one, 12, None, batcher)), PROMPTS)
            )
    assert together == alone
    assert len(passes) - passes_alone < passes_alone


def test_a_step_waits_for_a_reading_to_end(decoder):
    batcher = Batcher(decoder)
    with ThreadPoolExecutor(1) as pool:
        with batcher.reading():
            started = pool.submit(Generation, decoder, [11], 4, None, batcher)
            assert not wait([started], timeout=0.3).done
        assert written(started.result(timeout=10)) == written(Generation(decoder, [11], 4))


def test_at_8_bits_and_with_a_reply_adapter_a_shared_pass_changes_no_bit(tiny_granite, tmp_path):
    weights, cpu = StoredWeights(tiny_granite), torch.device("cpu")
    torch.manual_seed(0)
    factors = {"layers.1.gate_up.a": torch.randn(4, 128), "layers.1.gate_up.b": torch.randn(256, 4)}
    replier = with_reply_adapter(load_fastest(weights, cpu, tmp_path), weights, Adapter(factors))

    def states(prompts):
        return joined_states(replier, [Step(prompt, replier.new_cache(40), 1) for prompt in prompts])

    with torch.inference_mode():
        for together, prompt in zip(states(PROMPTS), PROMPTS, strict=True):
            assert torch.equal(together, replier(torch.tensor(prompt), replier.new_cache(40)))


def test_a_failed_pass_reaches_every_answer_in_it_and_no_later_one(decoder, monkeypatch):
    batcher = Batcher(decoder)
    started = [Generation(decoder, prompt, 4, None, batcher) for prompt in PROMPTS[:2]]
    with monkeypatch.context() as patched, ThreadPoolExecutor(2) as pool:
        patched.setattr(decoder, "placement", None)
        outcomes = [pool.submit(written, one) for one in started]
        assert [type(outcome.exception(timeout=60)) for outcome in outcomes] == [TypeError, TypeError]
    batcher.writers.clear()
    assert written(Generation(decoder, [11], 4, None, batcher)) == written(Generation(decoder, [11], 4))
