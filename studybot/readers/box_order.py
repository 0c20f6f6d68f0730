"""The order in which a slide's boxes are read: by where they stand, and not by when they were made."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

from studybot.types import Block

_SLACK = 0.2  # of a box's size, on each side: boxes are drawn larger than their text, and overlap
_MOST_BOXES = 150  # more are the labels of a drawing
_LABEL_WORDS = 4


class Box(NamedTuple):
    """In any unit, from the top left."""

    left: float
    top: float
    width: float
    height: float
    blocks: list[Block]


def in_reading_order(boxes: list[Box]) -> list[Block]:
    boxes = [box for box in boxes if any(block.text.strip() for block in box.blocks)]
    boxes.sort(key=lambda box: (box.top, box.left))
    titles = [box for box in boxes if box.blocks[0].kind == "heading"]
    rest = [box for box in boxes if box.blocks[0].kind != "heading"]
    ordered = titles + (rest if len(rest) > _MOST_BOXES else _ordered(rest))
    return [block for box in ordered for block in box.blocks]


def _ordered(boxes: list[Box]) -> list[Box]:
    if len(boxes) < 2:
        return boxes
    rows, columns = _parted(boxes, _down), _parted(boxes, _across)
    if len(columns) > 1:
        parts = rows if len(rows) > 1 and _reads_across(rows, columns) else columns
    elif len(rows) > 1:
        parts = _sections(rows)
    else:  # the largest lies behind the rest
        back = max(boxes, key=lambda box: box.width * box.height)
        rest = _ordered([box for box in boxes if box is not back])
        return [back, *rest] if back.top <= rest[0].top else [*rest, back]
    return [box for part in parts for box in _ordered(part)]


def _down(box: Box) -> tuple[float, float]:
    return box.top, box.height


def _across(box: Box) -> tuple[float, float]:
    return box.left, box.width


def _parted(boxes: list[Box], extent: Callable[[Box], tuple[float, float]]) -> list[list[Box]]:
    """At each gap that no box crosses."""
    parts: list[list[Box]] = []
    end = -float("inf")
    for box in sorted(boxes, key=lambda box: extent(box)[0] + _SLACK * extent(box)[1]):
        start, size = extent(box)
        if start + _SLACK * size > end:
            parts.append([])
        parts[-1].append(box)
        end = max(end, start + (1 - _SLACK) * size)
    return parts


def _sections(rows: list[list[Box]]) -> list[list[Box]]:
    """Rows that share their columns stay together, between boxes that span them."""
    sections = [rows[0]]
    for row in rows[1:]:
        if len(_parted(sections[-1], _across)) > 1 and len(_parted(sections[-1] + row, _across)) > 1:
            sections[-1] = sections[-1] + row
        else:
            sections.append(row)
    return sections


def _reads_across(rows: list[list[Box]], columns: list[list[Box]]) -> bool:
    """In a grid, a label goes with what it labels. With no labels, a box goes with its nearer neighbour."""
    lines = [sorted(row, key=_across) for row in rows if len(row) > 1]
    if not lines:
        return True
    # The first line of three or more may be the columns' heads.
    has_side_labels = all(_labels(line[0], line[1]) for line in lines[len(lines) > 2 :])
    stacks = [sorted(column, key=_down) for column in columns if len(column) > 1]
    has_top_labels = bool(stacks) and all(_labels(stack[0], stack[1]) for stack in stacks)
    if has_side_labels or has_top_labels:
        return has_side_labels
    return _widest_gap(rows, _down) > _widest_gap(columns, _across)


def _labels(first: Box, second: Box) -> bool:
    few, more = (sum(len(block.text.split()) for block in box.blocks) for box in (first, second))
    return few <= _LABEL_WORDS and more >= few + 2


def _widest_gap(parts: list[list[Box]], extent: Callable[[Box], tuple[float, float]]) -> float:
    return max(
        min(extent(box)[0] for box in after) - max(sum(extent(box)) for box in before)
        for before, after in itertools.pairwise(parts)
    )
