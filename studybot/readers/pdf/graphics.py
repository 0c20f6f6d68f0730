"""What a page draws besides text: rules, which give formulas and tables their shape, and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from studybot.readers.pdf.geometry import Box, Matrix

_THICKEST_RULE = 2.6  # points
_MOST_SEGMENTS = 2000  # of a path that could be a table's grid
_WIDEST_BRACKET = 30
_MOST_DEPTH = 15
_WHITE = 250  # of 255


@dataclass
class Graphics:
    rules: list[Box] = field(default_factory=list)  # level or upright
    pictures: list[Box] = field(default_factory=list)
    narrow_texts: list[Box] = field(default_factory=list)  # which may be pieces of a tall bracket
    curved_shapes: int = 0
    has_hidden_text: bool = False  # as a scanner lays over its picture


def graphics_on(page: Any, turn: Matrix, visible: Box) -> Graphics:
    found = Graphics()
    drawn = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    _collect(drawn, turn, found, 0)
    found.rules = _joined([part for rule in found.rules if (part := _clipped(rule, visible))])
    found.pictures = [part for picture in found.pictures if (part := _clipped(picture, visible))]
    return found


def is_level(rule: Box) -> bool:
    return rule.width > rule.height


def _collect(drawn: Iterator[Any], outer: Matrix, found: Graphics, depth: int) -> None:
    for item in drawn:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.has_hidden_text |= (
                raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            )
            if (box := outer.box(*_bounds(item))).width < _WIDEST_BRACKET:
                found.narrow_texts.append(box)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(item, _matrix(item).then(outer), found)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = _matrix(item).then(outer).box(0, 0, 1, 1)
            (found.rules if _is_thin(box) else found.pictures).append(box)  # dvips draws rules as pictures
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MOST_DEPTH:
            inner = (raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item)))
            _collect(inner, _matrix(item).then(outer), found, depth + 1)


def _bounds(item: Any) -> list[float]:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(item, *sides)
    return [side.value for side in sides]


def _matrix(item: Any) -> Matrix:
    stated = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, stated)
    return Matrix(stated.a, stated.b, stated.c, stated.d, stated.e, stated.f)


def _is_thin(box: Box) -> bool:
    return min(box.width, box.height) <= _THICKEST_RULE and max(box.width, box.height) > _THICKEST_RULE


def _add_path(path: Any, matrix: Matrix, found: Graphics) -> None:
    figures = _straight_figures(path, matrix)
    if figures is None:
        found.curved_shapes += 1
        return
    filling, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filling, is_stroked)
    if not _shows(path, raw.FPDFPageObj_GetStrokeColor if is_stroked else raw.FPDFPageObj_GetFillColor):
        return
    for points in figures:
        outlines = pairwise(points) if is_stroked else [points] if filling else []
        for outline in outlines:
            xs, ys = zip(*outline, strict=True)
            if _is_thin(box := Box(min(xs), min(ys), max(xs), max(ys))):
                found.rules.append(box)


def _shows(path: Any, read_colour: Any) -> bool:
    red, green, blue, opacity = (ctypes.c_uint() for _ in range(4))
    is_known = read_colour(path, red, green, blue, opacity)
    return not is_known or (opacity.value > 0 and min(red.value, green.value, blue.value) < _WHITE)


def _straight_figures(path: Any, matrix: Matrix) -> list[list[tuple[float, float]]] | None:
    """The corners of each figure in the path, or None if it has curves."""
    count = raw.FPDFPath_CountSegments(path)
    if count > _MOST_SEGMENTS:
        return None
    figures: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return None
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append(matrix.point(x.value, y.value))
    return figures


def _clipped(box: Box, visible: Box) -> Box | None:
    part = Box(*map(max, box[:2], visible[:2]), *map(min, box[2:], visible[2:]))
    return part if part.width >= 0 and part.height >= 0 else None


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
