"""The training format: one JSON line for each set of passages, with the questions asked of them."""

from pathlib import Path

from pydantic import Field

from studybot.answering.prompt import Excerpt
from studybot.readers.jsonl import read_records
from studybot.types import Value

TRAIN_FILE, VALIDATION_FILE = "train.jsonl", "validation.jsonl"
_REMEDY = (
    'Each line should look like {"passages": [{"text": "..."}], "questions": [{"question": "...", '
    '"answer": "..." or null}]}. `studybot examples` writes such files.'
)


class Asked(Value):
    question: str = Field(min_length=1)
    answer: str | None = Field(min_length=1)  # None to decline
    search: tuple[float, float, float] | None = None  # `copying_writer.search_signals`, for calibration


class Example(Value):
    passages: list[Excerpt] = Field(min_length=1)
    questions: list[Asked] = Field(min_length=1)
    origin: str = ""


def read_examples(path: Path) -> list[Example]:
    return read_records(path, Example, _REMEDY)
