"""Tables with a border round each cell. A merged cell's text goes to every cell that it covers."""

import bisect
from collections.abc import Iterator
from itertools import pairwise

from studybot.readers.pdf.cells import Cell, by_height, in_place_of, is_number, table_lines
from studybot.readers.pdf.geometry import Box, around
from studybot.readers.pdf.graphics import is_level
from studybot.readers.pdf.pages import Line
from studybot.readers.pdf.table_labels import borders_round_column_labels, borders_round_row_labels
from studybot.readers.typeset import LineJoiner

_TOUCHING = 3.0  # points
_MOST_CROSSINGS = 100_000  # more than this is a chart or a map


def with_grids(lines: list[Line], rules: list[Box], joiner: LineJoiner) -> list[Line]:
    grids = [*_grids(rules)]
    loose = (
        [piece for piece in _pieces(lines) if not any(grid.holds(piece) for grid in grids)] if grids else []
    )
    for bordered in grids:
        pieces = [*filter(bordered.holds, _pieces(lines))]
        grid = bordered.with_labels(pieces, loose)
        if grid is not bordered:
            pieces = [*filter(grid.holds, _pieces(lines))]
        if (rows := grid.rows(pieces)) is not None:
            lines = in_place_of(lines, pieces, table_lines(rows, _header_rows(rows), joiner))
    return lines


def _pieces(lines: list[Line]) -> Iterator[Line]:
    return (piece for line in lines if line.is_level and not line.cells for piece in line.pieces)


def _middle(piece: Line) -> tuple[float, float]:
    return (piece.left + piece.right) / 2, piece.baseline + piece.size / 3


def _grids(rules: list[Box]) -> Iterator["_Grid"]:
    level, upright = (
        [rule for rule in rules if is_level(rule)],
        [rule for rule in rules if not is_level(rule)],
    )
    if len(level) * len(upright) > _MOST_CROSSINGS:
        return
    groups: list[set[Box]] = []
    for rule in upright:
        reach = rule.grown(0, _TOUCHING)
        met = {
            bar
            for bar in level
            if reach.bottom <= bar.y <= reach.top and bar.grown(_TOUCHING, 0).holds(rule.x, bar.y)
        }
        if met:
            joined = {rule}.union(met, *(group for group in groups if group & met))
            groups = [*(group for group in groups if not group & met), joined]
    yield from (_Grid(group) for group in groups if len(group) > 3)


def _distinct(places: list[float]) -> list[float]:
    ordered = sorted(places)
    return ordered[:1] + [place for before, place in pairwise(ordered) if place - before > _TOUCHING]


class _Grid:
    def __init__(self, rules: set[Box]) -> None:
        self.box = around(rules)
        self._level = [rule for rule in rules if is_level(rule)]
        self._upright = [rule for rule in rules if not is_level(rule)]
        self._xs = _distinct([self.box.left, self.box.right, *(rule.x for rule in self._upright)])
        self._ys = _distinct([self.box.bottom, self.box.top, *(rule.y for rule in self._level)])

    def holds(self, piece: Line) -> bool:
        return self.box.holds(*_middle(piece))

    def with_labels(self, inside: list[Line], outside: list[Line]) -> "_Grid":
        """As if those that stand outside it had borders too."""
        if not inside:
            return self
        wider = self._with(borders_round_row_labels(self._xs, self._ys, inside, outside))
        return wider._with(borders_round_column_labels(wider._xs, wider.box.top, outside))

    def _with(self, rules: list[Box]) -> "_Grid":
        return _Grid({*self._level, *self._upright, *rules}) if rules else self

    def rows(self, pieces: list[Line]) -> list[list[Cell]] | None:
        """None unless the borders tell all of the table's cells apart."""
        width, height = len(self._xs) - 1, len(self._ys) - 1
        if min(width, height) < 2:
            return None
        rows: list[list[Cell]] = [[[] for _ in range(width)] for _ in range(height)]
        for piece in (piece for row in by_height(pieces) for piece in row):
            columns, heights = self._covered(*_middle(piece))
            if len(columns) * len(heights) > max(2, width * height / 2):
                return None  # the ticks along a chart's axes
            for row in heights:
                for column in columns:
                    rows[row][column].append(piece)
        used = [column for column in range(width) if any(row[column] for row in rows)]
        rows = [[row[column] for column in used] for row in reversed(rows) if any(row)]
        filled = sum(bool(cell) for row in rows for cell in row)
        if min(len(rows), len(used)) < 2 or filled < 0.3 * width * height or any(map(_holds_a_table, rows)):
            return None
        return rows

    def _covered(self, x: float, y: float) -> tuple[range, range]:
        """The columns and the rows between the nearest borders."""
        across = [rule.x for rule in self._upright if rule.bottom <= y <= rule.top]
        down = [rule.y for rule in self._level if rule.left <= x <= rule.right]
        return _between(self._xs, across, x), _between(self._ys, down, y)


def _between(edges: list[float], borders: list[float], place: float) -> range:
    before = max((border for border in borders if border <= place), default=edges[0])
    after = min((border for border in borders if border > place), default=edges[-1])
    first, end = (bisect.bisect_right(edges, border + 0.01) - 1 for border in (before, after))
    first = min(first, len(edges) - 2)
    return range(first, max(end, first + 1))


def _holds_a_table(row: list[Cell]) -> bool:
    """True where the borders only group rows or columns, so that a cell holds several."""
    heights = [by_height(cell) for cell in row if cell]
    # A narrow cell of justified prose has wide gaps in some of its lines.
    if any(sum(map(_has_columns, cell)) > len(cell) * (len(cell) > 3) * 0.7 for cell in heights):
        return True
    stacked = [[beside[0].text for beside in cell] for cell in heights if len(cell) > 1]
    has_numbers = any(all(map(is_number, texts)) for texts in stacked)
    runs_on = any(text[0].islower() or text[0] == "(" for texts in stacked for text in texts[1:])
    return len(stacked) > 1 and (
        has_numbers or (len(stacked) == len(heights) and len(stacked[0]) > 2 and not runs_on)
    )


def _has_columns(beside: list[Line]) -> bool:
    return len(beside) > 1 and len(beside[0].text) + len(beside[1].text) > 2 and not _is_label(beside[0])


def _is_label(piece: Line) -> bool:
    return len(piece.text) == 1 and not piece.text.isalnum()


def _header_rows(rows: list[list[Cell]]) -> int:
    top, second = rows[0], rows[1]
    is_grouped = any(cell and cell == beside for cell, beside in pairwise(top))
    if (
        is_grouped
        and len(rows) > 2
        and not any(is_number(piece.text) and len(piece.text) != 4 for cell in second for piece in cell)
    ):
        return 2
    # Two columns may be a list of names and values, whose first row is like the rest.
    return 0 if len(top) == 2 and top[0] and any(is_number(piece.text) for piece in top[1]) else 1
