"""Turns a practice course into whole passages with the answers to be written from them."""

import random

from studybot.answering.prompt import Excerpt
from studybot.answering.selection import WHOLE_PASSAGES
from studybot.text.words import content_stems
from studybot.training.courses import TrainingCourse
from studybot.training.evidence import EvidenceFinder
from studybot.training.examples import Asked, Example
from studybot.types import Passage


def lessons(course: TrainingCourse, rng: random.Random) -> list[Example]:
    """Each passage is read once, and with all of its questions, since reading is most of the cost."""
    passages = course.passages()
    finder = EvidenceFinder(passages)
    needs = [(key, needed) for key in course.questions if key.answer and (needed := finder.holders(key))]
    made = []
    for group in _groups(passages, [needed for _, needed in needs]):
        rng.shuffle(group)
        answerable = [key for key, needed in needs if all(passage in group for passage in needed)]
        if asked := [Asked(question=key.question, answer=key.answer) for key in answerable]:
            made.append(Example(passages=[*map(Excerpt.of, group)], questions=asked))
    return made


def _groups(passages: list[Passage], needed_together: list[list[Passage]]) -> list[list[Passage]]:
    """What one answer needs stays together, among the passages most like it, as search would give."""
    left, groups = list(passages), list[list[Passage]]()
    for needed in needed_together:
        if 1 < len(needed) <= WHOLE_PASSAGES and all(passage in left for passage in needed):
            groups.append(list(needed))
            left = [passage for passage in left if passage not in needed]
    while left:
        if all(len(group) == WHOLE_PASSAGES for group in groups):
            groups.append([left.pop(0)])
            continue
        group = min(groups, key=len)
        held = {stem for passage in group for stem in content_stems(passage.text)}
        overlaps = [len(held & set(content_stems(passage.text))) for passage in left]
        group.append(left.pop(overlaps.index(max(overlaps))))
    return groups
