"""PDF: paragraphs by page, under their section titles."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from studybot.errors import UnreadableFileError
from studybot.readers.highlights.clippings import comment_block
from studybot.readers.pdf.highlights import distance, highlighted_runs
from studybot.readers.pdf.layout import reading_order
from studybot.readers.pdf.lines import Line, Page, load_pages
from studybot.readers.pdf.marks import Mark
from studybot.readers.typeset import LineJoiner, ends_sentence, is_numbered_title, runs_on, starts_with_bullet
from studybot.text.references import is_references_title
from studybot.text.words import squash
from studybot.types import Block, BlockKind, Document, Location

_PLACEHOLDER_TITLE = re.compile(
    r"^(?:untitled|microsoft \w+ - |powerpoint pres|slide 1$)|\.[a-z]{3,4}$", re.I
)
_LIST_NUMBER = re.compile(r"(?:\[\d{1,3}\]|\d\d?[.)]) ")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) \d+[:.]")
_LARGER = 1.12  # times the size of the body text
_LONGEST_TITLE = 150
_MAX_INTERRUPTIONS = 12
_COLUMN_RISE = 100  # points


@dataclass
class _Paragraph:
    text: str
    page: int
    size: float
    kind: BlockKind
    lines: list[Line]
    continues: bool = False
    comments: list[str] = field(default_factory=list)


def is_pdf(data: bytes) -> bool:
    # Viewers allow junk before the header, but notes that only mention it have no objects.
    return data.startswith(b"%PDF-") or (
        b"%PDF-" in data[:1024] and b"%%EOF" in data[-1024:] and b"endobj" in data
    )


def read_pdf(data: bytes) -> Document:
    pages, stated_title = load_pages(data)
    body_size = _body_size([line for page in pages for line in page.lines])
    page_lines = reading_order(pages, _LARGER * body_size)
    lines = [line for found in page_lines for line in found]
    if not lines:
        if all(page.is_damaged for page in pages):
            raise UnreadableFileError("The PDF's pages are damaged.", "Download or export it again.")
        raise UnreadableFileError(
            "The PDF has no text: it is a scan, or blank.", "Run it through OCR, for example with ocrmypdf."
        )
    joiner = LineJoiner(line.text for line in lines)
    spacing = _line_spacing(lines)
    paragraphs: list[_Paragraph] = []
    for number, found in enumerate(page_lines, 1):
        on_page = _paragraphs(found, number, body_size, spacing, joiner)
        _attach_comments(on_page, pages[number - 1].marks, number)
        for column in _columns(on_page):
            _append_column(paragraphs, column, body_size)
    return Document(
        blocks=[*_blocks(paragraphs)],
        title=_title(stated_title, paragraphs),
        warnings=_warnings(pages, page_lines),
    )


def _attach_comments(on_page: list[_Paragraph], marks: list[Mark], page: int) -> None:
    for mark in (mark for mark in marks if mark.comment.strip()):
        if not on_page:
            on_page.append(_Paragraph("", page, 0, "lines", []))
        nearest = min(on_page, key=lambda paragraph: distance(mark, paragraph.lines))
        # Some viewers copy the marked text into the comment.
        if squash(mark.comment) not in squash(nearest.text) or not mark.highlights:
            nearest.comments.append(mark.comment)


def _blocks(paragraphs: list[_Paragraph]) -> Iterator[Block]:
    heading, comments = None, list[Block]()
    for paragraph in paragraphs:
        if not paragraph.continues:  # comments wait until here, so that they never part a sentence
            yield from comments
            comments = []
        heading = paragraph.text if paragraph.kind == "heading" else heading
        location = Location(page=paragraph.page, heading=heading)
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
        comments += [comment_block(comment, location) for comment in paragraph.comments]
    yield from comments


def _body_size(lines: list[Line]) -> float:
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    return max(characters, key=characters.__getitem__, default=0)


def _line_spacing(lines: list[Line]) -> float:
    """The usual step between the lines of a paragraph, in font sizes."""
    steps = Counter(
        round((line.baseline - following.baseline) / line.size, 1)
        for line, following in pairwise(lines)
        if runs_on(line.text, following.text)
        and line.size < line.baseline - following.baseline < 3 * line.size
    )
    return steps.most_common(1)[0][0] if steps else 1.2


def _paragraphs(
    lines: list[Line], page: int, body_size: float, spacing: float, joiner: LineJoiner
) -> list[_Paragraph]:
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or _opens_paragraph(groups[-1], line, spacing):
            groups.append([])
        groups[-1].append(line)
    paragraphs = []
    for group in groups:
        rows = _rows(group)
        kind: BlockKind = (
            "lines" if _is_table(rows) else "heading" if _is_title(group, body_size) else "prose"
        )
        text = "\n".join(rows) if kind == "lines" else joiner.join([line.text for line in group])
        paragraphs.append(_Paragraph(text, page, group[0].size if group[0].is_level else 0, kind, group))
    # Titles have text between them: these are the items of a list, or the labels of a figure.
    for index in _crowded_titles(paragraphs):
        paragraphs[index].kind = "prose"
    return paragraphs


def _rows(lines: list[Line]) -> list[str]:
    """With a bar at each wide gap. pdfium breaks a row at a superscript, so its pieces are joined again."""
    rows: list[str] = []
    for previous, line in pairwise([lines[0], *lines]):
        text = " | ".join(part.text for part in line.parts or [line])
        if rows and abs(previous.baseline - line.baseline) < 0.8 * max(previous.size, line.size):
            rows[-1] += (" | " if line.left - previous.right > line.size else " ") + text
        else:
            rows.append(text)
    return rows


def _is_table(rows: list[str]) -> bool:
    tabular = sum(row.count(" | ") > 1 or (row[-1].isdigit() and " " in row) for row in rows)
    return len(rows) > 2 and tabular > len(rows) / 2


def _is_title(lines: list[Line], body_size: float) -> bool:
    text, first = " ".join(line.text for line in lines), lines[0]
    if not first.is_level or starts_with_bullet(text) or len(text) > _LONGEST_TITLE:
        return False
    if len(lines) == 1 and (is_numbered_title(text) or is_references_title(text)):
        return first.size > 0.95 * body_size
    is_words = sum(map(str.isalpha, text)) > max(2, len(text) / 2)
    return first.size > _LARGER * body_size and is_words and not (text[0].islower() or text.endswith("."))


def _crowded_titles(paragraphs: list[_Paragraph]) -> set[int]:
    crowded: set[int] = set()
    for start in range(len(paragraphs) - 3):
        run = paragraphs[start : start + 4]
        if all(paragraph.kind == "heading" and paragraph.size == run[0].size for paragraph in run):
            crowded.update(range(start, start + 4))
    return crowded


def _opens_paragraph(paragraph: list[Line], line: Line, spacing: float) -> bool:
    previous = paragraph[-1]
    if not (previous.is_level and line.is_level):
        return previous.is_level != line.is_level
    size = max(previous.size, line.size)
    drop = previous.baseline - line.baseline
    if abs(drop) < 0.8 * size:
        return False  # pdfium breaks lines at fractions and subscripts
    if starts_with_bullet(line.text) or is_references_title(previous.text):
        return True
    # Short lines are often bits of a formula, whose size says nothing about the paragraph's.
    first = paragraph[0]
    if (
        max(first.size, line.size) > _LARGER * min(first.size, line.size)
        and min(len(first.text), len(line.text)) > 3
    ):
        return drop > (spacing + 0.25) * size or not runs_on(previous.text, line.text) or drop < 0
    if drop < 0 or drop > (spacing + 0.25) * size:
        return (
            not runs_on(previous.text, line.text)
            or drop > 3 * size
            or len(previous.text) < 25 < len(line.text)
        )
    if _LIST_NUMBER.match(line.text) and (
        _LIST_NUMBER.match(first.text) or previous.text.endswith((".", ":"))
    ):
        return True
    if len(paragraph) == 1 and is_numbered_title(first.text) and first.right < line.right - 3 * size:
        return not line.text[0].islower()
    is_indented = 0.7 * size < line.left - previous.left < 4 * size and not _is_list_item(first.text)
    ended_early = previous.right < max(line.right, first.right) - 6 * size
    return ends_sentence(previous.text) and (is_indented or ended_early)


def _is_list_item(text: str) -> bool:
    return starts_with_bullet(text) or _LIST_NUMBER.match(text) is not None


def _columns(on_page: list[_Paragraph]) -> Iterator[list[_Paragraph]]:
    start = 0
    for at, (before, after) in enumerate(pairwise(on_page), 1):
        last, first = before.lines[-1], after.lines[0]
        if first.left > last.right and first.baseline - last.baseline > _COLUMN_RISE:
            yield on_page[start:at]
            start = at
    yield on_page[start:]


def _append_column(paragraphs: list[_Paragraph], column: list[_Paragraph], body_size: float) -> None:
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


def _is_in_main_text(paragraph: _Paragraph, body_size: float) -> bool:
    """False for footnotes, captions, tables and the labels of figures."""
    if paragraph.kind != "prose":
        return paragraph.kind == "heading"
    text = paragraph.text
    is_sentence = ends_sentence(text) or sum(word.islower() for word in text.split()) > len(text.split()) / 2
    return is_sentence and paragraph.size > 0.95 * body_size and not _CAPTION.match(text)


def _title(stated: str, paragraphs: list[_Paragraph]) -> str | None:
    if stated.strip() and not _PLACEHOLDER_TITLE.search(stated.strip()):
        return stated
    candidates = (p for p in paragraphs if p.page == 1 and 2 < len(p.text) <= _LONGEST_TITLE)
    largest = max(candidates, key=lambda paragraph: paragraph.size, default=None)
    return largest.text if largest and largest.kind == "heading" else None


def _warnings(pages: list[Page], page_lines: list[list[Line]]) -> list[str]:
    numbered = list(enumerate(pages, 1))
    causes = {
        "Pages with only images were not read (run the file through OCR)": [
            number for number, page in numbered if page.has_image and not page_lines[number - 1]
        ],
        "Damaged pages were not read": [number for number, page in numbered if page.is_damaged],
    }
    return [f"{cause}: {', '.join(map(str, numbers))}." for cause, numbers in causes.items() if numbers]
