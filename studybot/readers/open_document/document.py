"""Opens an OpenDocument file, and reads it as a text, as slides or as sheets."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import on_slide, under_headings
from studybot.readers.box_order import Box, in_reading_order
from studybot.readers.left_out import HIDDEN_SHEET, HIDDEN_SLIDE
from studybot.readers.office.archive import attribute, local_name, opened, parsed
from studybot.readers.open_document.content import ContentReader
from studybot.readers.open_document.styles import Styles
from studybot.readers.page_margins import PAGE_NUMBER, with_margins
from studybot.readers.sheets import sheet_blocks
from studybot.readers.speech.timed_text import as_transcript
from studybot.types import Block, Document

_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72}
_LENGTH = re.compile(r"(-?\d{1,6}(?:\.\d+)?)(mm|cm|in|pt)")


def read_open_document(data: bytes) -> Document:
    with opened(data, "OpenDocument file") as file, zipfile.ZipFile(file) as archive:
        names = set(archive.namelist())

        def member(name: str) -> Any:
            return parsed(archive.read(name)) if name in names else None

        manifest = member("META-INF/manifest.xml")
        if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
            raise UnreadableFileError("The file has a password.", "Save a copy without it.")
        content = parsed(archive.read("content.xml"))
        definitions = member("styles.xml")
        styles = Styles([root for root in (definitions, content) if root is not None])
        reader = ContentReader(styles, lambda link: member(posixpath.normpath(f"{link}/content.xml")))
        blocks = under_headings(
            block for text in content.iterfind("{*}body/{*}text") for block in reader.blocks(text)
        )
        is_text = bool(blocks)
        margins = [[*_margins(definitions, kind, reader)] for kind in ("header", "footer") if is_text]
        blocks += _slides(content, styles, reader) + _sheets(content, styles, reader)
    first = blocks[0] if blocks and content.find("{*}body/{*}spreadsheet") is None else None
    title = first.text if first and first.kind == "heading" else None
    document = Document(blocks=blocks, title=title, warnings=reader.left_out.warnings())
    return with_margins(as_transcript(document), *margins) if is_text else document


def _slides(content: Any, styles: Styles, reader: ContentReader) -> list[Block]:
    blocks = []
    for number, page in enumerate(content.iterfind("{*}body/*/{*}page"), 1):
        if styles.of(page).get("drawing-page:visibility") == "hidden":
            reader.left_out[HIDDEN_SLIDE] += 1
        else:
            notes = (block for notes in page.iterfind("{*}notes") for block in reader.blocks(notes))
            blocks += on_slide(number, in_reading_order([*_boxes(page, reader)]), notes)
    return blocks


def _boxes(group: Any, reader: ContentReader) -> Iterator[Box]:
    for shape in group:
        if local_name(shape) == "g":
            yield from _boxes(shape, reader)
        else:
            left, top, width, height = (_millimetres(shape, name) for name in ("x", "y", "width", "height"))
            yield Box(left, top, width, height, [*reader.blocks([shape])])


def _millimetres(shape: Any, name: str) -> float:
    length = _LENGTH.fullmatch(attribute(shape, name) or "")
    return float(length[1]) * _MILLIMETRES[length[2]] if length else 0


def _margins(definitions: Any, kind: str, reader: ContentReader) -> Iterator[Block]:
    """Of the kind "header" or "footer"."""
    for margin in () if definitions is None else definitions.iterfind("{*}master-styles/{*}master-page/*"):
        if local_name(margin).startswith(kind) and attribute(margin, "display") != "false":
            for number in margin.iter("{*}page-number", "{*}page-count"):
                number.text = PAGE_NUMBER
            yield from reader.blocks(margin)


def _sheets(content: Any, styles: Styles, reader: ContentReader) -> list[Block]:
    blocks = []
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        if styles.of(table).get("table:display") == "false":
            reader.left_out[HIDDEN_SHEET] += 1
        else:
            grid, attached = reader.grid(table)
            attached += (block for shapes in table.iterfind("{*}shapes") for block in reader.blocks(shapes))
            blocks += sheet_blocks(attribute(table, "name") or "", grid, attached)
    return blocks
