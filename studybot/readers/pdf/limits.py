"""Limits that stand over and under an operator, as those of a sum do."""

import re

from studybot.readers.pdf.geometry import Box, around
from studybot.readers.pdf.glyphs import Glyph, Sheet, combined
from studybot.readers.pdf.rows import SMALLER
from studybot.readers.pdf.words import main_glyph, spelled
from studybot.text.notation import script

_OPERATOR = re.compile(r"[∑∏∐∫∮⋃⋂⋀⋁⨀⨁⨂⨄⨆→⟶⇌]|max|min|lim(?:sup|inf)?|sup|inf")
_WIDEST = 8  # font sizes, to either side
_FARTHEST = 100  # glyphs, in the order of drawing


def join_limits(sheet: Sheet) -> None:
    glyphs = sheet.in_order()
    for found in _OPERATOR.finditer("".join(glyph.text[0] for glyph in glyphs)):
        operator, main = glyphs[found.start() : found.end()], glyphs[found.start()]
        drawn_next_to = glyphs[max(0, found.start() - 2) : found.end() + 2]
        is_sign = len(operator) == 1 and main.text != "→"  # a name may be the middle of a word
        if (is_sign or any(glyph.size < SMALLER * main.size for glyph in drawn_next_to)) and all(
            map(sheet.__contains__, operator)
        ):
            lead = glyphs[max(0, found.start() - 3) : found.start()]
            if not _join(sheet, operator) and "".join(glyph.text for glyph in lead) == "arg":
                _join(sheet, lead + operator)


def _join(sheet: Sheet, operator: list[Glyph]) -> bool:
    main, ink = operator[0], around(glyph.ink for glyph in operator)
    wide = ink.grown(_WIDEST * main.size, 0)
    lower = _limit(sheet, wide._replace(bottom=ink.bottom - 1.1 * main.size, top=ink.bottom), main, ink)
    upper = _limit(sheet, wide._replace(bottom=ink.top, top=ink.top + 1.1 * main.size), main, ink)
    if lower or upper:
        members = [*operator, *lower, *upper]
        text = spelled(operator) + script("_", spelled(lower)) + script("^", spelled(upper))
        whole = combined(text, members, main.baseline, main.size)
        whole.has_limits = True
        sheet.replace(members, whole)
    return bool(lower or upper)


def _limit(sheet: Sheet, band: Box, main: Glyph, operator: Box) -> list[Glyph]:
    runs: list[list[Glyph]] = []
    for glyph in sheet.within(band):
        if glyph.size < SMALLER * main.size and abs(glyph.order - main.order) < _FARTHEST:
            if not runs or glyph.left - max(other.right for other in runs[-1]) > 0.3 * main.size:
                runs.append([])
            runs[-1].append(glyph)
    for run in runs:
        if abs(around(glyph.ink for glyph in run).x - operator.x) < 0.25 * main.size:
            first = main_glyph(run)
            is_stacked = any(
                glyph.size == first.size and abs(glyph.baseline - first.baseline) > 0.5 * first.size
                for glyph in run
            )
            first.is_lost |= is_stacked
            return run
    return []
