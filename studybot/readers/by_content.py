"""Chooses the reader of a document or a text by its content."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from studybot.readers import NOTES_FOLDER
from studybot.readers.archives.site_pages import read_if_site_page
from studybot.readers.archives.unpacking import is_archive
from studybot.readers.blocks import MAX_CHARACTERS, too_much_text
from studybot.readers.csv_files import read_if_csv
from studybot.readers.drawings.obsidian import is_obsidian_drawing, read_obsidian_drawing
from studybot.readers.highlights.kindle import is_kindle, read_kindle
from studybot.readers.json_files import read_if_json
from studybot.readers.latex.document import is_latex, read_latex
from studybot.readers.markup.markdown import is_markdown, read_markdown
from studybot.readers.markup.org import is_org, read_org
from studybot.readers.markup.saved_page import is_saved_page, read_saved_page
from studybot.readers.markup.typst import read_typst
from studybot.readers.markup.web_page import is_web_page, read_web_page
from studybot.readers.plain import read_plain
from studybot.readers.source_code import is_source_code, read_as_written
from studybot.readers.speech.captions import is_captions, read_captions
from studybot.readers.speech.timed_text import read_if_timed
from studybot.readers.speech.word_transcript import is_word_transcript, read_word_transcript
from studybot.readers.unsupported import refuse_unsupported_bytes, refuse_unsupported_text
from studybot.readers.worker import GoingOn
from studybot.readers.zipped import read_if_zipped
from studybot.text.cleaning import as_a_terminal_showed, clean_text
from studybot.text.decoding import decode_with_guess
from studybot.types import Document

_PASTED_FILE = re.compile(r";base64,[A-Za-z0-9+/=]{200,}+")


def load(
    going_on: GoingOn, data: bytes, name: str, included: Mapping[str, bytes], seconds: float
) -> Document | None:
    """Runs in the worker process. None is for an archive, each of whose files has its own turn."""
    going_on(0, seconds)
    if is_archive(data, name):
        return read_if_zipped(data)
    return read_by_content(data, name, included)


def read_by_content(data: bytes, name: str, included: Mapping[str, bytes] | None = None) -> Document:
    if document := read_if_zipped(data):
        return document
    refuse_unsupported_bytes(data)
    if is_saved_page(data):
        return read_saved_page(data)
    session = as_a_terminal_showed(data)
    decoded, guess = decode_with_guess(data if session is None else session)
    refuse_unsupported_text(decoded)
    decoded = _PASTED_FILE.sub(";base64,…", decoded)
    # These may be large for their pictures alone.
    may_hold_pictures = decoded.lstrip()[:1] in ("{", "<") or is_obsidian_drawing(decoded[:5000])
    if len(decoded) > MAX_CHARACTERS and not may_hold_pictures:
        raise too_much_text()
    document = _read_text(clean_text(decoded), name, included or {}, session is not None)
    if guess is None:
        return document
    warning = f"The file is not UTF-8 and was read as {guess}. If its letters look wrong, save it as UTF-8."
    return document.model_copy(update={"warnings": [*document.warnings, warning]})


def _read_text(text: str, name: str, included: Mapping[str, bytes], is_session: bool) -> Document:
    if PurePath(name).match(f"{NOTES_FOLDER}/*.md"):
        return read_markdown(text)
    if document := read_if_site_page(text):
        return document
    if is_captions(text):
        return read_captions(text)
    if is_source_code(text, name) and not is_web_page(text, name):
        return read_as_written(text, "code")
    suffix = PurePath(name).suffix.lower()
    if suffix in (".rst", ".rest"):
        from studybot.readers.markup.restructured import read_restructured  # docutils is slow to import

        return read_restructured(text)
    if suffix == ".typ":
        return read_typst(text)
    if is_org(text, name):
        return read_org(text)
    if is_session and suffix in ("", ".txt", ".log", ".out", ".ansi"):
        return read_as_written(text, "lines")
    if is_web_page(text, name):
        return read_web_page(text)
    if is_obsidian_drawing(text):
        return read_obsidian_drawing(text)
    if document := read_if_json(text):
        return document
    if is_kindle(text):
        return read_kindle(text)
    if is_latex(text, name):
        return read_latex(text, included)
    if document := read_if_csv(text, name) or read_if_timed(text):
        return document
    if is_word_transcript(text):
        return read_word_transcript(text)
    return read_markdown(text) if is_markdown(text, name) else read_plain(text)
