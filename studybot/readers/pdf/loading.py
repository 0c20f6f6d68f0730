"""Opens a PDF with pdfium and reads its pages. It runs in the worker process."""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from typing import Any

import pypdfium2

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import MAX_CHARACTERS, too_much_text
from studybot.readers.pdf.document import document_of
from studybot.readers.pdf.fonts import UNKNOWN
from studybot.readers.pdf.form_fields import fields_on
from studybot.readers.pdf.geometry import QUARTER_TURNS
from studybot.readers.pdf.graphics import graphics_on
from studybot.readers.pdf.lines import with_lines
from studybot.readers.pdf.marks import marks_on
from studybot.readers.pdf.pages import Omission, Page
from studybot.readers.pdf.recognition import LONGEST_SIDE, SECONDS_TO_RECOGNISE, recognised
from studybot.readers.pdf.text_layer import glyphs_on, quarter_turns_to_upright
from studybot.readers.pdf.unnamed import Unnamed, unnamed_glyphs
from studybot.readers.worker import GoingOn
from studybot.text.counts import counted
from studybot.types import Document

MAX_PAGES = 10_000
_SECONDS_A_PAGE = 1
_STAMP_CHARACTERS = 80  # a scanner's or a library's stamp is no longer
_OUTLINED_LETTERS = 200  # curved shapes on a page with no text, which are then likely to be its letters
_SCAN_DPI = 300


def load_pdf(going_on: GoingOn, data: bytes, ocr_remedy: str | None) -> Document:
    """`ocr_remedy` is the remedy to give for a scan, or None if scans can be read."""
    with closing(_opened(data)) as original, closing(_without_direction(original)) as document:
        if len(document) > MAX_PAGES:
            raise UnreadableFileError(
                f"The PDF has more than the limit of {MAX_PAGES:,} pages.", "Split it into smaller files."
            )
        document.init_forms()
        pages, characters, unnamed = [], 0, unnamed_glyphs(data)
        for index in range(len(document)):
            going_on(index / len(document), _SECONDS_A_PAGE)
            pages.append(_load_page(document, index, unnamed, ocr_remedy is None, going_on))
            if (characters := characters + sum(len(line.text) for line in pages[-1].lines)) > MAX_CHARACTERS:
                raise too_much_text()
        _require_text(pages, ocr_remedy)
        read = document_of(pages, _stated_title(original), ocr_remedy)
        if attached := original.count_attachments():
            read.warnings.append(f"Not read: {counted(attached, 'attached file')}.")
        return read


def _opened(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise UnreadableFileError(
                "The PDF is protected by a password.", "Open it and save a copy without the password."
            ) from error
        raise UnreadableFileError(
            "The PDF is damaged or truncated.", "Download or export it again."
        ) from error


def _without_direction(document: Any) -> Any:
    """Where a file asks for right to left, pdfium turns every line round, and mirrors formulas too."""
    if not pypdfium2.raw.FPDF_VIEWERREF_GetName(document, b"Direction", None, 0):
        return document
    copy = pypdfium2.PdfDocument.new()
    copy.import_pages(document)
    return copy


def _stated_title(document: Any) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""


def _require_text(pages: list[Page], ocr_remedy: str | None) -> None:
    if any(page.lines for page in pages):
        return
    if all(page.is_damaged for page in pages):
        raise UnreadableFileError("The PDF's pages are damaged.", "Download or export it again.")
    if ocr_remedy and any(page.is_scan for page in pages):
        raise UnreadableFileError("The PDF has no text that can be copied: it is a scan.", ocr_remedy)
    raise UnreadableFileError(
        "The PDF has no text: it is blank, all struck out, or a scan that can't be made out.",
        "Scan it again more clearly, or take it out of the course folder.",
    )


def _load_page(document: Any, index: int, unnamed: Unnamed, can_recognise: bool, going_on: GoingOn) -> Page:
    try:
        with closing(document[index]) as source:
            shown_turned = source.get_rotation()
            page = _printed(source, index + 1, unnamed)
            if not (page.is_scan and can_recognise):
                return page
            going_on(index / len(document), SECONDS_TO_RECOGNISE)
            source.set_rotation(shown_turned)
            return _with_recognised_text(source, page)
    except pypdfium2.PdfiumError:
        return Page([], is_damaged=True)


def _printed(source: Any, number: int, unnamed: Unnamed) -> Page:
    # pdfium orders text as it is shown, so the page is first turned until its text is upright.
    text_page, as_shown = source.get_textpage(), source.get_rotation() // 90
    if (turns := quarter_turns_to_upright(text_page, as_shown)) != as_shown:
        text_page.close()
        source.set_rotation(90 * turns)
        text_page = source.get_textpage()
    turn = QUARTER_TURNS[turns]
    box = turn.box(*source.get_bbox())
    graphics = graphics_on(source, turn, box)
    with closing(text_page):
        glyphs, cropped = glyphs_on(text_page, turn, box, graphics.windows, unnamed)
    is_garbled = (
        len(glyphs) > 20
        and sum(glyph.text == UNKNOWN and not glyph.is_maths for glyph in glyphs) > len(glyphs) / 10
    )
    is_covered = (
        sum(picture.width * picture.height for picture in graphics.pictures) > box.width * box.height / 2
    )
    shows_something = bool(graphics.pictures) or len(graphics.shapes) > _OUTLINED_LETTERS
    page = Page(
        [],
        box,
        marks=[*marks_on(source, turn)],
        rules=graphics.rules,
        pictures=graphics.pictures,
        shapes=[shape.box for shape in graphics.shapes],
        as_shown=QUARTER_TURNS[(as_shown - turns) % 4],
        omitted=Counter[Omission]({"cropped": cropped}),
        is_scan=is_garbled
        or (is_covered and len(glyphs) <= _STAMP_CHARACTERS)
        or (shows_something and not glyphs),
        is_recognised=is_covered and graphics.has_hidden_text,
    )
    return page if is_garbled else with_lines(page, glyphs, graphics, [*fields_on(source, turn)], number)


def _with_recognised_text(source: Any, page: Page) -> Page:
    scale = min(_SCAN_DPI / 72, LONGEST_SIDE / max(source.get_size()))
    image = source.render(scale=scale, grayscale=True, draw_annots=False).to_pil()
    seen = recognised(image, scale)
    # On a slide that is a photo under a title, the title as printed is surer than as recognised.
    if sum(len(line.text) for line in seen.lines) < 1.5 * sum(len(line.text) for line in page.lines) + 1:
        return page
    return replace(seen, marks=page.marks)
