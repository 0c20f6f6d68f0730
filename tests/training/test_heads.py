import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from studybot import Assistant, StudybotError, loaded_models
from studybot.answering.decoder_choice import choose_decoder
from studybot.answering.marking import POINT_HEADS
from studybot.answering.own_engine import OwnEngine
from studybot.decoder.heads import Opinion, read_heads
from studybot.decoder.sampling import Sampling
from studybot.text.words import squash
from studybot.training.courses.course import written_courses
from studybot.training.large import marking
from studybot.training.large.claims import labelled_drafts, written_claims
from studybot.training.large.heads import Observed, fit
from studybot.training.large.lessons import lessons
from studybot.training.large.pupils import Asked, Reply
from studybot.training.large.recipe import train


def observations(count, signal, seed):
    """Only the states tell the truth, and only by `signal`."""
    torch.manual_seed(seed)
    return [
        Observed(
            str(at % 5),
            bool(at % 2),
            Opinion(float(torch.randn(())), torch.randn(10, 40) + signal * (at % 2)),
        )
        for at in range(count)
    ]


@pytest.mark.parametrize(("signal", "is_sure"), [(0.6, True), (0, False)])
def test_a_head_is_only_as_sure_as_unseen_courses_allow(signal, is_sure):
    fitted = fit(observations(100, signal, seed=0))
    assert (fitted.trained_area > 0.9) == is_sure
    fresh = observations(100, signal, seed=1)
    scores = torch.tensor([fitted.head.log_odds(one.opinion) for one in fresh])
    if is_sure:
        assert ((scores > 0) == torch.tensor([one.truth for one in fresh])).float().mean() > 0.9
    else:
        assert scores.abs().mean() < 1
    assert abs(fitted.head.log_odds(Opinion(0, None))) < 0.5
    with pytest.raises(StudybotError, match="don't fit"):
        fitted.head.log_odds(Opinion(0, torch.zeros(3, 3)))


def test_an_answer_is_taught_only_where_all_its_evidence_is_read_and_a_decline_where_none_is():
    course = written_courses(held_out=True)[0]
    keys, passages, rng = {key.question: key for key in course.questions}, course.passages(), random.Random(0)
    made = [one for reading in lessons(course, lambda _: rng.sample(passages, 3), rng) for one in reading]
    for excerpts, posed in made:
        read = squash(" ".join(excerpt.context + excerpt.text for excerpt in excerpts))
        for one in posed:
            held = [squash(place.phrase) in read for place in keys[one.question].evidence]
            assert (one.is_answered, one.answer is None or all(held)) == (any(held), True)
    kinds = {(keys[one.question].kind, one.is_answered) for lesson in made for one in lesson.posed}
    assert kinds >= {
        ("multi", True),
        ("premise", True),
        ("partial", True),
        ("fact", False),
        ("neartopic", False),
    }
    assert {len(lesson.excerpts) for lesson in made} >= {2, 5}


def test_the_labelled_drafts_have_both_labels_and_come_from_practice_courses():
    drafts, courses = labelled_drafts(), written_courses(True) + written_courses(False)
    assert {one.is_supported for one in drafts} == {True, False}
    assert {one.course for one in drafts} <= {course.name for course in courses}


def test_one_run_makes_an_adapter_that_answers_and_a_second_goes_on_from_it(
    tiny_granite, sample_index, monkeypatch
):
    replies = 'question = "Why?"\nquote = "It rots."\nanswer = "Rot."\n'
    replies += 'right = ["rot"]\nwrong = ["ice"]\npartly = ["r"]\n'
    Path("marked.toml").write_text("".join(f"[[{subject}]]\n{replies}" for subject in "abc"))
    monkeypatch.setattr(marking, "MARKED_REPLIES", Path("marked.toml"))
    pointed = 'question = "Why?"\nanswer = "It rots and it leaks."\nreplies = { rots = "+0", dry = "0-" }\n'
    Path("points.toml").write_text("".join(f"[[{subject}]]\n{pointed}" for subject in "abc"))
    monkeypatch.setattr(marking, "MARKED_POINTS", Path("points.toml"))
    labelled = [Reply(reply="rot", label="correct"), Reply(reply="no rot", label="contradictory")]
    pupils = [
        Asked(set="beetle", split="train", question=q, answers=["Rot."], replies=labelled) for q in "AB"
    ]
    monkeypatch.setattr(loaded_models, "_LEAST_LARGE_WIDTH", 128)
    engine = OwnEngine(choose_decoder(str(tiny_granite), None), torch.device("cpu"), Sampling())
    courses = [
        replace(course, questions=course.questions[::7], claims=course.claims[:3])
        for course in written_courses(held_out=True)[:2]
    ]
    claims, said = [claim for course in courses for claim in written_claims(course)], []
    fitted = train(engine, courses, claims, pupils, Path("run"), said.append)
    first = read_heads(Path("run/heads.safetensors"))
    assert fitted.keys() == first.keys() == {"answers", "supports", "right_reply", *POINT_HEADS}
    assert said[0].startswith("Step 1 ")

    monkeypatch.setattr(engine, "read", None)  # a second run must go on from what was kept
    train(engine, courses, claims, pupils, Path("run"), said.append)
    assert torch.equal(
        read_heads(Path("run/heads.safetensors"))["supports"].weights, first["supports"].weights
    )

    monkeypatch.delenv("STUDYBOT_MODEL")
    assistant = Assistant(sample_index, adapter="run")
    assert (assistant.status().decoder.base, choose_decoder(None, "run").reply_adapter.is_file()) == (
        str(tiny_granite),
        True,
    )
    declined = assistant.ask("What does BERT stand for?", strictness=1)
    assert (declined.status, len(declined.related)) == ("declined", 3)
