"""Chooses a file's reader by its content."""

from studybot.readers.blocks import MAX_CHARACTERS, too_much_text
from studybot.readers.csv_files import read_if_csv
from studybot.readers.drawings.obsidian import is_obsidian_drawing, read_obsidian_drawing
from studybot.readers.highlights.kindle import is_kindle, read_kindle
from studybot.readers.json_files import read_if_json
from studybot.readers.markup.latex import is_latex, read_latex
from studybot.readers.markup.markdown import is_markdown, read_markdown
from studybot.readers.markup.web_page import is_web_page, read_web_page
from studybot.readers.office.slides import read_slides
from studybot.readers.office.word import read_word
from studybot.readers.pdf.document import is_pdf, read_pdf
from studybot.readers.plain import read_plain
from studybot.readers.speech.captions import is_captions, read_captions
from studybot.readers.speech.timed_text import read_if_timed
from studybot.readers.speech.word_transcript import is_word_transcript, read_word_transcript
from studybot.readers.unsupported import refuse_unsupported_bytes, refuse_unsupported_text
from studybot.text.cleaning import clean_text
from studybot.text.decoding import decode
from studybot.types import Document

_OFFICE_READERS = {b"word/document": read_word, b"ppt/presentation.xml": read_slides}


def read_by_content(data: bytes, name: str) -> Document:
    if is_pdf(data):
        return read_pdf(data)
    for member, read in _OFFICE_READERS.items():
        if data.startswith(b"PK\x03\x04") and member in data:
            return read(data)
    refuse_unsupported_bytes(data)
    decoded = decode(data)
    refuse_unsupported_text(decoded)
    # These may be large for their pictures alone.
    may_hold_pictures = decoded.lstrip()[:1] in ("{", "<") or is_obsidian_drawing(decoded[:5000])
    if len(decoded) > MAX_CHARACTERS and not may_hold_pictures:
        raise too_much_text()
    return _read_text(clean_text(decoded), name)


def _read_text(text: str, name: str) -> Document:
    if is_captions(text):
        return read_captions(text)
    if is_web_page(text, name):
        return read_web_page(text)
    if is_obsidian_drawing(text):
        return read_obsidian_drawing(text)
    if document := read_if_json(text):
        return document
    if is_kindle(text):
        return read_kindle(text)
    if is_latex(text, name):
        return read_latex(text)
    if document := read_if_csv(text, name) or read_if_timed(text):
        return document
    if is_word_transcript(text):
        return read_word_transcript(text)
    return read_markdown(text) if is_markdown(text, name) else read_plain(text)
