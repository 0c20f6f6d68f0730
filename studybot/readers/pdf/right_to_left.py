"""Arabic and Hebrew, which a page holds in the order that they are seen in, and not that of reading."""

import re
from itertools import groupby

from studybot.readers.pdf.glyphs import Glyph

_LETTER = re.compile(r"[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff]")
_LEFT_TO_RIGHT = re.compile(r"L(?:[LN]*L)?")
# Writers differ on which way a bracket is stored, so its place decides.
_OPENING, _CLOSING = re.compile(r"(?<!\S)[()\[\]](?=\w)"), re.compile(r"(?<=\w)[()\[\]](?!\w)")
_RIGHT_TO_LEFT = re.compile(r"R(?:[RN]*R)?")


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and _LETTER.search(text) is not None


def in_reading_order(words: list[list[Glyph]]) -> str:
    """Takes the words, and the glyphs of each, from left to right."""
    units = [unit for word in words for unit in (*_letters(word), " ")][:-1]
    kinds = "".join("R" if is_right_to_left(unit) else "L" if unit[0].isalnum() else "N" for unit in units)
    is_mainly = kinds.count("R") >= kinds.count("L")
    if is_mainly:
        units, kinds = units[::-1], kinds[::-1]
    for run in (_LEFT_TO_RIGHT if is_mainly else _RIGHT_TO_LEFT).finditer(kinds):
        units[run.start() : run.end()] = units[run.start() : run.end()][::-1]
    return _CLOSING.sub(_closed, _OPENING.sub(_opened, "".join(units)))


def _opened(bracket: re.Match[str]) -> str:
    return "(" if bracket[0] in "()" else "["


def _closed(bracket: re.Match[str]) -> str:
    return ")" if bracket[0] in "()" else "]"


def _letters(word: list[Glyph]) -> list[str]:
    """The letters of a ligature share one place, and pdfium has turned them round with the rest."""
    places = ([glyph.text for glyph in same] for _, same in groupby(word, key=lambda glyph: glyph.ink))
    return ["".join(texts[::-1] if is_right_to_left(texts[0]) else texts) for texts in places]
