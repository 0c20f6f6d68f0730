import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from studybot import StudybotError
from studybot.answering import prompt
from studybot.answering.decoder_choice import REPLY_FILE, TrainingCard, choose_decoder
from studybot.answering.own_writer import OwnWriter
from studybot.decoder.adapters import Adapter
from studybot.decoder.decoder import PROJECTIONS
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.reply_adapter import with_reply_adapter
from studybot.decoder.sampling import Sampling
from studybot.decoder.tokenizer import Tokenizer
from studybot.text.words import squash
from studybot.training.courses import written_courses
from studybot.training.examples import Asked, Example
from studybot.training.lessons import lessons
from studybot.training.lora import extract_adapter
from studybot.training.options import TrainingOptions
from studybot.training.packing import pack
from studybot.training.replies import train_replies
from studybot.training.top_layers import LowerStates, TopLayers

CPU = torch.device("cpu")
EXCERPTS = [prompt.Excerpt(text="The sluice opens at dawn. The gauge logged 12 readings.")]


def writer_of(base, adapter=None):
    return OwnWriter(choose_decoder(str(base), adapter), CPU, Sampling(), full_precision=True)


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


def test_training_sees_the_tokens_that_answering_writes_and_opinions_stay_as_they_were(tiny_granite):
    plain, question = writer_of(tiny_granite), "When does the sluice open?"
    lower = LowerStates(Path("states"), "tiny", top_layers=2)
    top = TopLayers(plain.decoder, lower, rank=4, top_layers=2)
    torch.manual_seed(0)
    for factor in (tensor for tensor in top.adapted.parameters() if tensor.requires_grad):
        torch.nn.init.normal_(factor, std=0.3)
    extract_adapter(top.adapted).save(Path(), REPLY_FILE)
    TrainingCard.of(str(tiny_granite), None).save(Path())
    trained, request = writer_of(tiny_granite, "."), prompt.to_answer(question, is_tuned=False)

    def reply(writer):
        return [*writer.read(EXCERPTS).drafts(request, 1)][-1][0]

    asked = [Asked(question="What was logged?", answer="Readings."), Asked(question=question, answer="Dawn.")]
    packed = pack(Example(passages=EXCERPTS, questions=asked), Tokenizer(tiny_granite), is_tuned=False)
    lower.keep(plain.decoder, packed)
    first_of_second = len(plain.tokenizer.encode("Readings.")) + 1
    foreseen = plain.tokenizer.decode([int(top.target_logits(packed)[first_of_second].argmax())])
    assert foreseen == reply(trained) != reply(plain)
    before, after = (writer.read(EXCERPTS).opinion(request) for writer in (plain, trained))
    assert torch.equal(before.states, after.states)


def test_a_lesson_holds_all_the_evidence_for_its_answers():
    course = written_courses(held_out=True)[0]
    keys, made = {key.question: key for key in course.questions}, lessons(course, random.Random(0))
    for lesson in made:
        read = squash(" ".join(excerpt.context + excerpt.text for excerpt in lesson.passages))
        needed = [place.phrase for asked in lesson.questions for place in keys[asked.question].evidence]
        assert all(squash(phrase) in read for phrase in needed)
    kinds = {keys[asked.question].kind for lesson in made for asked in lesson.questions}
    assert kinds >= {"multi", "premise", "yesno", "reworded"}


def test_a_run_learns_and_a_second_one_goes_on_from_it(tiny_granite):
    course = written_courses(held_out=True)[0]
    courses = [replace(course, questions=course.questions[:4])]
    options = TrainingOptions(model=str(tiny_granite), batch=1, layers=2, epochs=4, learning_rate=0.01)
    untrained, trained = train_replies(courses, courses, options, CPU, Path("run"))
    assert trained < untrained
    said = []
    assert train_replies(courses, courses, options, CPU, Path("run"), said.append) == (untrained, trained)
    assert not any(line.startswith("Step") for line in said)
    assert choose_decoder(None, "run").reply_adapter == Path("run") / REPLY_FILE
