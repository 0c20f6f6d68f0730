"""Tables without a full grid, whose cells are told apart by how they line up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from studybot.readers.pdf.cells import Cell, by_height, in_place_of, is_number, table_lines
from studybot.readers.pdf.columns import cells_by_column
from studybot.readers.pdf.geometry import Box, overlap
from studybot.readers.pdf.graphics import is_level
from studybot.readers.pdf.pages import Line
from studybot.readers.typeset import BULLETS, LineJoiner

_LIST_LABEL = re.compile(r"[-–*]|\[\w{1,12}\]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.):]")
_EQUATION_NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d[\d.]*[a-z]?\)")
_LARGEST_STEP = 3.6  # font sizes from one row to the next
_WRAP_STEP = 1.45
_MOST_HEADER_ROWS = 3


@dataclass
class _Row:
    lines: list[Line]
    pieces: list[Line]
    baseline: float
    size: float

    @classmethod
    def of(cls, lines: list[Line]) -> "_Row":
        pieces = sorted((piece for line in lines for piece in line.pieces), key=lambda piece: piece.left)
        return cls(lines, pieces, lines[0].baseline, lines[0].size)

    @property
    def is_tabular(self) -> bool:
        first, last = self.pieces[0], self.pieces[-1]
        is_item = first.text[0] in BULLETS or (len(self.pieces) == 2 and _LIST_LABEL.fullmatch(first.text))
        is_equation = _EQUATION_NUMBER.fullmatch(last.text) and any(line.is_formula for line in self.lines)
        return len(self.pieces) > 1 and not (is_item or is_equation)


def with_aligned_tables(lines: list[Line], rules: list[Box], joiner: LineJoiner) -> list[Line]:
    """`lines` are those of one column of a page, in the order of drawing."""
    order = {id(piece): at for at, piece in enumerate(piece for line in lines for piece in line.pieces)}
    rows = [_Row.of(row) for row in by_height(line for line in lines if line.is_level and not line.cells)]
    for run in _runs(rows):
        if _is_a_table(run, order) and (table := _table(run, rules, joiner)):
            lines = in_place_of(lines, (line for row in run for line in row.lines), table)
    return lines


def _runs(rows: list[_Row]) -> Iterator[list[_Row]]:
    run: list[_Row] = []
    for row in rows:
        if run and not _goes_on(run, row):
            yield _trimmed(run)
            run = []
        if run or row.is_tabular:
            run.append(row)
    if run:
        yield _trimmed(run)


def _goes_on(run: list[_Row], row: _Row) -> bool:
    last = run[-1]
    if last.baseline - row.baseline > _LARGEST_STEP * row.size or not 0.8 < row.size / last.size < 1.25:
        return False
    if len(row.pieces) > 1:
        return row.is_tabular
    fullest = max(run[-10:], key=lambda one: len(one.pieces))
    return sum(overlap(row.pieces[0], piece) > 0 for piece in fullest.pieces) < 2


def _trimmed(run: list[_Row]) -> list[_Row]:
    """Short lines after a table are part of it only if they finish its last row."""
    end = max(at for at, row in enumerate(run) if row.is_tabular) + 1
    while end < len(run) and run[end - 1].baseline - run[end].baseline < _WRAP_STEP * run[end].size:
        piece = run[end].pieces[0]
        if not (piece.text[0].islower() or piece.left > min(row.pieces[0].right for row in run[:end])):
            break
        end += 1
    return run[:end]


def _is_a_table(run: list[_Row], order: dict[int, int]) -> bool:
    tabular = [row for row in run if row.is_tabular]
    pieces = [piece for row in tabular for piece in row.pieces]
    if len(tabular) < 2 or (len(tabular) == 2 and len(pieces) < 5):
        return False
    if sum(line.is_stretched for row in tabular for line in row.lines) >= len(tabular) / 2:
        return False
    # Prose with its lines numbered, or formulas side by side.
    runs_on = sum(any(p.text[0].islower() and len(p.text.split()) > 8 for p in row.pieces) for row in tabular)
    if runs_on > len(tabular) / 2 or all(piece.is_formula for piece in pieces):
        return False
    # Boxes of text side by side are drawn one after the other, and a table row by row.
    across = sum(order[id(a.pieces[-1])] < order[id(b.pieces[0])] for a, b in pairwise(tabular))
    return across >= len(tabular) / 4 or sum(is_number(piece.text) for piece in pieces) > len(pieces) / 3


def _table(run: list[_Row], rules: list[Box], joiner: LineJoiner) -> list[Line] | None:
    pieces = [piece for row in run for piece in row.pieces]
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    bottom, top = run[-1].baseline, run[0].baseline
    bars = [
        rule
        for rule in rules
        if is_level(rule) and bottom < rule.y < top and rule.right > left and rule.left < right
    ]
    dividers = [bar.y for bar in bars if bar.width > 0.8 * (right - left)]
    bands = [[*band] for _, band in groupby(run, key=lambda row: sum(y > row.baseline for y in dividers))]
    header_rows = _header_rows(run, bands)
    rows = cells_by_column(
        [_widened(row, bars) if at < header_rows - 1 else row.pieces for at, row in enumerate(run)],
        header_rows,
    )
    if rows is None:
        return None
    body, at = list[list[Cell]](), header_rows
    for band in bands:
        band = [row for row in band if row.baseline < run[header_rows - 1].baseline] if header_rows else band
        body += _whole_rows(_with_shared_label(rows[at : at + len(band)]), is_ruled=len(bands) > 3)
        at += len(band)
    return table_lines([*rows[:header_rows], *body], header_rows, joiner)


def _header_rows(run: list[_Row], bands: list[list[_Row]]) -> int:
    def numbers(rows: list[_Row]) -> int:
        return sum(is_number(piece.text) for row in rows for piece in row.pieces)

    first = run[0]
    if (
        len(bands) > 1
        and len(bands[0]) <= _MOST_HEADER_ROWS
        and numbers(bands[0][1:]) <= numbers(bands[1][:1]) / 2
    ):
        return len(bands[0])
    if len(run) > 2 and len(first.pieces) < len(run[1].pieces) and not numbers(run[:2]) and numbers(run[2:3]):
        return 2
    if not numbers([first]):
        return int(len(first.pieces) > 2 or numbers(run[1:]) > 0)
    is_years = all(re.fullmatch(r"\d{4}", piece.text) for piece in first.pieces[1:]) and len(first.pieces) > 2
    return int(is_years or first.pieces[0].left > run[1].pieces[0].right)


def _widened(row: _Row, bars: list[Box]) -> list[Line]:
    """A heading over several columns reaches as far as the rule under it."""
    widened = []
    for piece in row.pieces:
        under = (bar for bar in bars if 0 < row.baseline - bar.y < row.size and overlap(bar, piece) > 0)
        own = next((bar for bar in under if sum(overlap(bar, other) > 0 for other in row.pieces) == 1), None)
        is_partial = own is not None and len(row.pieces) > 1
        widened.append(replace(piece, left=own.left, right=own.right) if own and is_partial else piece)
    return widened


def _baseline(row: list[Cell]) -> float:
    return min(piece.baseline for cell in row for piece in cell)


def _with_shared_label(band: list[list[Cell]]) -> list[list[Cell]]:
    """A lone label halfway down a group of rows belongs to each of them."""
    labels = [row[0] for row in band if row[0]]
    others = [row for row in band if any(row[1:])]
    if len(labels) != 1 or len(others) < 2 or band[0][0]:
        return band
    label, middle = labels[0][0], (_baseline(others[0]) + _baseline(others[-1])) / 2
    has_numbers = all(any(is_number(piece.text) for cell in row for piece in cell) for row in others)
    return (
        [[labels[0], *row[1:]] for row in others]
        if has_numbers and abs(label.baseline - middle) < 0.6 * label.size
        else band
    )


def _whole_rows(band: list[list[Cell]], is_ruled: bool) -> list[list[Cell]]:
    """Joins the lines of cells whose text wraps."""
    steps = [_baseline(upper) - _baseline(lower) for upper, lower in pairwise(band)]
    rows = band[:1]
    for step, row in zip(steps, band[1:], strict=True):
        if _continues(
            rows[-1],
            row,
            step,
            is_ruled or step < 0.85 * max(median(steps), sorted(steps)[len(steps) * 3 // 4]),
        ):
            rows[-1] = [above + below for above, below in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows


def _continues(upper: list[Cell], lower: list[Cell], step: float, is_close: bool) -> bool:
    size = max(piece.size for cell in lower for piece in cell)
    pairs = [
        (above[-1].text, below[0].text) for above, below in zip(upper, lower, strict=True) if above and below
    ]
    if step > _WRAP_STEP * size or any(is_number(above) and is_number(below) for above, below in pairs):
        return False
    if step < 0.85 * size:  # a cell of one line, set halfway down a cell of two
        return True
    if len(pairs) < sum(map(bool, lower)):
        return False
    if (
        len(pairs) == 1
        and lower[-1]
        and not any(lower[:-1])
        and sum(one.text.count(" ") for one in upper[-1]) > 1
    ):
        return True  # the last column holds prose, whose lines may open with a name
    runs_on = all(below[0].islower() or below[0] == "(" for _, below in pairs)
    if is_close:
        return runs_on or not all(lower)
    return runs_on and not lower[0] and all(" " in above for above, _ in pairs)
