"""What a page draws besides text: rules, which give formulas and tables their shape, and pictures."""

import ctypes
import math
from collections.abc import Iterable, Iterator, Sequence
from ctypes import byref
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

from studybot.readers.pdf import calls
from studybot.readers.pdf.clipping import EVERYWHERE, Windows
from studybot.readers.pdf.geometry import Box, Matrix, Point, around_points

MOST_DOTS = 150  # more than this are the points of a chart
_UNMOVED = Matrix()
_THICKEST_RULE = 2.6  # points
_WIDEST_STROKE = 6  # a wider one shades an area
_MOST_SEGMENTS = 2000  # of a path that could be a table's grid
_WIDEST_BRACKET = 30
_LARGEST_DOT = 18
_MOST_DEPTH = 15
_WHITE = 250  # of 255


class Shape(NamedTuple):
    """A path that is more than a rule or a rectangle. Its outlines can be had while the page is open."""

    box: Box
    path: Any
    outer: Matrix
    is_filled: bool

    def outlines(self) -> list[list[Point]]:
        """A curve is given by its control points, which lie close to it."""
        figures = _figures(self.path, self.outer, with_curves=True) or []
        return [[*points, points[0]] for points in figures] if self.is_filled else figures


class Dot(NamedTuple):
    """Something as wide as it is high, and about as large as a letter."""

    box: Box
    is_hollow: bool = False
    is_square: bool = False


@dataclass
class Graphics:
    rules: list[Box] = field(default_factory=list)  # level or upright
    pictures: list[Box] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    windows: dict[bytes, Box] = field(default_factory=dict)  # what shows of a cropped text, by its address
    texts: list[tuple[Any, Matrix]] = field(default_factory=list)

    @cached_property
    def narrow_texts(self) -> list[Box]:
        """They may be pieces of a tall bracket."""
        boxes = (_bounds(text, outer) for text, outer in self.texts)
        return [box for box in boxes if box.width < _WIDEST_BRACKET]

    @property
    def has_hidden_text(self) -> bool:
        """As a scanner lays over its picture."""
        modes = (raw.FPDFTextObj_GetTextRenderMode(text) for text, _ in self.texts)
        return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def graphics_on(page: Any, turn: Matrix, visible: Box) -> Graphics:
    found, handle = Graphics(), page.raw
    drawn = (raw.FPDFPage_GetObject(handle, index) for index in range(raw.FPDFPage_CountObjects(handle)))
    _collect(drawn, turn, EVERYWHERE, _Walk(found, Windows(), visible), 0)
    found.rules = _joined(found.rules)
    return found


def is_level(rule: Box) -> bool:
    return rule.right - rule.left > rule.top - rule.bottom


class _Walk(NamedTuple):
    found: Graphics
    windows: Windows
    visible: Box


def _collect(drawn: Iterator[Any], outer: Matrix, outer_window: Box, walk: _Walk, depth: int) -> None:
    found, windows, visible = walk
    for item in drawn:
        kind, window = raw.FPDFPageObj_GetType(item), windows.of(item, outer, outer_window)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.texts.append((item, outer))
            if window is not EVERYWHERE:
                found.windows[bytes(item)] = window
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(item, outer, visible if window is EVERYWHERE else visible.shared_with(window), found)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = _matrix(item).then(outer).box(0, 0, 1, 1)
            kept = found.rules if _is_thin(box) else found.pictures  # dvips draws rules as pictures
            kept += _shown(box, visible.shared_with(window))
            found.dots += [Dot(box)] * _is_dot(box)
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MOST_DEPTH:
            box = _bounds(item, outer)
            found.dots += [Dot(box)] * _is_dot(box)
            inner = (raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item)))
            _collect(inner, _matrix(item).then(outer), window, walk, depth + 1)


def _bounds(item: Any, outer: Matrix) -> Box:
    sides = (ctypes.c_float * 4)()
    calls.read_bounds(item, byref(sides), byref(sides, 4), byref(sides, 8), byref(sides, 12))
    return Box(*sides[:]) if outer == _UNMOVED else outer.box(*sides[:])


def _matrix(item: Any) -> Matrix:
    stated = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, byref(stated))
    return Matrix(stated.a, stated.b, stated.c, stated.d, stated.e, stated.f)


def _is_dot(box: Box) -> bool:
    width = box.width
    return 2 < width < _LARGEST_DOT and 0.75 * width < box.height < 1.33 * width


def _is_thin(box: Box) -> bool:
    return (box.right - box.left <= _THICKEST_RULE) != (box.top - box.bottom <= _THICKEST_RULE)


