"""Turns a course file into blocks of text, each with its place in the file."""

import stat
from pathlib import Path

from studybot.errors import UnreadableFileError
from studybot.readers.captions import is_captions, read_captions
from studybot.readers.json_files import read_if_json
from studybot.readers.markdown import is_markdown, read_markdown
from studybot.readers.pdf import is_pdf, read_pdf
from studybot.readers.plain import read_plain
from studybot.readers.text import clean_document, clean_text, decode
from studybot.readers.unsupported import refuse_unsupported_bytes, refuse_unsupported_text
from studybot.readers.word_transcript import is_word_transcript, read_word_transcript
from studybot.types import Document

__all__ = ["READER_VERSION", "load_bytes", "read_bytes"]

# Raise this when the same bytes start to give other blocks, so that indexed files are read again.
READER_VERSION = 1
MAX_MEGABYTES = 200


def load_bytes(path: Path) -> bytes:
    try:
        # Checked before opening, because opening a FIFO waits for a writer.
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise UnreadableFileError("This is a folder, not a file.", "Name a file inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFileError(
                "This is a pipe, socket or device, not a regular file.", "Save its content as a file."
            )
        if status.st_size > MAX_MEGABYTES * 1_000_000:
            raise UnreadableFileError(
                f"The file is larger than the limit of {MAX_MEGABYTES} MB.", "Split it into smaller files."
            )
        return path.read_bytes()
    except FileNotFoundError as error:
        raise UnreadableFileError(
            "The file does not exist.", "Check the path, and the target if it is a link."
        ) from error
    except PermissionError as error:
        raise UnreadableFileError(
            "Permission to read the file was denied.", "Give your account read access to it."
        ) from error
    except OSError as error:
        raise UnreadableFileError(
            f"The file can't be opened: {error.strerror}.", "Check the path and the drive it is on."
        ) from error


def read_bytes(data: bytes, name: str) -> Document:
    """The content chooses the reader; `name` only settles Markdown against plain text."""
    document = clean_document(_read(data, name))
    if not document.blocks:
        raise UnreadableFileError(
            "The file is empty or holds no text.", "Add text to it, or take it out of the course folder."
        )
    return document


def _read(data: bytes, name: str) -> Document:
    if is_pdf(data):
        return read_pdf(data)
    refuse_unsupported_bytes(data)
    decoded = decode(data)
    refuse_unsupported_text(decoded)
    text = clean_text(decoded)
    if is_captions(text):
        return read_captions(text)
    if (document := read_if_json(text)) is not None:
        return document
    if is_word_transcript(text):
        return read_word_transcript(text)
    return read_markdown(text) if is_markdown(text, name) else read_plain(text)
