"""CSV and its kin: a table, or the highlights that Readwise exports and imports."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import MAX_CHARACTERS, unfenced
from studybot.readers.highlights.clippings import Clipping, clippings_document
from studybot.readers.sheets import separate_tables
from studybot.readers.tables import table_blocks
from studybot.text.links import web_url
from studybot.text.words import squash
from studybot.types import Block, Document, Location

_SUFFIXES = (".csv", ".tsv")
_SEPARATORS = "\t;,|"
_SEPARATOR_HINT = re.compile(r'\A"?sep=.{1,2}(?=\n)', re.IGNORECASE)  # Excel's
_MARKDOWN_HEADING = re.compile("#{1,6} ")
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 60, 100_000

_Row = tuple[int, list[str]]  # the line that it starts on, and its cells


def read_if_csv(text: str, name: str) -> Document | None:
    text = _SEPARATOR_HINT.sub("", unfenced(text))
    separator = _separator(text)
    sample = _sample(text, separator)
    is_named = PurePath(name).suffix.lower() in _SUFFIXES
    if not _regularity(sample)[0] or not (
        is_named or _is_readwise(sample) or _is_plainly_csv(sample, separator)
    ):
        return None
    rows = _all_rows(text, separator)
    if _is_readwise(sample):
        rows, header = [row for row in rows if any(row[1])], _header_at(sample)
        return _readwise(rows[header][1], rows[header + 1 :])
    blocks: list[Block] = []
    filled = {at: [*filter(None, cells)] for at, (_, cells) in enumerate(rows) if any(cells)}
    for numbers in separate_tables(filled):
        own = [rows[at] for at in numbers]
        header = _header_at([cells for _, cells in own[:_SAMPLE_ROWS]])
        blocks += [Block(text=" ".join(cells), location=Location(line=line)) for line, cells in own[:header]]
        blocks += table_blocks(
            (cells, Location(line=line)) for line, cells in _without_empty_columns(own[header:])
        )
    return Document(blocks=blocks, title=blocks[0].text if blocks[0].kind == "prose" else None)


def table_cells(text: str) -> list[list[str]]:
    text = _SEPARATOR_HINT.sub("", text)
    return [cells for _, cells in _all_rows(text, _separator(text)) if any(cells)]


def _separator(text: str) -> str:
    return max(_SEPARATORS, key=lambda separator: _regularity(_sample(text, separator)))


def _all_rows(text: str, separator: str) -> list[_Row]:
    # An open quotation mark takes in all that follows it, the blank line that is added here too.
    *rows, (line, last) = _rows(f"{text}\n\n", separator)
    if last:
        raise UnreadableFileError(
            f"The table is damaged: a quotation mark in the row at line {line} is never closed.",
            "Close it or take it out, or open the table in a spreadsheet and save it again.",
        )
    return rows


def _rows(text: str, separator: str) -> Iterator[_Row]:
    csv.field_size_limit(MAX_CHARACTERS)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


def _sample(text: str, separator: str) -> list[list[str]]:
    filled = (cells for _, cells in _rows(text[:_SAMPLE_CHARACTERS], separator) if any(cells))
    return [*itertools.islice(filled, _SAMPLE_ROWS)]


def _regularity(sample: list[list[str]]) -> tuple[float, int]:
    """The share of rows that have the usual number of cells, and that number."""
    widths = Counter(len(cells) for cells in sample if len(cells) > 1)
    return max(((count / len(sample), width) for width, count in widths.items()), default=(0.0, 1))


def _header_at(sample: list[list[str]]) -> int:
    """A title above the header fills one cell, or has fewer cells than the rows do."""
    width = _regularity(sample)[1]
    fitting = (at for at, cells in enumerate(sample) if len(cells) >= width and sum(map(bool, cells)) > 1)
    named = (at for at, cells in enumerate(sample) if _names_highlights(cells))
    return next(itertools.chain(named, fitting), 0)


def _is_plainly_csv(sample: list[list[str]], separator: str) -> bool:
    """For a file with another name, which may as well be notes with a comma in each line."""
    if _MARKDOWN_HEADING.match(sample[0][0]):
        return False
    rows = sample[_header_at(sample) :]
    share, width = _regularity(rows)
    has_labels = all(0 < len(cell.split()) <= 4 and not cell.endswith(".") for cell in rows[0])
    return (
        separator != "|" and has_labels and share == 1 and width >= 3 and len(rows) > max(2, len(sample) / 2)
    )


def _without_empty_columns(rows: list[_Row]) -> list[_Row]:
    used = {at for _, cells in rows for at, cell in enumerate(cells) if cell}
    return [(line, [cell for at, cell in enumerate(cells) if at in used]) for line, cells in rows]


def _is_readwise(sample: list[list[str]]) -> bool:
    return any(map(_names_highlights, sample))


def _names_highlights(cells: list[str]) -> bool:
    names = set(map(squash, cells))
    return "highlight" in names and bool(names & {"title", "booktitle", "note"})


def _readwise(header: list[str], rows: list[_Row]) -> Document:
    clippings, names = [], [*map(squash, header)]
    for line, cells in rows:
        row = dict(zip(names, cells, strict=False))
        stated = re.fullmatch(r"(\d{1,6})(?:[.,]0+)?", row.get("location", ""))
        page = int(stated[1]) if stated and row.get("locationtype", "").lower() == "page" else None
        clippings.append(
            Clipping(
                work=row.get("booktitle") or row.get("title"),
                text=row.get("highlight", ""),
                comment=row.get("note", ""),
                page=page or None,
                line=None if page else line,
                url=web_url(row.get("url", "")),
            )
        )
    return clippings_document(clippings)
