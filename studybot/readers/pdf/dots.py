"""Bullets and tick boxes that are drawn as shapes or pictures."""

from studybot.readers.pdf.geometry import Box
from studybot.readers.pdf.glyphs import Glyph, Sheet
from studybot.readers.pdf.graphics import MOST_DOTS, Dot, Shape
from studybot.readers.pdf.stand_ins import put_word

_REACH = 50  # points
_TICKS = frozenset("xX×✓✔✕✖✗✘")


def place_dots(sheet: Sheet, dots: list[Dot], shapes: list[Shape]) -> None:
    if len(dots) > MOST_DOTS:
        return
    marks = shapes[: 10 * MOST_DOTS]
    for dot in sorted(dots, key=lambda dot: -dot.box.width):
        box, inside = dot.box, sheet.within(dot.box)
        near = [glyph for glyph in sheet.within(box.grown(_REACH, box.height)) if _is_level_with(glyph, box)]
        before = [glyph for glyph in near if 0 < box.left - glyph.ink.x < 3 * glyph.size]
        after = [glyph for glyph in near if 0.15 < (glyph.left - box.right) / glyph.size < 2]
        if not (before or after) or any(glyph.text not in _TICKS or not dot.is_hollow for glyph in inside):
            continue
        is_ticked = bool(inside) or any(_is_on(mark, dot) for mark in marks)
        if dot.is_hollow and box.width > 6 and (is_ticked or dot.is_square):
            sheet.remove(inside)
            put_word(sheet, "☒" if is_ticked else "☐", box, (after or before)[0])
        elif not before and box.height < 0.9 * after[0].size:
            put_word(sheet, "•", box, after[0])


def _is_level_with(glyph: Glyph, box: Box) -> bool:
    return 0.1 < (box.y - glyph.baseline) / glyph.size < 0.6 and box.height < 1.7 * glyph.size


def _is_on(mark: Shape, frame: Dot) -> bool:
    """A round frame is a shape itself, and no mark."""
    box, ink = frame.box, mark.box
    widest = 1.6 if frame.is_square else 0.8
    is_background = (
        mark.is_filled and abs(ink.width - box.width) + abs(ink.height - box.height) < 0.2 * box.width
    )
    return box.holds(ink.x, ink.y) and ink.width < widest * box.width and not is_background
