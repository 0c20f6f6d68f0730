"""Hands each file to the worker process, which has limits of time and memory."""

from collections.abc import Mapping

from studybot.readers.pdf.document import is_pdf, read_pdf
from studybot.readers.pdf.worker import in_worker
from studybot.readers.scans import is_picture, read_picture
from studybot.types import Document

_SECONDS_A_MEGABYTE, _MOST_SECONDS = (
    20,
    600,
)  # a workbook is the slowest, since it unpacks to ten times its size


def read_within_limits(data: bytes, name: str, included: Mapping[str, bytes]) -> Document:
    if is_pdf(data):
        return read_pdf(data)
    if is_picture(data):
        return read_picture(data)
    size = len(data) + sum(map(len, included.values()))
    seconds = min(_SECONDS_A_MEGABYTE * size / 1e6, _MOST_SECONDS)
    return in_worker("studybot.readers.by_content:load", data, name, included, seconds)
