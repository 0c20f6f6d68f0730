"""Opens an OpenDocument file, and reads it as a text, as slides or as sheets."""

import posixpath
import zipfile
from typing import Any

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import on_slide, under_headings
from studybot.readers.left_out import HIDDEN_SHEET, HIDDEN_SLIDE
from studybot.readers.office.archive import attribute, opened, parsed
from studybot.readers.open_document.content import ContentReader
from studybot.readers.open_document.styles import Styles
from studybot.readers.sheets import sheet_blocks
from studybot.readers.speech.timed_text import as_transcript
from studybot.types import Block, Document


def read_open_document(data: bytes) -> Document:
    with opened(data, "OpenDocument file") as file, zipfile.ZipFile(file) as archive:
        names = set(archive.namelist())

        def member(name: str) -> Any:
            return parsed(archive.read(name)) if name in names else None

        manifest = member("META-INF/manifest.xml")
        if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
            raise UnreadableFileError("The file has a password.", "Save a copy without it.")
        content = parsed(archive.read("content.xml"))
        styles = Styles([root for root in (member("styles.xml"), content) if root is not None])
        reader = ContentReader(styles, lambda link: member(posixpath.normpath(f"{link}/content.xml")))
        blocks = under_headings(
            block for text in content.iterfind("{*}body/{*}text") for block in reader.blocks(text)
        )
        is_text = bool(blocks)
        blocks += _slides(content, styles, reader) + _sheets(content, styles, reader)
    first = blocks[0] if blocks and content.find("{*}body/{*}spreadsheet") is None else None
    title = first.text if first and first.kind == "heading" else None
    document = Document(blocks=blocks, title=title, warnings=reader.left_out.warnings())
    return as_transcript(document) if is_text else document


def _slides(content: Any, styles: Styles, reader: ContentReader) -> list[Block]:
    blocks = []
    for number, page in enumerate(content.iterfind("{*}body/*/{*}page"), 1):
        if styles.of(page).get("drawing-page:visibility") == "hidden":
            reader.left_out[HIDDEN_SLIDE] += 1
        else:
            notes = (block for notes in page.iterfind("{*}notes") for block in reader.blocks(notes))
            blocks += on_slide(number, reader.blocks(page), notes)
    return blocks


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
