"""The lines of a PDF with their places and sizes. Calls to pdfium start here, under its lock."""

import math
import re
import threading
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median_high
from typing import Any, NamedTuple

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import MAX_CHARACTERS, too_much_text
from studybot.readers.pdf.marks import Box, Mark, marks_on
from studybot.text.cleaning import clean_text

# pdfium is not thread-safe, even across documents.
_PDFIUM_LOCK = threading.Lock()
# pdfium puts one of these in place of a line-end hyphen and its line break.
_HYPHEN_MARKS = "\ufffe\x02"
_LINE = re.compile(f"[^\\r\\n{_HYPHEN_MARKS}]+[{_HYPHEN_MARKS}]?")
_DIGIT_BEFORE_NUMBER = re.compile(r"\d(?=[−-]?\d)")
_WORD = re.compile(r"\S+")
_SIZE_SAMPLES = 7
_GUTTER = 1.0  # times the size of the text; no space between words is as wide
MAX_PAGES = 10_000


@dataclass(frozen=True)
class Line:
    """Lengths are in points, and heights grow up the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_level: bool
    highlighted: list[bool] = field(default_factory=list)  # for each word, if any is
    parts: list["Line"] = field(default_factory=list)  # between its wide gaps, if it has any


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    height: float = 0
    marks: list[Mark] = field(default_factory=list)
    has_image: bool = False
    is_damaged: bool = False


class _Word(NamedTuple):
    text: str
    start: int  # among the page's characters
    end: int


def load_pages(data: bytes) -> tuple[list[Page], str]:
    """The pages, and the title in the metadata."""
    import pypdfium2

    with _PDFIUM_LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower() or "security" in str(error).lower():
                raise UnreadableFileError(
                    "The PDF is protected by a password.", "Open it and save a copy without the password."
                ) from error
            raise UnreadableFileError(
                "The PDF is damaged or truncated.", "Download or export it again."
            ) from error
        with closing(document):
            try:
                title = document.get_metadata_value("Title")
            except UnicodeDecodeError:
                title = ""
            if len(document) > MAX_PAGES:
                raise UnreadableFileError(
                    f"The PDF has more than the limit of {MAX_PAGES:,} pages.", "Split it into smaller files."
                )
            pages, characters = [], 0
            for index in range(len(document)):
                pages.append(_load_page(document, index))
                if (
                    characters := characters + sum(len(line.text) for line in pages[-1].lines)
                ) > MAX_CHARACTERS:
                    raise too_much_text()
            return pages, title


def _load_page(document: Any, index: int) -> Page:
    import pypdfium2

    try:
        with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
            has_image = any(True for _ in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
            marks = [*marks_on(page)]
            highlights = [box for mark in marks if mark.highlights for box in mark.boxes]
            return Page(_lines(text_page, highlights), page.get_bbox()[3], marks, has_image)
    except pypdfium2.PdfiumError:
        return Page([], is_damaged=True)


def _lines(text_page: Any, highlights: list[Box]) -> list[Line]:
    from pypdfium2 import raw

    # Read a character at a time, because offsets into the page's whole text drift from character indices.
    codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    lines: list[Line] = []
    for match in _LINE.finditer(characters):
        words = [
            _Word(text, word.start(), word.end())
            for word in _WORD.finditer(characters, *match.span())
            for text in _spelled(text_page, word).split()
        ]
        if words and lines and _continues_as_exponent(text_page, lines[-1], words[0]):
            words[0] = words[0]._replace(text=f"^{words[0].text}")
        if words:
            lines.append(_line(text_page, words, highlights))
    return lines


def _continues_as_exponent(text_page: Any, line: Line, word: _Word) -> bool:
    """pdfium may start a new line at a superscript, which would leave n² as "n 2"."""
    left, bottom, _, _ = text_page.get_charbox(word.start)
    is_raised = 0.45 * line.size < bottom - line.baseline < line.size
    is_number = word.text.lstrip("−-").isdigit()
    return is_number and is_raised and line.text[-1].isalnum() and abs(left - line.right) < 0.25 * line.size


def _spelled(text_page: Any, word: re.Match[str]) -> str:
    if word[0].isalpha() and word[0].isascii():
        return word[0]
    spelled = _with_exponents(text_page, word[0], word.start())
    spelled = spelled[:-1] + "-" if spelled[-1] in _HYPHEN_MARKS else spelled
    # Letters outside the basic plane, such as mathematical italics, arrive as two halves.
    return clean_text(spelled.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _line(text_page: Any, words: list[_Word], highlights: list[Box]) -> Line:
    boxes = [_box(text_page, word) for word in words]

    def part(start: int, end: int) -> Line:
        indices = [index for word in words[start:end] for index in range(word.start, word.end)]
        line = _measure(text_page, " ".join(word.text for word in words[start:end]), indices)
        # Lines of a highlight overlap their neighbours, so only the middle of the letters counts.
        over = [box for box in highlights if box.bottom < line.baseline + line.size / 2 < box.top]
        marked = [any(_covers(box, word) for box in over) for word in boxes[start:end]] if over else []
        return replace(line, highlighted=marked) if any(marked) else line

    whole = part(0, len(words))
    gaps = [at for at in range(1, len(words)) if abs(boxes[at][0] - boxes[at - 1][1]) > _GUTTER * whole.size]
    if not gaps or not whole.is_level:
        return whole
    return replace(whole, parts=[part(start, end) for start, end in pairwise([0, *gaps, len(words)])])


def _box(text_page: Any, word: _Word) -> tuple[float, float]:
    return text_page.get_charbox(word.start)[0], text_page.get_charbox(word.end - 1)[2]


def _covers(highlight: Box, word: tuple[float, float]) -> bool:
    return min(highlight.right, word[1]) - max(highlight.left, word[0]) > (word[1] - word[0]) / 3


def _with_exponents(text_page: Any, line: str, start: int) -> str:
    """Marks a number that is raised after a digit, since 10¹⁹ would otherwise read as 1019."""

    def marked(digit: re.Match[str]) -> str:
        at = start + digit.start()
        (_, bottom, _, top), (_, next_bottom, _, _) = (text_page.get_charbox(i) for i in (at, at + 1))
        # A minus sign floats at half height, so it must clear more of the digit.
        share = 0.6 if line[digit.end()] in "−-" else 0.3
        is_raised = top > bottom and next_bottom - bottom > share * (top - bottom)
        return digit[0] + "^" * (is_raised and _is_level(text_page, at))

    return _DIGIT_BEFORE_NUMBER.sub(marked, line)


def _is_level(text_page: Any, index: int) -> bool:
    from pypdfium2 import raw

    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    return bool(abs(matrix.b) <= abs(matrix.a))


def _measure(text_page: Any, text: str, indices: list[int]) -> Line:
    from pypdfium2 import raw

    sizes, bottoms = [], []
    matrix = raw.FS_MATRIX()
    for index in indices[:: max(1, len(indices) // _SIZE_SAMPLES)]:
        # Many writers set every font at size 1 and scale it with the matrix.
        raw.FPDFText_GetMatrix(text_page, index, matrix)
        size = raw.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
        sizes.append(round(abs(size), 1))
        bottoms.append(text_page.get_charbox(index, loose=True)[1])
    return Line(
        text=text,
        left=text_page.get_charbox(indices[0])[0],
        right=text_page.get_charbox(indices[-1])[2],
        baseline=median_high(bottoms),
        size=median_high(sizes),
        is_level=_is_level(text_page, indices[0]),
    )
