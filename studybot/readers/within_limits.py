"""Hands each file to the worker process, which has limits of time and memory."""

from collections.abc import Mapping

from studybot.readers.archives.reading import ArchiveReader
from studybot.readers.pdf.document import is_pdf, read_pdf
from studybot.readers.scans import is_picture, read_picture
from studybot.readers.worker import in_worker
from studybot.types import Document

_SECONDS_A_MEGABYTE, _MOST_SECONDS = (
    20,
    600,
)  # a workbook is the slowest, since it unpacks to ten times its size


def read_within_limits(data: bytes, name: str, included: Mapping[str, bytes]) -> Document:
    return _read_file(data, name, included) or ArchiveReader(_read_file).read(data)


def _read_file(data: bytes, name: str, included: Mapping[str, bytes] | None = None) -> Document | None:
    """None for an archive."""
    if is_pdf(data) and not data.startswith(b"PK\x03\x04"):  # a ZIP may store a PDF as it is
        return read_pdf(data)
    if is_picture(data):
        return read_picture(data)
    size = len(data) + sum(map(len, (included or {}).values()))
    seconds = min(_SECONDS_A_MEGABYTE * size / 1e6, _MOST_SECONDS)
    return in_worker("studybot.readers.by_content:load", data, name, included or {}, seconds)
