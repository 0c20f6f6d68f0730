"""PDF: paragraphs by page, under their section titles."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from studybot.readers.highlights.clippings import comment_block
from studybot.readers.pdf.cells import is_number
from studybot.readers.pdf.figures import decorations, with_figures
from studybot.readers.pdf.highlights import distance, highlighted_runs
from studybot.readers.pdf.layout import reading_order
from studybot.readers.pdf.marks import Mark
from studybot.readers.pdf.omissions import warnings_for
from studybot.readers.pdf.pages import Line, Page
from studybot.readers.pdf.paragraphs import LARGER, Paragraph, line_spacing, paragraphs_of
from studybot.readers.pdf.recognition import missing_for_ocr
from studybot.readers.pdf.titles import LONGEST_TITLE, Body, is_slide, mark_titles
from studybot.readers.typeset import LineJoiner, ends_sentence, runs_on
from studybot.readers.worker import in_worker
from studybot.text.words import squash
from studybot.types import Block, Document, Location

_PLACEHOLDER_TITLE = re.compile(
    r"^(?:untitled|microsoft \w+ - |powerpoint pres|slide 1$)|\.[a-z]{3,4}$", re.I
)
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) \d+[:.]")
_MAX_INTERRUPTIONS = 60  # paragraphs, of which each row of a table is one
_COLUMN_RISE = 100  # points


def is_pdf(data: bytes) -> bool:
    # Viewers allow junk before the header, but notes that only mention it have no objects.
    return data.startswith(b"%PDF-") or (
        b"%PDF-" in data[:1024] and b"%%EOF" in data[-1024:] and b"endobj" in data
    )


def read_pdf(data: bytes) -> Document:
    return in_worker("studybot.readers.pdf.loading:load_pdf", data, missing_for_ocr())


def document_of(pages: list[Page], stated_title: str, ocr_remedy: str | None) -> Document:
    printed = [line for page in pages for line in page.lines]
    body_size, joiner = _body_size(printed), LineJoiner(line.text for line in printed)
    is_bold = sum(len(line.text) * (1 if line.is_bold else -1) for line in printed) > 0
    page_lines, running = reading_order(pages, LARGER * body_size, joiner)
    spacing = line_spacing([line for found in page_lines for line in found])
    paragraphs, decorated = list[Paragraph](), decorations(pages)
    for number, (page, found) in enumerate(zip(pages, page_lines, strict=True), 1):
        on_page = paragraphs_of(found, number, spacing, joiner)
        mark_titles(on_page, page, Body(_body_size(found) if page.is_recognised else body_size, is_bold))
        on_page = with_figures(on_page, page, number, decorated, is_slide(page))
        _attach_comments(on_page, page.marks, number)
        for column in _columns(on_page):
            _continue_table(paragraphs, column)
            _append_column(paragraphs, column, body_size)
    return Document(
        blocks=[*_blocks(paragraphs, pages, body_size), *_running_blocks(running, pages)],
        title=_title(stated_title, paragraphs),
        warnings=[*warnings_for(pages, decorated, ocr_remedy)],
    )


def _attach_comments(on_page: list[Paragraph], marks: list[Mark], page: int) -> None:
    for mark in (mark for mark in marks if mark.comment.strip()):
        if not on_page:
            on_page.append(Paragraph("", page, 0, "lines", []))
        nearest = min(on_page, key=lambda paragraph: distance(mark, paragraph.lines))
        # Some viewers copy the marked text into the comment.
        if squash(mark.comment) not in squash(nearest.text) or not mark.highlights:
            nearest.comments.append(mark.comment)


def _blocks(paragraphs: list[Paragraph], pages: list[Page], body_size: float) -> Iterator[Block]:
    heading = large_heading = None
    comments: list[Block] = []
    for paragraph in paragraphs:
        # Comments wait until here, so that they never part a sentence or a table.
        if not paragraph.continues and paragraph.kind != "row":
            yield from comments
            comments = []
        if paragraph.kind == "heading":
            heading = paragraph.text
            is_minor = (
                paragraph.lines[0].is_bold
                and paragraph.size <= LARGER * body_size
                and not heading[0].isdigit()
            )
            large_heading = large_heading if is_minor else heading
        elif paragraph.lines and paragraph.lines[0].opens_with_label:
            heading = large_heading  # a bold label is on a par with a bold title, and ends its section
        recognised = pages[paragraph.page - 1].is_recognised or None
        location = Location(
            page=paragraph.page, heading=heading, recognised=recognised, figure=paragraph.figure
        )
        runs = highlighted_runs(paragraph.text, paragraph.lines, by_line=paragraph.kind == "lines")
        for number, (text, highlighted) in enumerate(runs):
            continues = paragraph.continues or number > 0
            yield Block(
                text=text,
                location=location,
                highlighted=highlighted,
                kind=paragraph.kind,
                continues=continues,
            )
        comments += [
            comment_block(comment, location.model_copy(update={"figure": None}))
            for comment in paragraph.comments
        ]
    yield from comments


def _running_blocks(running: dict[str, int], pages: list[Page]) -> Iterator[Block]:
    """A header or footer may be the only place that gives a date or a rule, so it is read once."""
    for text, page in running.items():
        yield Block(text=text, location=Location(page=page, recognised=pages[page - 1].is_recognised or None))


def _body_size(lines: list[Line]) -> float:
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    return max(characters, key=characters.__getitem__, default=0)


def _columns(on_page: list[Paragraph]) -> Iterator[list[Paragraph]]:
    start = 0
    for at, (before, after) in enumerate(pairwise(on_page), 1):
        last, first = before.lines[-1], after.lines[0]
        if first.left > last.right and first.baseline - last.baseline > _COLUMN_RISE:
            yield on_page[start:at]
            start = at
    yield on_page[start:]


def _continue_table(paragraphs: list[Paragraph], column: list[Paragraph]) -> None:
    """A table that runs over a page's end may go on with no header, and its next row must not become one."""
    if paragraphs and column and paragraphs[-1].kind == "row" and column[0].kind == "columns":
        last, first = paragraphs[-1].lines[0], column[0].lines[0]
        header = next((found for found in reversed(paragraphs) if found.kind != "row"), paragraphs[-1])
        is_alike = len(last.cells) == len(first.cells) and abs(last.left - first.left) < 2 * first.size
        has_values = any(map(is_number, first.cells)) or not any(map(is_number, last.cells))
        if is_alike and has_values and first.text != header.text:
            column[0].kind = "row"


