import random

import pytest
import torch

from studybot.answering.support import numbers
from studybot.indexing.sync import DEFAULT_EMBEDDER
from studybot.search.encoders import Embedder, Reranker
from studybot.search.picker import Picker
from studybot.settings import load_settings
from studybot.storage.index.store import Store
from studybot.text.words import content_stems, squash
from studybot.training.courses import public_sets
from studybot.training.courses.course import written_courses
from studybot.training.small.composing import Composer, Encoders


@pytest.mark.parametrize("held_out", [False, True])
def test_practice_courses_agree_with_their_keys_and_avoid_the_sample_subject(held_out):
    courses = written_courses(held_out)
    assert courses
    for course in courses:
        text = squash(
            " ".join(block.text for document in course.documents.values() for block in document.blocks)
        )
        assert not any(subject in text for subject in ("selfattention", "languagemodel", "neuralnetwork"))
        for key in course.questions:
            assert key.answer is None or key.is_answered_by(key.answer)
            assert all(squash(place.phrase) in text for place in key.evidence)
        assert all(squash(pair.evidence) in text for pair in course.claims)


def test_an_example_answers_just_where_its_passages_hold_the_evidence(tmp_path):
    course, cpu = written_courses(held_out=True)[0], torch.device("cpu")
    encoders = Encoders(
        Embedder(DEFAULT_EMBEDDER, cpu),
        Reranker(load_settings().reranker, cpu),
        Picker.load(cpu),
    )
    composer = Composer(course, Store.in_file(tmp_path / "index.sqlite3"), encoders)
    keys = {key.question: key for key in course.questions}
    examples = list(composer.for_training(random.Random(0), uses=1))
    examples += filter(None, (composer.as_asked(key, withhold=True) for key in course.questions[:3]))
    assert {bool(asked.answer) for example in examples for asked in example.questions} == {True, False}
    for example in examples:
        shown = "".join(map(str, example.passages))
        for asked in example.questions:
            if asked.answer:
                said = set(content_stems(asked.answer)) - set(content_stems(asked.question))
                assert numbers(asked.answer) <= numbers(shown + asked.question)
                assert len(said & set(content_stems(shown))) >= len(said) / 2
            else:
                assert not any(
                    squash(place.phrase) in squash(shown) for place in keys[asked.question].evidence
                )


def test_a_span_becomes_its_sentence_with_the_one_it_leans_on():
    context = "Tides are waves. The sluice is old. It was built in 1962 [4]. Pilots are paid."
    asked = [
        {
            "question": "When was it built?",
            "answers": [{"text": "1962", "answer_start": context.index("1962")}],
        },
        {"question": "Who built it?", "answers": []},
    ]
    when, who = public_sets.squad_course("Harbour", [{"context": context, "qas": asked}]).questions
    assert (when.answer, who.answer) == ("The sluice is old. It was built in 1962.", None)
