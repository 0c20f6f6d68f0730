"""Rows of cells as blocks, for every format that has tables."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from studybot.readers.blocks import MAX_CHARACTERS, too_much_text
from studybot.text.spans import tidy
from studybot.types import Block, Location

_MOST_ROWS_SPANNED, _MOST_COLUMNS_SPANNED = 5000, 200
_SEPARATOR = " | "


def table_blocks(rows: Iterable[tuple[list[str], Location]], has_header: bool = True) -> list[Block]:
    """Empty cells keep their places, so that each value stays under its column."""
    filled = [(cells, location) for cells, location in rows if any(cell.strip() for cell in cells)]
    if all(len(cells) == 1 for cells, _ in filled):  # a box round some text
        return [Block(text=cells[0], location=location) for cells, location in filled]
    return [
        Block(
            text=_SEPARATOR.join(tidy(cell).replace(_SEPARATOR, "|") for cell in cells),
            location=location,
            kind="columns" if has_header and number == 0 and len(filled) > 1 else "row",
        )
        for number, (cells, location) in enumerate(filled)
    ]


@dataclass(frozen=True, eq=False)
class _Cell:
    """A merged cell is the same object in each place that it covers."""

    text: str
    column: int


class Grid:
    """A table whose cells may be merged. Such a cell's text is read in each of its rows and columns."""

    def __init__(self) -> None:
        self._places: dict[int, dict[int, _Cell]] = defaultdict(dict)
        self._own_texts: dict[int, list[_Cell]] = defaultdict(list)  # the cells that start in each row
        self._characters = 0

    def put(self, row: int, column: int, text: str, rows: int = 1, columns: int = 1) -> None:
        """An empty cell never replaces what covers its place."""
        cell = _Cell(text.strip(), column)
        rows, columns = min(max(rows, 1), _MOST_ROWS_SPANNED), min(max(columns, 1), _MOST_COLUMNS_SPANNED)
        self._spend(rows * columns * (len(cell.text) + len(_SEPARATOR)))
        for down, across in itertools.product(range(row, row + rows), range(column, column + columns)):
            if cell.text or across not in self._places[down]:
                self._places[down][across] = cell
        if cell.text:
            self._own_texts[row].append(cell)

    def repeat(self, rows: range, columns: range, text: str, spans: tuple[int, int]) -> None:
        """Refuses too many copies before any is made."""
        if len(rows) * len(columns) * (len(text) + len(_SEPARATOR)) > MAX_CHARACTERS:
            raise too_much_text()
        for row, column in itertools.product(rows, columns):
            self.put(row, column, text, *spans)

    def merge_up(self, row: int, column: int, columns: int = 1) -> None:
        for across in range(column, column + min(columns, _MOST_COLUMNS_SPANNED)):
            if cell := self._places[row - 1].get(across):
                self._spend(len(cell.text) + len(_SEPARATOR))
                self._places[row][across] = cell

    def first_free(self, row: int, column: int) -> int:
        return next(at for at in itertools.count(column) if at not in self._places[row])

    def own_texts(self) -> dict[int, list[str]]:
        """Of each row that has any, in order."""
        return {row: [cell.text for cell in self._own_texts[row]] for row in sorted(self._own_texts)}

    def blocks(
        self,
        place: Callable[[int], Location] = lambda _: Location(),
        has_header: bool = True,
        rows: list[int] | None = None,
    ) -> list[Block]:
        rows = sorted(self._own_texts) if rows is None else rows
        columns = sorted({cell.column for row in rows for cell in self._own_texts[row]})
        if len(rows) * len(columns) > MAX_CHARACTERS / len(_SEPARATOR):
            raise too_much_text()
        lines = [[self._places[row].get(at) or _Cell("", at) for at in columns] for row in rows]
        titles = len([*itertools.takewhile(_is_one_cell, lines)])
        above = [Block(text=lines[at][0].text, location=place(rows[at])) for at in range(titles)]
        lines, rows = lines[titles:], rows[titles:]
        texts = [[cells[0].text] if _is_one_cell(cells) else [cell.text for cell in cells] for cells in lines]
        if has_header and (depth := _header_depth(lines)) > 1:
            stacks = zip(*lines[:depth], strict=True)
            texts[:depth] = [[" ".join(cell.text for cell in dict.fromkeys(stack)) for stack in stacks]]
            rows[1:depth] = []
        return above + table_blocks(zip(texts, map(place, rows), strict=True), has_header)

    def _spend(self, characters: int) -> None:
        self._characters += characters
        if self._characters > MAX_CHARACTERS:
            raise too_much_text()


def _is_one_cell(cells: list[_Cell]) -> bool:
    return all(cell is cells[0] for cell in cells)


def _header_depth(lines: list[list[_Cell]]) -> int:
    depth = 1
    while depth < len(lines) - 1 and _divides(lines[depth - 1], lines[depth]):
        depth += 1
    return depth


def _divides(upper: list[_Cell], lower: list[_Cell]) -> bool:
    """Whether the lower row only names the parts of the upper row's wide cells."""
    wide = {cell for cell, beside in itertools.pairwise(upper) if cell is beside and cell.text}
    pairs = zip(upper, lower, strict=True)
    return bool(wide) and all(
        above in wide or below is above or not (above.text and below.text) for above, below in pairs
    )
