"""A spreadsheet's sheet as tables under its name. A row's number is given as its line."""

import re
from collections.abc import Iterator

from studybot.readers.tables import Grid
from studybot.types import Block, Location

_FIGURE = re.compile(r"[-−$€£(]{0,2}\d")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


def sheet_blocks(name: str, grid: Grid, beside: list[Block]) -> list[Block]:
    """`beside` is what floats over the cells, such as charts and comments."""
    texts, blocks = grid.own_texts(), []
    for rows in separate_tables(texts):
        titles = next((at for at, row in enumerate(rows) if len(texts[row]) > 1), len(rows))
        blocks += [Block(text=texts[row][0], location=Location(line=row)) for row in rows[:titles]]
        blocks += grid.blocks(lambda row: Location(line=row), rows=rows[titles:])
    blocks += beside
    return [block.under(name) for block in (Block(text=name, kind="heading"), *blocks)] if blocks else []


def _figures_in(cells: list[str]) -> int:
    """0 for none, 1 for years alone, which may also head columns, and 2 for others."""
    return max((1 if _YEAR.fullmatch(cell) else 2 for cell in cells if _FIGURE.match(cell)), default=0)


def separate_tables(texts: dict[int, list[str]]) -> Iterator[list[int]]:
    """Takes each row's filled cells. Blank rows also space out one table, so a new header must follow."""
    wide = [row for row, cells in texts.items() if len(cells) > 1]
    neighbours = {
        row: (texts[above], texts[below]) for above, row, below in zip(wide, wide[1:], wide[2:], strict=False)
    }
    rows: list[int] = []
    gap, widest, is_close_set = None, 0, False  # gap: how many rows came before the blank ones
    for row, cells in texts.items():
        if rows and gap is None and row > rows[-1] + 1:
            gap = len(rows)
        if len(cells) > 1:
            # Some programs write a blank row after every row.
            is_close_set |= bool(widest) and gap is None
            if gap and is_close_set and row in neighbours and _is_header(cells, *neighbours[row], widest):
                yield rows[:gap]
                rows, widest, is_close_set = rows[gap:], 0, False
            gap, widest = None, max(widest, len(cells))
        rows.append(row)
    yield rows


def _is_header(cells: list[str], above: list[str], below: list[str], widest: int) -> bool:
    figures = _figures_in(cells)
    heads_figures = figures < _figures_in(below) and len(cells) >= len(below)
    return heads_figures or figures < _figures_in(above) or (not figures and len(cells) > widest)
