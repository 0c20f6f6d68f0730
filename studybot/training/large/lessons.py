"""Turns a practice course into readings, each with the questions that search would bring to it.

Reading is most of the cost, so each passage is read once. As in an answer, a question is asked either after
the first passages of a reading or after all of them.
"""

import itertools
import random
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from studybot.answering.prompt import Excerpt
from studybot.answering.selection import DEEP_READING, FIRST_READING
from studybot.evaluation.questions import Question
from studybot.training.courses.course import TrainingCourse
from studybot.training.courses.evidence import EvidenceFinder, may_answer
from studybot.types import Passage

NEAR = 3  # search results, among which a passage is near enough to tempt the decoder
_WITHHELD_SHARE = 0.45  # of the answerable questions, which are also asked where their evidence isn't
_NEEDED_TOGETHER = 10  # times as much as being found together


class Posed(NamedTuple):
    question: str
    is_answered: bool  # at least in part
    answer: str | None = None  # to learn from


class Lesson(NamedTuple):
    excerpts: list[Excerpt]
    posed: list[Posed]


class _Located(NamedTuple):
    key: Question
    needed: set[int]  # passages, by their numbers
    found: list[int]


def lessons(
    course: TrainingCourse, search: Callable[[str], list[Passage]], rng: random.Random
) -> list[list[Lesson]]:
    """For each reading, the lesson on its first passages and the one on all."""
    passages = course.passages()
    finder, texts = EvidenceFinder(passages), [passage.text for passage in passages]
    located = [
        _Located(
            key, {*map(passages.index, holders)}, [texts.index(one.text) for one in search(key.question)]
        )
        for key in course.questions
        if (holders := finder.holders(key)) is not None
    ]
    readings = [(group[:FIRST_READING], group) for group in _groups(len(passages), located)]
    posed: dict[tuple[int, ...], list[Posed]] = {tuple(read): [] for pair in readings for read in pair}
    for key, needed, found in located:
        if key.answer and (home := next((read for read in posed if needed <= set(read)), None)):
            posed[home].append(Posed(key.question, True, key.answer))
        if part := next((read for read in posed if set() < needed & set(read) < needed), None):
            others = " ".join(texts[at] for at in part)
            if not key.is_answered_by(others):
                posed[part].append(Posed(key.question, True))
        if key.answer is None or rng.random() < _WITHHELD_SHARE:
            lacking = [read for read in posed if not may_answer(key, " ".join(texts[at] for at in read))]
            tempting = (
                read for at in found[:NEAR] for read in lacking if at in read and not needed & {*read}
            )
            if nearest := next(tempting, None):
                posed[nearest].append(Posed(key.question, False))
    return [
        [
            Lesson([Excerpt.of(passages[at]) for at in read], posed[read])
            for read in dict.fromkeys(map(tuple, pair))
            if posed[read]
        ]
        for pair in readings
    ]


def _groups(count: int, located: list[_Located]) -> list[list[int]]:
    """Each opens with a passage that many questions need, and goes on with those found beside it."""
    together = Counter[tuple[int, int]]()
    for _, needed, found in located:
        together.update(itertools.permutations(needed | {*found[:NEAR]}, 2))
        together.update([*itertools.permutations(needed, 2)] * _NEEDED_TOGETHER)
    needs = Counter(at for one in located for at in one.needed)
    left, groups = sorted(range(count), key=lambda at: -needs[at]), list[list[int]]()
    while left:
        group = [left.pop(0)]
        while left and len(group) < DEEP_READING:
            group.append(max(left, key=lambda at: sum(together[at, other] for other in group)))
            left.remove(group[-1])
        groups.append(group)
    return groups
