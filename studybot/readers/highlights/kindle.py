"""A Kindle's "My Clippings.txt"."""

import re
from itertools import pairwise

from studybot.readers.highlights.clippings import Clipping, clippings_document
from studybot.text.words import squash
from studybot.types import Document

_SEPARATOR = "=========="
_FIRST_ENTRY = re.compile(r"^- [^\n|]{1,200}\|.{1,300}\n(?:.*\n){1,40}?={10} *$", re.MULTILINE)
# In the languages of a Kindle's menus that use the Latin alphabet.
_PAGE = re.compile(r"\b(?:page|seite|p[aá]gina) (\d{1,6})", re.IGNORECASE)
_POSITION = re.compile(r"\b(?:loc\.|locatie|location|emplacement|posi\w{3,6}) (\d{1,7})", re.IGNORECASE)
_NOTE = re.compile(r"\b(?:note|nota|notiz|notitie)\b", re.IGNORECASE)


def is_kindle(text: str) -> bool:
    found = _FIRST_ENTRY.search(text, 0, 20_000)
    return found is not None and bool(_PAGE.search(found[0]) or _POSITION.search(found[0]))


def read_kindle(text: str) -> Document:
    placed: list[tuple[int, Clipping]] = []
    entry: list[tuple[int, str]] = []
    for number, line in enumerate([*map(str.strip, text.split("\n")), _SEPARATOR], 1):
        if line == _SEPARATOR:
            placed += [_clipping(entry)] if entry else []
            entry = []
        elif line:
            entry.append((number, line))
    placed.sort(key=lambda pair: (pair[1].work or "", bool(pair[1].comment), pair[0]))
    # Adjusting a highlight saves it again, and leaves the earlier version in the file.
    for (start, one), (next_start, other) in pairwise(placed):
        if one.work == other.work and abs(next_start - start) <= 10 and one.text and other.text:
            if squash(one.text) in squash(other.text):
                one.text = ""
            elif squash(other.text) in squash(one.text):
                other.text, other.page, other.line, one.text = one.text, one.page, one.line, ""
    return clippings_document([clipping for _, clipping in sorted(placed, key=lambda pair: pair[0])])


def _clipping(entry: list[tuple[int, str]]) -> tuple[int, Clipping]:
    """With its position in the book."""
    lines = [line for _, line in entry]
    at = next((at for at, line in enumerate(lines) if line.startswith("- ") and "|" in line), None)
    if at is None:
        return 0, Clipping(None, " ".join(lines), line=entry[0][0])
    page, position = (int(found[1]) if (found := p.search(lines[at])) else 0 for p in (_PAGE, _POSITION))
    clipping = Clipping(lines[at - 1] if at else None, page=page or None, line=None if page else entry[at][0])
    if _NOTE.search(lines[at]):
        clipping.comment = " ".join(lines[at + 1 :])
    else:
        clipping.text = " ".join(lines[at + 1 :])
    return position or page, clipping
