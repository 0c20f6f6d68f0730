"""Automatic transcripts saved from a web page: a word a line, and a lone letter to open each turn."""

from itertools import pairwise

from studybot.readers.blocks import placed_by_line
from studybot.types import Block, Document, Location

# "I" is left out: alone on a line it is the word.
_SPEAKERS = frozenset("ABCDEFGH")
_PAGE_LABELS = ("Description", "Transcript")


def is_word_transcript(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n")]
    spoken = [line for line in lines[_first_turn(lines) :] if line]
    single_words = sum(" " not in line for line in spoken)
    return len(spoken) >= 12 and single_words >= 0.8 * len(spoken) and 2 * len(spoken) > sum(map(bool, lines))


def read_word_transcript(text: str) -> Document:
    lines = [line.strip() for line in text.split("\n")]
    blocks = [
        Block(text=line, location=Location(line=number))
        for number, line in enumerate(lines[: _first_turn(lines)], 1)
        if any(map(str.isalnum, line)) and line not in _PAGE_LABELS
    ]
    title = blocks[0].text.removeprefix("From YouTube: ") if blocks else None
    turns = [index for index, line in enumerate(lines) if line in _SPEAKERS]
    for start, end in pairwise([*turns, len(lines)]):
        turn = Block(text="", location=Location(speaker=lines[start]), kind="speech")
        words = [(at + 1, f"{lines[at]} ") for at in range(start + 1, end) if lines[at]]
        # A turn opens at its speaker's letter.
        blocks += placed_by_line(turn, [(start + 1, word) for _, word in words[:1]] + words[1:])
    return Document(blocks=blocks, title=title)


def _first_turn(lines: list[str]) -> int:
    return next((index for index, line in enumerate(lines) if line in _SPEAKERS), len(lines))
