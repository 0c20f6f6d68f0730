"""Finds a table's columns from where its pieces of text stand, so that an empty cell keeps its place."""

from dataclasses import dataclass

from studybot.readers.pdf.cells import Cell
from studybot.readers.pdf.geometry import overlap
from studybot.readers.pdf.pages import Line


@dataclass
class _Column:
    left: float
    right: float


def cells_by_column(rows: list[list[Line]], header_rows: int) -> list[list[Cell]] | None:
    """A piece that reaches over several columns is in each. None if the pieces don't line up."""
    columns = _columns(rows)
    table = [[[piece for piece in row if overlap(piece, column) > 0] for column in columns] for row in rows]
    if header_rows == 1:
        _join_headings_to_their_values(table)
    _spread_centred_cells(table)
    width, count = len(table[0]), sum(map(len, rows))
    crowded = sum(len(cell) > 1 for row in table for cell in row)
    filled = sum(bool(cell) for row in table for cell in row)
    is_aligned = 2 <= width <= 1.5 * max(map(len, rows)) and crowded <= count / 10 and filled <= 1.3 * count
    is_chart = not header_rows and filled < width * len(table) / 2  # the numbers along its axes
    return table if is_aligned and not is_chart and all(map(any, table)) else None


def _columns(rows: list[list[Line]]) -> list[_Column]:
    """The fullest rows go first, since they have the fewest merged cells."""
    columns: list[_Column] = []
    for piece in (piece for row in sorted(rows, key=len, reverse=True) for piece in row):
        met = [column for column in columns if overlap(piece, column) > 0]
        if not met:
            columns.append(_Column(piece.left, piece.right))
        elif len(met) == 1:
            met[0].left, met[0].right = min(met[0].left, piece.left), max(met[0].right, piece.right)
    return sorted(columns, key=lambda column: column.left)


def _join_headings_to_their_values(table: list[list[Cell]]) -> None:
    """A heading set to the left need not overlap numbers set to the right."""
    header, at = table[0], 0
    while at < len(header):
        if header[at] and not any(row[at] for row in table[1:]):
            beside = [other for other in (at + 1, at - 1) if 0 < other < len(header) and not header[other]]
            if beside:
                header[beside[0]] = header[at]
                for row in table:
                    del row[at]
                continue
        at += 1


def _spread_centred_cells(table: list[list[Cell]]) -> None:
    """Text centred on two columns may stand in the gap between them."""
    for at in reversed(range(1, len(table[0]) - 1)):
        holders = [row for row in table if row[at]]
        if at + 1 < len(table[0]) and not any(row[at - 1] or row[at + 1] for row in holders):
            for row in holders:
                row[at - 1] = row[at + 1] = row[at]
            for row in table:
                del row[at]
