"""Pupils' replies from SemEval-2013 task 7 (SciEntsBank and Beetle), which people labelled."""

import random
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from studybot.errors import InputError
from studybot.types import Value

PUPILS_FILE = "semeval2013_replies.jsonl"
Label = Literal["correct", "incorrect", "contradictory"]  # "incorrect" takes in what is only incomplete

_TEST_SPLIT, _TEST_REPLIES = "unseen-domains", 200
# Replies to each question. Beetle's questions are much alike, and all are about one circuit.
_TAKEN: dict[str, dict[Label, int]] = {
    "scientsbank": {"correct": 5, "incorrect": 4, "contradictory": 2},
    "beetle": {"correct": 2, "incorrect": 1, "contradictory": 1},
}


class Reply(Value):
    reply: str
    label: Label


class Asked(Value):
    set: Literal["scientsbank", "beetle"]
    split: str
    question: str
    answers: list[str]
    replies: list[Reply]

    @property
    def quote(self) -> str:
        """There is no course, so the teacher's own wordings stand in for its words."""
        return "\n".join(self.answers[:3])


def training_replies(sets: Path) -> list[Asked]:
    """A few replies to many questions teach more than every reply to a few."""
    taken = []
    for asked in (one for one in _read(sets) if one.split != _TEST_SPLIT):
        mixed = random.Random(0).sample(asked.replies, len(asked.replies))
        replies = [
            reply
            for label, count in _TAKEN[asked.set].items()
            for reply in [one for one in dict.fromkeys(mixed) if one.label == label][:count]
        ]
        taken.append(asked.model_copy(update={"replies": replies}))
    return taken


def unseen_replies(sets: Path) -> list[Asked]:
    """The test: a seeded sample, on subjects that no training question is about."""
    unseen = [asked for asked in _read(sets) if asked.split == _TEST_SPLIT]
    every = [(asked, reply) for asked in unseen for reply in asked.replies]
    drawn = random.Random(0).sample(every, min(len(every), _TEST_REPLIES))
    return [
        asked.model_copy(update={"replies": replies})
        for asked in unseen
        if (replies := [reply for its_question, reply in drawn if its_question is asked])
    ]


def _read(sets: Path) -> list[Asked]:
    try:
        return [*map(Asked.model_validate_json, (sets / PUPILS_FILE).read_bytes().splitlines())]
    except (OSError, ValidationError) as error:
        raise InputError(
            f"Can't read {sets / PUPILS_FILE}.", "Give the folder that holds the public sets."
        ) from error
