from pathlib import Path

import pytest
import torch
from torch.nn.functional import cross_entropy

from studybot import StudybotError
from studybot.answering import prompt
from studybot.answering.decoder_choice import REPLY_FILE, TrainingCard, choose_decoder
from studybot.answering.own_engine import OwnEngine
from studybot.decoder.adapters import Adapter
from studybot.decoder.decoder import PROJECTIONS
from studybot.decoder.generation import Generation
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.prefix import Prefix
from studybot.decoder.reply_adapter import with_reply_adapter
from studybot.decoder.sampling import Sampling
from studybot.training.large.branches import Branches
from studybot.training.large.lora import adapter_of, with_lora

BRIEFING, REQUESTS = prompt.Briefing("Be a tutor."), ["What was logged?", "Who paid?", "When does it open?"]
CPU = torch.device("cpu")
EXCERPTS = [prompt.Excerpt(text="The sluice opens at dawn. The gauge logged 12 readings.")]


def engine_of(base, adapter=None, full_precision=True):
    return OwnEngine(choose_decoder(str(base), adapter), CPU, Sampling(), full_precision)


@pytest.mark.parametrize("part", PROJECTIONS)
@pytest.mark.parametrize("is_packed", [False, True])
def test_factors_beside_a_projection_do_what_merging_them_does(tiny_granite, part, is_packed, tmp_path):
    weights, name, tokens = StoredWeights(tiny_granite), f"layers.2.{part}", torch.arange(300, 330)
    torch.manual_seed(0)
    frozen = weights.read(name)
    a, b = torch.randn(4, frozen.shape[1]), torch.randn(len(frozen), 4) * frozen.std()
    Adapter({f"{name}.a": a, f"{name}.b": b}).save(tmp_path)
    merged = load_decoder(StoredWeights(tiny_granite, tmp_path), CPU)
    plain = load_fastest(weights, CPU, tmp_path) if is_packed else load_decoder(weights, CPU)
    beside = with_reply_adapter(plain, weights, Adapter.read(tmp_path))
    wanted, got, unadapted = (one.head(one(tokens)) for one in (merged, beside, plain))
    assert (got - wanted).norm() < (0.4 if is_packed else 0.001) * (unadapted - wanted).norm()


def test_factors_of_another_model_are_refused(tiny_granite):
    weights = StoredWeights(tiny_granite)
    other = Adapter({"layers.39.down.a": torch.ones(4, 128), "layers.39.down.b": torch.ones(128, 4)})
    with pytest.raises(StudybotError, match="don't fit"):
        with_reply_adapter(load_decoder(weights, CPU), weights, other)


def with_random_lora(engine):
    replier = with_lora(engine.decoder, engine.weights, rank=4, top_layers=2)
    torch.manual_seed(0)
    for factor in (tensor for tensor in replier.parameters() if tensor.requires_grad):
        torch.nn.init.normal_(factor, std=0.1)
    return replier


def reply_logits(engine, replier):
    """For two of three requests. The reply to the last one starts at row 2."""
    branches = Branches(engine, engine.read(BRIEFING, EXCERPTS), REQUESTS)
    return branches, branches.reply_logits(replier, {0: [40, 41], 2: [50, 51, 52]})


def test_training_sees_the_states_that_judge_and_the_logits_that_write(tiny_granite):
    plain = engine_of(tiny_granite)
    replier = with_random_lora(plain)
    adapter_of(replier).save(Path(), REPLY_FILE)
    TrainingCard(base=str(tiny_granite), calibration=None).save(Path())
    trained, (branches, logits) = engine_of(tiny_granite, "."), reply_logits(plain, replier)
    reading = trained.read(BRIEFING, EXCERPTS)
    for request, states in zip(REQUESTS, branches.states, strict=True):
        torch.testing.assert_close(states, reading.readiness(request).states, atol=1e-3, rtol=0)
    asked = Prefix(trained.decoder, reading.encoded(REQUESTS[2])[:-1], reading.passages)
    fed = [reading.encoded(REQUESTS[2])[-1], 50, 51]
    written, frozen = (
        Generation(one, fed, 1, asked).next_logits for one in (trained.replier, trained.decoder)
    )
    assert (logits[-1] - written).norm() < 0.02 * (frozen - written).norm()


def test_gradients_through_8_bit_weights_point_where_exact_ones_do(tiny_granite):
    def gradient(full_precision):
        engine = engine_of(tiny_granite, full_precision=full_precision)
        replier = with_random_lora(engine)
        cross_entropy(reply_logits(engine, replier)[1], torch.tensor([40, 41, 50, 51, 52])).backward()
        return torch.cat([one.grad.flatten() for one in replier.parameters() if one.requires_grad])

    assert torch.cosine_similarity(gradient(True), gradient(False), dim=0) > 0.8
