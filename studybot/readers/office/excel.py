"""Excel workbooks (XLSX): each sheet's values as they are shown, with its charts and comments."""

import datetime
import re
import warnings
from collections.abc import Iterator
from typing import Any

from studybot.readers.highlights.clippings import comment_block
from studybot.readers.left_out import HIDDEN_SHEET, STRUCK_OUT, LeftOut
from studybot.readers.office.archive import attribute, opened
from studybot.readers.office.graphics import graphic_blocks
from studybot.readers.office.number_formats import shown_number, shown_time
from studybot.readers.office.package import Part, main_part
from studybot.readers.office.runs import RunReader
from studybot.readers.sheets import sheet_blocks
from studybot.readers.symbol_fonts import as_drawn
from studybot.readers.tables import Grid
from studybot.text.notation import Term, TermKind, running_text
from studybot.types import Block, Document, Location

_HEIGHTS: dict[str | None, TermKind] = {"superscript": "raised", "subscript": "lowered"}


def read_excel(data: bytes) -> Document:
    import openpyxl

    blocks: list[Block] = []
    left_out = LeftOut()
    with opened(data, "Excel workbook") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of features that saving would lose
        # Read-only mode holds one row at a time but knows only cells, so the rest comes from the XML.
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, rich_text=True, keep_links=False)
        main = main_part(file)
        for entry in main.xml().iterfind("{*}sheets/{*}sheet"):
            if entry.get("state", "visible") != "visible":
                left_out[HIDDEN_SHEET] += 1
                continue
            name, part = entry.get("name"), main.linked(attribute(entry, "id"))
            if part is None:
                left_out["missing sheet"] += 1
                continue
            grid = _grid(book[name], part.xml(), left_out) if book[name] in book.worksheets else Grid()
            blocks += sheet_blocks(name, grid, [*_floating(part, RunReader(left_out))])
    return Document(blocks=blocks, warnings=left_out.warnings())


def _grid(sheet: Any, xml: Any, left_out: LeftOut) -> Grid:
    from openpyxl.cell.rich_text import CellRichText
    from openpyxl.worksheet.cell_range import CellRange

    merged = (CellRange(merge.get("ref")) for merge in xml.iter("{*}mergeCell"))
    spans = {(one.min_row, one.min_col): (one.size["rows"], one.size["columns"]) for one in merged}
    # A program that writes a workbook without Excel leaves its formulas without results.
    results = ((cell.get("t"), cell.findtext("{*}v")) for cell in xml.iterfind(".//{*}c[{*}f]"))
    left_out["uncalculated formula"] += sum(kind != "str" and not result for kind, result in results)
    # In this mode the library flattens formatted text that is stored in its own cell.
    formatted = {one.getparent().get("r"): one for one in xml.iterfind(".//{*}is[{*}r]")}
    grid = Grid()
    sheet.reset_dimensions()  # the stated size is often wrong
    for cells in sheet.iter_rows():
        for cell in (cell for cell in cells if cell.value is not None):
            own = formatted.get(cell.coordinate)
            value = cell.value if own is None else CellRichText.from_tree(own)
            span = spans.get((cell.row, cell.column), (1, 1))
            grid.put(cell.row, cell.column, _cell_text(value, cell, left_out), *span)
    return grid


def _cell_text(value: Any, cell: Any, left_out: LeftOut) -> str:
    if isinstance(value, bool):
        value = str(value).upper()
    elif isinstance(value, int | float):
        value = shown_number(value, cell.number_format)
    elif isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        value = shown_time(value)
    terms = []
    for run in value if isinstance(value, list) else [value]:
        is_plain = isinstance(run, str)
        text, font = (run, cell.font) if is_plain else (run.text, run.font)
        face = (font.name if is_plain else font.rFont) or ""
        left_out[STRUCK_OUT] += bool(font.strike)
        if not font.strike:
            terms.append(
                Term(as_drawn(_unescaped(text), face, face, left_out), _HEIGHTS.get(font.vertAlign, "plain"))
            )
    return running_text(terms)


def _unescaped(text: str) -> str:
    """Excel stores a control character by its number, as in _x000D_, and the library leaves it so."""
    return re.sub(r"_x00([01][0-9A-Fa-f])_", lambda found: chr(int(found[1], 16)), text)


def _floating(part: Part, runs: RunReader) -> Iterator[Block]:
    for drawing in part.related("drawing"):
        xml = drawing.xml()
        for box in xml.iter("{*}txBody"):
            if next(box.iterancestors("{*}Fallback"), None) is None:
                yield Block(text=runs.all_text(box))
        yield from graphic_blocks(xml, drawing, runs)
    for comments in part.related_xml("comments"):
        for comment in comments.iter("{*}comment"):
            text = "".join(piece.text or "" for piece in comment.iter("{*}t"))
            row = "".join(filter(str.isdecimal, comment.get("ref", "")))
            yield comment_block(_unescaped(text), Location(line=int(row) if row else None))