def _add_path(path: Any, outer: Matrix, window: Box, found: Graphics) -> None:
    filling, stroking, box = ctypes.c_int(), ctypes.c_int(), _bounds(path, outer)
    raw.FPDFPath_GetDrawMode(path, byref(filling), byref(stroking))
    is_filled, is_stroked = bool(filling), bool(stroking)
    figures = _figures(path, outer, with_curves=False)
    if len(found.dots) <= MOST_DOTS and _is_dot(box) and window.holds(box.x, box.y):
        is_inked = is_filled and _shows(path, raw.FPDFPageObj_GetFillColor)
        if is_inked or is_stroked:
            found.dots.append(Dot(box, not is_inked, figures is not None and all(map(_is_square, figures))))
    if figures is None or not all(map(_is_square if is_stroked else _is_rule_or_rectangle, figures)):
        found.shapes += [Shape(part, path, outer, is_filled) for part in _shown(box, window)]
        # A line drawn by hand has level stretches too.
        figures = [one for one in figures or () if is_stroked and (len(one) < 7 or _is_square(one))]
    outlines: Iterable[Sequence[Point]] = (
        chain.from_iterable(map(pairwise, figures)) if is_stroked else figures
    )
    rules = [*filter(_is_thin, map(around_points, outlines))]
    colour = raw.FPDFPageObj_GetStrokeColor if is_stroked else raw.FPDFPageObj_GetFillColor
    if rules and _shows(path, colour) and not (is_stroked and _stroke_width(path, outer) > _WIDEST_STROKE):
        window = window.grown(1, 1)
        found.rules += [part for rule in rules for part in _shown(rule, window)]


def _is_square(points: list[Point]) -> bool:
    return all(abs(x1 - x2) < 0.5 or abs(y1 - y2) < 0.5 for (x1, y1), (x2, y2) in pairwise(points))


def _is_rule_or_rectangle(points: list[Point]) -> bool:
    box = around_points(points)
    return min(box.width, box.height) < 1.5 or (len(points) < 7 and (_is_square(points) or _is_thin(box)))


def _stroke_width(path: Any, outer: Matrix) -> float:
    matrix = _matrix(path).then(outer)
    raw.FPDFPageObj_GetStrokeWidth(path, width := ctypes.c_float())
    return width.value * math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def _shows(path: Any, read_colour: Any) -> bool:
    red, green, blue, opacity = (ctypes.c_uint() for _ in range(4))
    is_known = read_colour(path, red, green, blue, opacity)
    return not is_known or (opacity.value > 0 and min(red.value, green.value, blue.value) < _WHITE)


def _figures(path: Any, outer: Matrix, with_curves: bool) -> list[list[Point]] | None:
    """The points of each figure in the path. None if there are too many, or a curve that isn't wanted."""
    count = raw.FPDFPath_CountSegments(path)
    if count > _MOST_SEGMENTS:
        return None
    figures: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    to_x, to_y = byref(x), byref(y)
    for index in range(count):
        kind = calls.kind_of_segment(segment := calls.segment_of(path, index))
        if kind == raw.FPDF_SEGMENT_BEZIERTO and not with_curves:
            return None
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        calls.read_point(segment, to_x, to_y)
        figures[-1].append((x.value, y.value))
    a, b, c, d, e, f = _matrix(path).then(outer)
    return [[(a * x + c * y + e, b * x + d * y + f) for x, y in points] for points in figures]


def _shown(box: Box, window: Box) -> list[Box]:
    """The part in the window, if there is one."""
    part = box.shared_with(window)
    return [part] if part.right >= part.left and part.top >= part.bottom else []


def _joined(rules: list[Box]) -> list[Box]:
    """A table's border is often drawn a cell at a time."""
    level = [rule for rule in rules if is_level(rule)]
    upright = [_flipped(rule) for rule in rules if not is_level(rule)]
    return [*_joined_across(level), *map(_flipped, _joined_across(upright))]


def _flipped(box: Box) -> Box:
    return Box(box.bottom, box.left, box.top, box.right)


def _joined_across(rules: list[Box]) -> list[Box]:
    joined: list[Box] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.y * 2), rule.left)):
        if (
            joined
            and abs(joined[-1].y - rule.y) <= 0.5
            and joined[-1].left <= rule.left < joined[-1].right + 1.2
        ):
            joined[-1] = joined[-1]._replace(right=max(joined[-1].right, rule.right))
        else:
            joined.append(rule)
    return joined
