"""Finds the text that has a line through it."""

from studybot.readers.pdf.geometry import Box, around, overlap
from studybot.readers.pdf.glyphs import Glyph, Sheet
from studybot.readers.pdf.graphics import is_level
from studybot.readers.pdf.marks import Mark

_REACH = 12  # points from a rule to the middle of a glyph that it crosses


def struck_out(sheet: Sheet, rules: list[Box], marks: list[Mark]) -> set[Glyph]:
    struck = {glyph for rule in rules if is_level(rule) for glyph in _crossed_by(rule, sheet)}
    for box in (box for mark in marks if mark.strikes for box in mark.boxes):
        # A mark's box may reach into the lines above and below.
        inside = sheet.within(box)
        struck.update(glyph for glyph in inside if -0.2 < (box.y - glyph.baseline) / glyph.size < 0.7)
    return struck


def _is_in_a_word(glyph: Glyph, sheet: Sheet) -> bool:
    beside = sheet.within(glyph.ink.grown(glyph.size, 0))
    return any(
        one is not glyph and one.text.isalnum() and overlap(one, glyph) > -0.1 * glyph.size for one in beside
    )


def _crossed_by(rule: Box, sheet: Sheet) -> list[Glyph]:
    near = sheet.within(rule.grown(0, _REACH))
    crossed = [glyph for glyph in near if 0.15 < (rule.y - glyph.baseline) / glyph.size < 0.5]
    letters = [
        glyph for glyph in crossed if glyph.text.isalnum() and glyph.ink.bottom < rule.y < glyph.ink.top
    ]
    if not letters or (len(crossed) == 1 and _is_in_a_word(crossed[0], sheet)):  # as by one dash of a line
        return []
    # A line of a chart or a table that runs through some text goes on well past it, or has little on it.
    size, ink = max(glyph.size for glyph in letters), around(glyph.ink for glyph in crossed)
    filled = sum(max(0, overlap(glyph, rule)) for glyph in crossed)
    is_one_with_text = rule.width - ink.width < 1.5 * size and filled > 0.4 * rule.width
    scripts = [
        glyph
        for glyph in near
        if glyph.size < 0.9 * size and -0.3 < (glyph.baseline - letters[0].baseline) / size < 0.6
    ]
    return crossed + scripts if is_one_with_text else []
