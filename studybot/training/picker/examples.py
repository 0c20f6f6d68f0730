"""What the picker learns from: questions, the passages that search finds, and the evidence in them."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from studybot.evaluation.questions import Question
from studybot.indexing.chunking import chunk
from studybot.storage.index.schema import SourceRow
from studybot.storage.index.store import Store
from studybot.training.courses import public_sets
from studybot.training.courses.course import TrainingCourse, written_courses
from studybot.training.courses.evidence import EvidenceFinder, evidence_marks, may_answer
from studybot.training.courses.retyping import careless
from studybot.types import Passage

_WRITTEN_USES = 4
_FOUND = 5
_CUT_SHARE, _CARELESS_SHARE = 0.15, 0.3


class Marked(NamedTuple):
    question: str
    passages: list[Passage]
    evidence: list[bool]  # for each sentence of each passage in turn


def picker_examples(sets: Path, rng: random.Random) -> list[Marked]:
    examples: list[Marked] = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, course in enumerate(_courses(sets)):
            examples += _marked(course, Store.in_file(Path(scratch, f"{number}.sqlite3")), rng)
    rng.shuffle(examples)
    return examples


def _courses(sets: Path) -> Iterator[TrainingCourse]:
    with_near_misses = public_sets.squad_articles(sets, public_sets.SQUAD2)
    for title, paragraphs in list(public_sets.squad_articles(sets).items())[public_sets.TRAINING_ARTICLES]:
        yield public_sets.squad_course(title, with_near_misses.get(title, paragraphs))
    for paper in public_sets.load(sets, "qasper_train.json"):
        yield public_sets.qasper_course([paper])
    answerable, unanswerable = (public_sets.load(sets, f"clapnq_dev_{k}answerable.jsonl") for k in ("", "un"))
    yield public_sets.clapnq_course(answerable[public_sets.TRAINING_CLAPNQ] + unanswerable)
    yield public_sets.qed_course(public_sets.load(sets, "qed-dev.jsonlines"))
    yield public_sets.selqa_course(public_sets.load(sets, "selqa_dev.json"), sections=None)
    yield from written_courses(held_out=False) * _WRITTEN_USES


def _marked(course: TrainingCourse, store: Store, rng: random.Random) -> Iterator[Marked]:
    """Keyword search alone finds the distractors, since embedding would take as long as the training."""
    by_source = {source: chunk(document, source) for source, document in course.documents.items()}
    store.create(course.origin, "")
    with store.writing() as change:
        for source, passages in by_source.items():
            change.put_source(SourceRow(path=source), passages, [b""] * len(passages))
    finder = EvidenceFinder([passage for passages in by_source.values() for passage in passages])
    for key in course.questions:
        needed = finder.holders(key)
        if needed is None:
            continue
        if rng.random() < _CUT_SHARE:
            needed = [
                rest for p in needed if (rest := _cut(p, key)).sentences and not may_answer(key, rest.text)
            ]
        with store.reading() as view:
            found = view.passages(view.keyword_matches(key.question, _FOUND, None))
        others = [passage for passage in found if not may_answer(key, passage.text)]
        if key.answer is None:
            shown = others[:3]
        else:
            count = 2 if course.origin == "written" else 1
            shown = needed + rng.sample(others[: count + 1], min(count, len(others)))
        if shown:
            question = careless(key.question, rng) if rng.random() < _CARELESS_SHARE else key.question
            yield Marked(
                question, shown, [mark for passage in shown for mark in evidence_marks(passage, key)]
            )


def _cut(passage: Passage, key: Question) -> Passage:
    """The passage less its evidence: the nearest miss there is."""
    marks = zip(passage.sentences, evidence_marks(passage, key), strict=True)
    return passage.model_copy(update={"sentences": [sentence for sentence, marked in marks if not marked]})
