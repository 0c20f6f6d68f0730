import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from studybot import Assistant, StudybotError
from studybot.answering import prompt
from studybot.answering import writer as writing
from studybot.answering.decoder_choice import choose_decoder
from studybot.answering.own_writer import OwnWriter
from studybot.decoder.heads import Opinion, read_heads
from studybot.decoder.sampling import Sampling
from studybot.text.words import squash
from studybot.training import heads
from studybot.training.courses import written_courses
from studybot.training.heads import fit, train_heads
from studybot.training.judging import Labelled, sittings, verdicts
from studybot.training.marking import marking_sittings
from studybot.training.opinions import Observed


def observations(count, signal, seed):
    """Only the states tell the truth, and only by `signal`."""
    torch.manual_seed(seed)
    return [
        Observed(at % 5, Labelled("supported", "", bool(at % 2)), float(torch.randn(())), states)
        for at in range(count)
        for states in [torch.randn(10, 40) + signal * (at % 2)]
    ]


@pytest.mark.parametrize(("signal", "is_sure"), [(0.6, True), (0, False)])
def test_a_head_is_only_as_sure_as_unseen_courses_allow(signal, is_sure):
    fitted = fit(observations(100, signal, seed=0))
    assert (fitted.trained_area > 0.9) == is_sure
    fresh = observations(100, signal, seed=1)
    scores = torch.tensor([fitted.head.log_odds(Opinion(one.log_odds, one.states)) for one in fresh])
    if is_sure:
        assert ((scores > 0) == torch.tensor([one.asked.truth for one in fresh])).float().mean() > 0.9
    else:
        assert scores.abs().mean() < 1
    assert abs(fitted.head.log_odds(Opinion(0, None))) < 0.5
    with pytest.raises(StudybotError, match="don't fit"):
        fitted.head.log_odds(Opinion(0, torch.zeros(3, 3)))


def test_a_question_counts_as_answerable_just_where_its_evidence_is_read():
    course = written_courses(held_out=True)[0]
    keys = {prompt.whether_answerable(key.question): key for key in course.questions}
    made = sittings(course, random.Random(0)) + verdicts(course)
    for sitting in made:
        for asked in (asked for asked in sitting.requests if asked.matter == "answerable"):
            held = [squash(place.phrase) in squash(sitting.text) for place in keys[asked.request].evidence]
            assert asked.truth == any(held) == (bool(held) and all(held))
    assert len({(asked.matter, asked.truth) for sitting in made for asked in sitting.requests}) == 8


def test_trained_heads_make_an_adapter_that_answers_from_whole_passages(
    tiny_granite, sample_index, monkeypatch
):
    monkeypatch.setattr(writing, "_LEAST_LARGE_WIDTH", 128)
    writer = OwnWriter(choose_decoder(str(tiny_granite), None), torch.device("cpu"), Sampling())
    courses = [replace(course, claims=course.claims[:3]) for course in written_courses(held_out=True)[:2]]
    monkeypatch.setattr(heads, "marking_sittings", lambda: [made[-3:] for made in marking_sittings()[:5]])
    train_heads(writer, courses, 2, Path("heads"))
    first = read_heads(Path("heads/heads.safetensors"))
    writer.decoder = None  # a second run must go on from the kept opinions
    train_heads(writer, courses, 2, Path("heads"))
    assert torch.equal(
        read_heads(Path("heads/heads.safetensors"))["supported"].weights, first["supported"].weights
    )

    monkeypatch.delenv("STUDYBOT_MODEL")
    assistant = Assistant(sample_index, adapter="heads")
    assert assistant.status().decoder.base == str(tiny_granite)
    declined = assistant.ask("What does BERT stand for?", strictness=1)
    assert (declined.status, len(declined.related)) == ("declined", 3)

    trained = OwnWriter(choose_decoder(None, "heads"), torch.device("cpu"), Sampling())
    assert train_heads(trained, [], 2, Path("again"), only_marking=True).keys() == {
        "right_reply",
        "partial_reply",
    }
    assert read_heads(Path("again/heads.safetensors")).keys() == first.keys()
