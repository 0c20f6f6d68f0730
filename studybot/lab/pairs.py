"""What the lab's Transformer learns to translate: written dates, or a student's own sentence pairs."""

import random
import re
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from studybot import readers
from studybot.errors import InputError, UnreadableFileError
from studybot.readers.csv_files import table_cells
from studybot.text.cleaning import clean_text
from studybot.text.decoding import decode

MOST_TOKENS = 40
_LEAST_PAIRS, _MOST_HELD_OUT = 10, 500
_FIRST_DAY, _DAYS = date(1950, 1, 1), 36_500
_MONTHS = "January February March April May June July August September October November December"
_LAYOUTS = (
    "{d} {month} {y}",
    "{month} {d}, {y}",
    "{d} {mon} {y}",
    "{mon} {nth} {y}",
    "{nth} of {month} {y}",
    "{d}.{m}.{y}",
)
_REMEDY = "Give a text or CSV file with a sentence and its translation on each line, parted by a tab."

Pair = tuple[str, str]


@dataclass(frozen=True)
class Task:
    training: list[Pair]
    held_out: list[Pair]
    by_character: bool

    def split(self, text: str) -> list[str]:
        return list(text.lower()) if self.by_character else re.findall(r"\w+(?:['’]\w+)?|\S", text.lower())

    def join(self, tokens: list[str]) -> str:
        return ("" if self.by_character else " ").join(tokens)


def dates(rng: random.Random) -> Task:
    """No held-out day is seen in training, in any spelling."""
    pairs = []
    for day in (_FIRST_DAY + timedelta(offset) for offset in rng.sample(range(_DAYS), _DAYS)):
        month = _MONTHS.split()[day.month - 1]
        ending = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
        parts = {
            "d": day.day,
            "nth": f"{day.day}{ending}",
            "m": day.month,
            "month": month,
            "mon": month[:3],
            "y": day.year,
        }
        pairs.append((rng.choice(_LAYOUTS).format(**parts), day.isoformat()))
    return Task(pairs[_MOST_HELD_OUT:], pairs[:_MOST_HELD_OUT], by_character=True)


def own_pairs(path: Path, rng: random.Random) -> Task:
    try:
        text = clean_text(decode(readers.load_file(path).data or b""))
    except UnreadableFileError as error:
        raise InputError(f"Can't read {path}. {error.problem}", _REMEDY) from error
    # Sentences may open with a quotation mark, which a CSV reader would take for its own.
    rows = [line.split("\t") for line in text.split("\n")] if "\t" in text else table_cells(text)
    split = Task([], [], by_character=False).split
    found = {row[0].strip(): row[1].strip() for row in rows if len(row) > 1}
    pairs = [pair for pair in found.items() if all(0 < len(split(side)) <= MOST_TOKENS for side in pair)]
    if len(pairs) < _LEAST_PAIRS:
        raise InputError(
            f"{path} has {len(pairs)} pairs of up to {MOST_TOKENS} words, and {_LEAST_PAIRS} are needed.",
            _REMEDY,
        )
    rng.shuffle(pairs)
    held_out = min(_MOST_HELD_OUT, len(pairs) // 10)
    return Task(pairs[held_out:], pairs[:held_out], by_character=False)
