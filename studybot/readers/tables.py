"""Rows of cells as blocks, for every format that has tables."""

from collections.abc import Iterable

from studybot.text.cleaning import one_line
from studybot.types import Block, Location


def table_blocks(rows: Iterable[tuple[list[str], Location]], has_header: bool = True) -> list[Block]:
    """Empty cells keep their places, so that each value stays under its column."""
    filled = [(cells, location) for cells, location in rows if any(cell.strip() for cell in cells)]
    if all(len(cells) == 1 for cells, _ in filled):  # a box round some text
        return [Block(text=cells[0], location=location) for cells, location in filled]
    return [
        Block(
            text=" | ".join(map(one_line, cells)),
            location=location,
            kind="columns" if has_header and number == 0 and len(filled) > 1 else "row",
        )
        for number, (cells, location) in enumerate(filled)
    ]