def _append_column(paragraphs: list[Paragraph], column: list[Paragraph], body_size: float) -> None:
    """Keeps the halves of a sentence together, ahead of footnotes and figures that stand between them."""
    recent = reversed(range(len(paragraphs))[-_MAX_INTERRUPTIONS:])
    last = next((index for index in recent if _is_in_main_text(paragraphs[index], body_size)), None)
    first = next((index for index, found in enumerate(column) if _is_in_main_text(found, body_size)), None)
    if last is not None and first is not None:
        before, after = paragraphs[last], column[first]
        is_prose = before.kind == after.kind == "prose"
        if is_prose and after.page <= before.page + 1 and runs_on(before.text, after.text):
            after.continues = True
            paragraphs.insert(last + 1, column.pop(first))
    paragraphs += column


def _is_in_main_text(paragraph: Paragraph, body_size: float) -> bool:
    """False for footnotes, captions, tables and the labels of figures."""
    if paragraph.kind != "prose" or paragraph.figure:
        return paragraph.kind == "heading"
    text = paragraph.text
    is_sentence = ends_sentence(text) or sum(word.islower() for word in text.split()) > len(text.split()) / 2
    return is_sentence and paragraph.size > 0.95 * body_size and not _CAPTION.match(text)


def _title(stated: str, paragraphs: list[Paragraph]) -> str | None:
    if stated.strip() and not _PLACEHOLDER_TITLE.search(stated.strip()):
        return stated
    candidates = (p for p in paragraphs if p.page == 1 and 2 < len(p.text) <= LONGEST_TITLE)
    largest = max(candidates, key=lambda paragraph: paragraph.size, default=None)
    return largest.text if largest and largest.kind == "heading" else None
