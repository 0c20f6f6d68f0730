"""Chooses the reader of a ZIP archive by its members."""

import io
import zipfile

from studybot.readers.markup.epub import read_epub
from studybot.readers.office.excel import read_excel
from studybot.readers.office.slides import read_slides
from studybot.readers.office.word import read_word
from studybot.readers.open_document.document import read_open_document
from studybot.types import Document

_READERS = {
    "word/document": read_word,
    "ppt/presentation.xml": read_slides,
    "xl/workbook.xml": read_excel,
    "META-INF/container.xml": read_epub,
    "content.xml": read_open_document,
}


def read_if_zipped(data: bytes) -> Document | None:
    if not data.startswith(b"PK\x03\x04"):
        return None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, ValueError):  # a truncated file's own reader says what is damaged
        names = [member for member in _READERS if member.encode() in data]
    for member, read in _READERS.items():
        if any(name.startswith(member) for name in names):
            return read(data)
    return None
