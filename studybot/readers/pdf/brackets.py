"""Tall brackets, and the rows that they hold: matrices, binomials and cases."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

from studybot.readers.pdf.geometry import Box, around, overlap
from studybot.readers.pdf.glyphs import AXIS, STRETCHY, Glyph, Sheet, combined
from studybot.readers.pdf.graphics import Graphics
from studybot.readers.pdf.rows import SMALLER
from studybot.readers.pdf.words import main_glyph, words_of

_CLOSERS = dict(zip("([{|‖⟨", ")]}|‖⟩", strict=True))
# A bracket is known by the first of these sets that is among its pieces.
_PIECES = {
    **{"⎛": "(", "⎞": ")", "⎧": "{", "⎫": "}", "⎡⎣": "[", "⎤⎦": "]", "⌠": "∫", "⎷": "√"},
    **{"⎡": "⌈", "⎤": "⌉", "⎣": "⌊", "⎦": "⌋", "∣": "|", "∥": "‖"},
    **{bracket: bracket for bracket in "()[]{}|‖"},
}
_PIECE = frozenset("".join(_PIECES) + "⎜⎝⎟⎠⎢⎥⎨⎩⎪⎬⎭⎮⌡⏐")
_TALL = 1.15  # font sizes
_WIDEST = 50  # font sizes
_CELL_GAP = 0.45  # font sizes


def resize_enlarged(sheet: Sheet) -> None:
    """Equation editors make a tall bracket or sum by enlarging the font. What follows is no script of it."""
    glyphs = sheet.in_order()
    stretchy = [glyph for glyph in glyphs if glyph.text in STRETCHY]
    usual = median([glyph.size for glyph in glyphs]) if stretchy else 0
    for glyph in stretchy:
        if glyph.size > 1.2 * usual:
            beside = [one for one in sheet.within(glyph.ink.grown(6 * usual, 0)) if one.text not in STRETCHY]
            if beside and (size := main_glyph(beside).size) < SMALLER * glyph.size:
                glyph.size, glyph.baseline, glyph.is_maths = size, glyph.ink.y - AXIS * size, True


def join_pieces(sheet: Sheet, graphics: Graphics) -> None:
    """The tallest brackets are built of several glyphs."""
    stacks: list[list[Glyph]] = []
    for glyph in (glyph for glyph in sheet.in_order() if glyph.text in _PIECE and glyph.is_level):
        if not (glyph.is_maths or not glyph.text.isascii()):
            continue
        stack = next((stack for stack in stacks[-2:] if any(_are_stacked(glyph, one) for one in stack)), None)
        if stack is None:
            stacks.append([glyph])
        else:
            stack.append(glyph)
    for stack in stacks:
        if len(stack) == 1 and stack[0].ink.height > stack[0].size:
            _add_silent_pieces(stack[0], graphics.narrow_texts, sheet)
        present = {glyph.text for glyph in stack}
        if len(stack) > 1 or not present <= set(_PIECES.values()) | set("∣∥"):
            text = next((whole for pieces, whole in _PIECES.items() if present >= set(pieces)), None)
            whole = combined(text or "?", stack, 0, stack[0].size)
            whole.baseline, whole.is_lost = whole.ink.y - AXIS * whole.size, text is None
            sheet.replace(stack, whole)


def _add_silent_pieces(bracket: Glyph, narrow_texts: list[Box], sheet: Sheet) -> None:
    """Some writers give a character to one piece only, and pdfium then lists no others."""
    ink, size = bracket.ink, bracket.size
    pieces = [box for box in narrow_texts if overlap(box, ink) > 0 and box.width < size]
    for box in sorted(pieces, key=lambda box: abs(box.y - ink.y)):
        if (
            box.bottom < ink.top + 0.05 * size
            and box.top > ink.bottom - 0.05 * size
            and not sheet.within(box)
        ):
            ink = around([ink, box])
    if ink != bracket.ink:
        sheet.replace([bracket], replace(bracket, ink=ink, baseline=ink.y - AXIS * size))


def _are_stacked(one: Glyph, other: Glyph) -> bool:
    gap = max(one.ink.bottom, other.ink.bottom) - min(one.ink.top, other.ink.top)
    is_near_in_order = abs(one.order - other.order) < 12
    return is_near_in_order and abs(one.left - other.left) < 0.1 * one.size and gap < 0.05 * one.size


def join_arrays(sheet: Sheet) -> None:
    tall = [
        glyph
        for glyph in sheet.in_order()
        if glyph.text in _CLOSERS and glyph.ink.height > _TALL * glyph.size
    ]
    for opening in sorted(tall, key=lambda glyph: round(glyph.ink.height)):
        if opening in sheet:
            _join_array(sheet, opening)


def _join_array(sheet: Sheet, opening: Glyph) -> None:
    ink, size = opening.ink, opening.size
    inside, closing, right = list[Glyph](), None, opening.right
    for glyph in sheet.within(Box(opening.right, ink.bottom, ink.right + _WIDEST * size, ink.top)):
        if glyph.text in ")]}|‖⟩" and abs(glyph.ink.height - ink.height) < 0.2 * size:
            closing = glyph
            break
        if glyph.left - right > (3 if opening.text == "{" else 5) * size:
            break
        inside.append(glyph)
        right = max(right, glyph.right)
    rows = _rows(inside)
    if len(rows) < 2 or not (closing or opening.text == "{"):
        return
    cells = [_cells(row) for row in rows]
    members = [opening, *inside, *([closing] if closing else [])]
    text = f"{opening.text}{'; '.join(', '.join(row) for row in cells)}{closing.text if closing else '}'}"
    whole = combined(text, members, opening.baseline, size)
    whole.is_lost |= closing is not None and len({*map(len, cells)}) > 1  # which cell is empty can't be told
    sheet.replace(members, whole)


def _rows(glyphs: list[Glyph]) -> list[list[Glyph]]:
    if not glyphs:
        return []
    size = main_glyph(glyphs).size
    heights = sorted({glyph.baseline for glyph in glyphs if glyph.size > SMALLER * size}, reverse=True)
    baselines = heights[:1] + [lower for upper, lower in pairwise(heights) if upper - lower > 0.6 * size]
    rows: dict[float, list[Glyph]] = {baseline: [] for baseline in baselines}
    for glyph in glyphs:
        rows[min(baselines, key=lambda baseline: abs(glyph.baseline - baseline - 0.1 * size))].append(glyph)
    return [row for row in rows.values() if row]


def _cells(row: list[Glyph]) -> list[str]:
    words = words_of(row)
    cells = [words[0].text]
    for before, word in pairwise(words):
        if word.left - before.right > _CELL_GAP * before.host.size:
            cells[-1] = cells[-1].removesuffix(",")
            cells.append(word.text)
        else:
            cells[-1] += f" {word.text}"
    return cells
