"""Plain text: a block for each paragraph or list item."""

import re

from studybot.readers.blocks import placed_by_line
from studybot.readers.typeset import ends_sentence
from studybot.types import Block, Document

_LIST_MARKER = re.compile(r"(?:[-*+•◦▪‣–]|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_NARROWEST_WRAP = 40
_WIDEST_WRAP = 130


def read_plain(text: str) -> Document:
    lines = [line.strip() for line in text.split("\n")]
    widths = sorted(len(line) for line in lines if line) or [0]
    margin = min(max(widths[len(widths) * 3 // 4], _NARROWEST_WRAP), _WIDEST_WRAP)
    paragraphs: dict[int, list[str]] = {}
    paragraph: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line:
            paragraph = []
        elif paragraph and _is_hard_wrap(paragraph[-1], line, margin):
            paragraph.append(line)
        else:
            paragraph = paragraphs[number] = [line]
    numbered = ([*enumerate(map(_with_joint, lines), at)] for at, lines in paragraphs.items())
    return Document(blocks=[block for lines in numbered for block in placed_by_line(Block(text=""), lines)])


def _is_hard_wrap(previous: str, line: str, margin: int) -> bool:
    if _LIST_MARKER.match(line):
        return False
    if line[0].islower() and not ends_sentence(previous):
        return True
    next_word_would_not_fit = len(previous) + len(line.split(maxsplit=1)[0]) >= 0.85 * margin
    return next_word_would_not_fit and len(previous) <= _WIDEST_WRAP


def _with_joint(line: str) -> str:
    # Editors wrap after a hyphen that is already there, but never add one.
    return line if line.endswith("-") and line[-2:-1].isalpha() else f"{line} "
