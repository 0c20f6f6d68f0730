"""Signs of a formula that are drawn as shapes and not as text, as PowerPoint draws its brackets and roots."""

from itertools import pairwise

from studybot.readers.pdf.geometry import Box, Point, around_points
from studybot.readers.pdf.glyphs import AXIS, Glyph, Sheet
from studybot.readers.pdf.graphics import Shape, is_level
from studybot.readers.pdf.words import main_glyph

_MIRRORED = dict(zip("([{⟨", ")]}⟩", strict=True))
_TALLEST = 12  # font sizes
_LARGEST = 200  # points
_MOST_SHAPES = 500  # more than this is a chart or a map


def join_outlines(sheet: Sheet, shapes: list[Shape], rules: list[Box]) -> list[Box]:
    """Puts each sign among the glyphs, as a lost one if it is unknown. Returns the rules as they then are."""
    if len(shapes) + len(rules) > _MOST_SHAPES or not any(glyph.is_maths for glyph in sheet.in_order()):
        return rules
    bars, uprights = [rule for rule in rules if is_level(rule)], []
    signs = [
        _sign(sheet, points, bars)
        for shape in shapes
        if _is_by_maths(sheet, shape.box)
        for points in shape.outlines()
    ]
    for rule in (rule for rule in rules if not is_level(rule)):
        is_border = any(
            bar.grown(1.5, 0).holds(rule.x, bar.y) and rule.grown(0, 1.5).holds(rule.x, bar.y) for bar in bars
        )
        near = _near(sheet, rule, 0.3) if not is_border and _is_by_maths(sheet, rule) else []
        if near and 0.7 < rule.height / main_glyph(near).size < _TALLEST / 2:
            signs.append(_glyph("|", rule, main_glyph(near), sheet))
        else:
            uprights.append(rule)
    for sign in filter(None, signs):
        sheet.replace([], sign)
    return bars + uprights


def _is_by_maths(sheet: Sheet, box: Box) -> bool:
    """A formula's digits and names may be in the font of the text, so a sign of maths nearby will do."""
    reach = min(max(box.height, box.width), 40)
    return min(box.width, box.height) < _LARGEST and any(
        glyph.is_maths for glyph in sheet.within(box.grown(2 * reach, reach))
    )


def _near(sheet: Sheet, box: Box, gap: float = 0.4) -> list[Glyph]:
    reach = min(max(box.height, box.width), 40)
    return [
        glyph
        for glyph in sheet.within(box.grown(reach, reach))
        if max(glyph.left - box.right, box.left - glyph.right) < gap * glyph.size
        and max(glyph.ink.bottom - box.top, box.bottom - glyph.ink.top) < 0.25 * glyph.size
    ]


def _sign(sheet: Sheet, points: list[Point], bars: list[Box]) -> Glyph | None:
    """A root's own bar is added to `bars`."""
    box = around_points(points)
    near = _near(sheet, box)
    if not near or min(box.width, box.height) <= 0:
        return None
    main = main_glyph(near)
    size = main.size
    if not 0.1 < box.height / size < _TALLEST:
        return None
    if box.width > 0.5 * size and sheet.within(box._replace(left=min(box.x, box.left + 0.7 * size))):
        if (corner := _corner_of_root(points, box, size)) is None:
            return None  # a frame or a background
        if not any(abs(bar.y - box.top) < 0.15 * size and bar.left < box.x < bar.right for bar in bars):
            bars.append(Box(corner, box.top - 0.05 * size, box.right, box.top))
        return _glyph("√", box._replace(right=corner), main, sheet)
    is_tall = box.height > 0.7 * size
    if is_tall and any(max(abs(bar.left - box.right), abs(bar.y - box.top)) < 0.12 * size for bar in bars):
        return _glyph("√", box, main, sheet)
    if is_tall and box.height > 1.8 * box.width and len(points) > 3:
        sign = _bracket(points, box)
        return _glyph(sign, box, main, sheet) if sign != "?" or len(points) > 6 else None
    is_unknown = len(points) > 6 and box.height < 3 * size and _is_amid(box, near)
    return _glyph("?", box, main, sheet) if is_unknown else None


def _glyph(text: str, ink: Box, beside: Glyph, sheet: Sheet) -> Glyph:
    # A bracket round a fraction is as large as what stands beside the fraction.
    level = [glyph for glyph in sheet.within(ink.grown(3 * beside.size, 0)) if _is_on_axis(glyph, ink)]
    main = main_glyph(level or [beside])
    baseline, room = main.baseline if level else ink.y - AXIS * main.size, 0.05 * main.size
    sign = Glyph(text, ink, ink.left - room, ink.right + room, baseline, main.size, beside.order)
    sign.is_maths, sign.is_lost = True, text == "?"
    return sign


def _is_on_axis(glyph: Glyph, bracket: Box) -> bool:
    return abs(bracket.y - glyph.baseline - AXIS * glyph.size) < 0.1 * glyph.size and glyph.size < 1.2 * (
        bracket.height
    )


def _is_amid(box: Box, near: list[Glyph]) -> bool:
    """Between a formula's glyphs, or over one as an accent is. A bullet or an arrow only leads up to it."""
    maths = [glyph for glyph in near if glyph.is_maths]
    is_between = any(one.ink.x < box.left for one in maths) and any(one.ink.x > box.right for one in maths)
    return is_between or any(
        box.left < one.ink.x < box.right and box.y > one.ink.top and box.height < 0.5 * one.size
        for one in maths
    )


def _bracket(points: list[Point], box: Box) -> str:
    """By where the outline stands across its box: at the middle, a quarter from each end, and at the ends."""
    middle, upper, lower, top, bottom = (
        _across(points, box, share) for share in (0.5, 0.75, 0.25, 0.99, 0.01)
    )
    if (
        abs(upper[0] - lower[0]) > 0.2
        or max(abs(one - other) for one, other in zip(top, bottom, strict=True)) > 0.3
    ):
        return "?"
    if middle[1] - middle[0] > 0.9:
        return "|" if box.width < 0.12 * box.height else "?"
    opens = sum(middle) < 1
    back, shoulder, tip = (one[0] if opens else 1 - one[1] for one in (middle, upper, top))
    if back > 0.15:
        return "?"
    if tip < 0.1:
        opening = "[" if shoulder < 0.1 else "?"
    elif len(points) < 10:
        opening = "⟨"
    else:
        beside = _across(points, box, 0.62)
        opening = "{" if (beside[0] if opens else 1 - beside[1]) > 0.22 else "("
    return opening if opens else _MIRRORED.get(opening, "?")


def _across(points: list[Point], box: Box, height: float) -> tuple[float, float]:
    """Where the outline starts and ends at that height. All are shares of the box."""
    y, left, width = box.bottom + height * box.height, box.left, box.width
    crossings = [
        (x1 + (x2 - x1) * (y - y1) / (y2 - y1) - left) / width
        for (x1, y1), (x2, y2) in pairwise(points)
        if (y1 <= y) != (y2 <= y)
    ]
    return min(crossings, default=0), max(crossings, default=1)


def _corner_of_root(points: list[Point], box: Box, size: float) -> float | None:
    """Where the bar starts, if the shape is a tick with a bar from its top."""
    foot = min(points, key=lambda point: point[1])[0]
    corner = min(x for x, y in points if y > box.top - 0.1 * size)
    is_open_below = all(y > box.top - 0.15 * size for x, y in points if x > corner + 0.2 * size)
    return corner if box.left < foot < corner < box.right - 0.3 * size and is_open_below else None
