"""The labels of rows and columns that stand outside a table's borders, as they do in exam papers."""

from itertools import pairwise

from studybot.readers.pdf.cells import by_height
from studybot.readers.pdf.geometry import Box
from studybot.readers.pdf.pages import Line
from studybot.readers.typeset import ends_sentence, starts_with_bullet

_FARTHEST = 6  # font sizes
_LONGEST_LABEL = 4  # words


def borders_round_row_labels(
    xs: list[float], ys: list[float], inside: list[Line], outside: list[Line]
) -> list[Box]:
    """`xs` and `ys` are the table's borders. Each label is level with a value of its row."""
    borders = []
    beside = [piece for piece in outside if ys[0] < piece.baseline < ys[-1]]
    before = [piece for piece in beside if 0 < xs[0] - piece.right < _FARTHEST * piece.size]
    after = [piece for piece in beside if 0 < piece.left - xs[-1] < _FARTHEST * piece.size]
    for labels, edge in ((before, xs[0]), (after, xs[-1])):
        is_each_level = all(
            any(abs(label.baseline - value.baseline) < 0.3 * value.size for value in inside)
            for label in labels
        )
        rows = len(ys) - 1
        if max(2, rows / 2) <= len(labels) <= rows and is_each_level and all(map(_is_label, labels)):
            left, right = min(edge, *(one.left for one in labels)), max(edge, *(one.right for one in labels))
            borders += [Box(left, y, right, y) for y in ys] + [
                Box(x, ys[0], x, ys[-1]) for x in (left, right)
            ]
    return borders


def borders_round_column_labels(xs: list[float], top: float, outside: list[Line]) -> list[Box]:
    over = [
        piece
        for piece in outside
        if 0 < piece.baseline - top < 1.5 * piece.size and piece.right > xs[0] and piece.left < xs[-1]
    ]
    labels = by_height(over)[-1] if over else []
    columns = [
        [one for one in labels if left < (one.left + one.right) / 2 < right] for left, right in pairwise(xs)
    ]
    is_one_each = all(len(column) == 1 for column in columns[1:]) and all(
        len(column) < 2 for column in columns
    )
    if min(len(labels), len(columns)) < 2 or not is_one_each or not all(map(_is_label, labels)):
        return []
    height = labels[0].baseline + labels[0].size
    return [Box(xs[0], height, xs[-1], height), *(Box(x, top, x, height) for x in xs)]


def _is_label(piece: Line) -> bool:
    text = piece.text
    return len(text.split()) <= _LONGEST_LABEL and not (
        starts_with_bullet(text) or (ends_sentence(text) and " " in text)
    )
