"""A spreadsheet's sheet as tables under its name. A row's number is given as its line."""

import re
from collections.abc import Iterator

from studybot.readers.tables import Grid
from studybot.types import Block, Location

_FIGURE = re.compile(r"[-−$€£(]{0,2}\d")


def sheet_blocks(name: str, grid: Grid, beside: list[Block]) -> list[Block]:
    """`beside` is what floats over the cells, such as charts and comments."""
    texts, blocks = grid.own_texts(), []
    for rows in _tables(texts):
        titles = next((at for at, row in enumerate(rows) if len(texts[row]) > 1), len(rows))
        blocks += [Block(text=texts[row][0], location=Location(line=row)) for row in rows[:titles]]
        blocks += grid.blocks(lambda row: Location(line=row), rows=rows[titles:])
    blocks += beside
    return [block.under(name) for block in (Block(text=name, kind="heading"), *blocks)] if blocks else []


def _has_figures(cells: list[str]) -> bool:
    return any(map(_FIGURE.match, cells))


def _tables(texts: dict[int, list[str]]) -> Iterator[list[int]]:
    """Blank rows also space out one table, so they end it only where a new header follows."""
    rows: list[int] = []
    gap, widest, had_figures = None, 0, False  # gap: how many rows came before the blank ones
    for row, cells in texts.items():
        if rows and gap is None and row > rows[-1] + 1:
            gap = len(rows)
        if len(cells) > 1:
            has_figures = _has_figures(cells)
            if gap and widest and not has_figures and (had_figures or len(cells) > widest):
                yield rows[:gap]
                rows, widest = rows[gap:], 0
            gap, widest, had_figures = None, max(widest, len(cells)), has_figures
        rows.append(row)
    yield rows
