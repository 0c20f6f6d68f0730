"""Turns the model-written replies of `marked_replies.toml` into requests for the marker's two heads."""

import tomllib
from pathlib import Path

from studybot.answering import prompt
from studybot.answering.marking import marking_key
from studybot.training.judging import Labelled, Sitting
from studybot.types import Value

MARKING_MATTERS: tuple[prompt.Matter, ...] = ("right_reply", "partial_reply")
_FILE = Path(__file__).with_name("marked_replies.toml")


class _Item(Value):
    question: str
    quote: str
    answer: str
    right: list[str]
    wrong: list[str]
    partly: list[str] = []


def marking_sittings() -> list[list[Sitting]]:
    """A list for each subject, so that a head can be scored on a subject that it hasn't seen."""
    subjects = tomllib.loads(_FILE.read_text(encoding="utf-8")).values()
    return [[_sitting(_Item.model_validate(item)) for item in items] for items in subjects]


def _sitting(item: _Item) -> Sitting:
    """One head tells right from wrong, and the other a part of the answer from all of it."""
    lessons: list[tuple[prompt.Matter, list[str], bool]] = [
        ("right_reply", item.right, True),
        ("right_reply", item.wrong, False),
        ("partial_reply", item.partly, True),
        ("partial_reply", item.right, False),
    ]
    requests = [
        Labelled(matter, prompt.whether_right(reply), truth)
        for matter, replies, truth in lessons
        for reply in replies
    ]
    return Sitting([marking_key(item.question, item.answer, item.quote)], requests)
