"""Joins accents that are drawn as glyphs of their own, as TeX draws them, to their letters."""

import unicodedata

from studybot.readers.pdf.geometry import Box, around
from studybot.readers.pdf.glyphs import Glyph, Sheet, combined
from studybot.readers.pdf.words import spelled
from studybot.text.notation import ACCENT_NAMES, accented

_NEGATION, _MAPS_TO = "\u0338", "↦"
_BELOW = {"¸": "\u0327", "˛": "\u0328"}
_ABOVE = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ→",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u20d7",
        strict=True,
    )
)
_COMBINING = {mark: mark for mark in (*_ABOVE.values(), *_BELOW.values(), "\u0305", _NEGATION)}
_ACCENTS = _ABOVE | _BELOW | _COMBINING
_DOTLESS = {"ı": "i", "ȷ": "j"}
_FARTHEST = 12  # glyphs, in the order of drawing: a glyph on the line above is no accent


def join_accents(sheet: Sheet) -> None:
    for accent in sheet.in_order():
        if accent.text in _ACCENTS and accent.is_level and accent in sheet:
            _join(accent, sheet)
        elif accent.text == "/" and accent.is_maths and _negates(accent, sheet):
            accent.text = _NEGATION
            _join(accent, sheet)
        elif accent.text == _MAPS_TO and accent.ink.width < 0.3 * accent.size:  # only the arrow's tail
            ahead = sheet.within(
                Box(accent.left, accent.ink.bottom, accent.left + accent.size, accent.ink.top)
            )
            if arrow := next((glyph for glyph in ahead if glyph.text == "→"), None):
                arrow.text = _MAPS_TO
                sheet.remove([accent])


def _negates(slash: Glyph, sheet: Sheet) -> bool:
    return any(glyph.text in "∈∋=≡<>≤≥⊂⊃⊆⊇∼≈∃" for glyph in sheet.within(slash.ink))


def _join(accent: Glyph, sheet: Sheet) -> None:
    mark, ink = _ACCENTS[accent.text], accent.ink
    near = [
        glyph
        for glyph in sheet.within(ink.grown(accent.size, accent.size))
        if glyph is not accent and _is_in_same_line(glyph, accent) and _bears(glyph, accent, mark)
    ]
    covered = [glyph for glyph in near if ink.left < glyph.ink.x < ink.right]
    is_wide = len(covered) > 1 and ink.width > 0.7 * accent.size
    if covered and mark in ACCENT_NAMES and (is_wide or ACCENT_NAMES[mark] == "vec"):
        text = accented(ACCENT_NAMES[mark], spelled(covered)).text
        sheet.replace(
            [accent, *covered], combined(text, [accent, *covered], covered[0].baseline, accent.size)
        )
    elif under := [glyph for glyph in near if glyph.left <= ink.x <= glyph.right + 0.1 * accent.size]:
        base = min(under, key=lambda glyph: abs(glyph.ink.x - ink.x))
        base.text = unicodedata.normalize("NFC", _DOTLESS.get(base.text, base.text) + mark)
        base.ink = around([base.ink, base.ink._replace(top=ink.top)])
        if accent.order == base.order - 1:
            base.follows_space, base.follows_break = accent.follows_space, accent.follows_break
        sheet.remove([accent])


def _is_in_same_line(glyph: Glyph, accent: Glyph) -> bool:
    is_level_with = abs(accent.baseline - glyph.baseline) < 0.4 * glyph.size
    return is_level_with or abs(glyph.order - accent.order) <= _FARTHEST


def _bears(glyph: Glyph, accent: Glyph, mark: str) -> bool:
    if mark == _NEGATION:
        return accent.ink.bottom < glyph.ink.y < accent.ink.top
    if not glyph.text[0].isalnum() and glyph.text != "∇":
        return False
    if mark in _BELOW.values():
        return abs(accent.ink.top - glyph.ink.bottom) < 0.2 * glyph.size
    # The dot of an i may reach into the accent.
    is_above = -0.25 * glyph.size < accent.ink.bottom - glyph.ink.top < 0.3 * glyph.size
    return is_above and accent.ink.y > glyph.ink.y + 0.2 * glyph.size
