"""What the two kinds of table share: those with a grid, and those whose columns are only lined up."""

import re
from collections.abc import Iterable

from studybot.readers.pdf.pages import Line
from studybot.readers.typeset import LineJoiner

Cell = list[Line]  # its pieces of text, from the top down
_NUMBER = re.compile(r"[<>≤≥≈~±+−–$€£(-]? ?\.?\d\S*(?: \S{1,7}){0,2}")


def is_number(text: str) -> bool:
    """With its unit, if it has one."""
    return _NUMBER.fullmatch(text) is not None


def by_height(lines: Iterable[Line]) -> list[list[Line]]:
    """Those that stand side by side, from the top down."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if not rows or rows[-1][0].baseline - line.baseline > 0.3 * line.size:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]


def table_lines(rows: list[list[Cell]], header_rows: int, joiner: LineJoiner) -> list[Line]:
    """A line for each row. A header of several rows becomes one."""
    if header_rows > 1:
        columns = zip(*rows[:header_rows], strict=True)
        header = [[*{id(piece): piece for cell in column for piece in cell}.values()] for column in columns]
        rows = [header, *rows[header_rows:]]
    everything = [piece for row in rows for cell in row for piece in cell]
    left, right = min(piece.left for piece in everything), max(piece.right for piece in everything)
    lines = []
    for number, row in enumerate(rows):
        pieces = [piece for cell in row for piece in cell]
        cells = [joiner.join([piece.text for piece in cell]).replace(" | ", "|") for cell in row]
        lines.append(
            Line(
                text=" | ".join(cells),
                left=left,
                right=right,
                baseline=max(piece.baseline for piece in pieces),
                size=pieces[0].size,
                highlighted=[True] if any(piece.highlighted for piece in pieces) else [],
                cells=cells,
                is_header=number == 0 and header_rows > 0,
            )
        )
    return lines


def in_place_of(lines: list[Line], taken: Iterable[Line], table: list[Line]) -> list[Line]:
    """`taken` holds whole lines, or pieces of them. The table stands where the first of them did."""
    gone, kept = {id(line) for line in taken}, list[Line]()
    for line in lines:
        left_over = [] if id(line) in gone else [piece for piece in line.pieces if id(piece) not in gone]
        if len(left_over) == len(line.pieces):
            kept.append(line)
        else:
            kept, table = kept + table + left_over, []
    return kept
