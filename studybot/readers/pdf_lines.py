"""The lines of a PDF with their places and sizes. The only module that calls pdfium."""

import math
import re
import threading
from contextlib import closing
from dataclasses import dataclass
from statistics import median_high
from typing import Any

from studybot.errors import UnreadableFileError
from studybot.readers.text import clean_text, one_line

# pdfium is not thread-safe, even across documents.
_PDFIUM_LOCK = threading.Lock()
# pdfium puts one of these in place of a line-end hyphen and its line break.
_HYPHEN_MARKS = "\ufffe\x02"
_LINE = re.compile(f"[^\\r\\n{_HYPHEN_MARKS}]+[{_HYPHEN_MARKS}]?")
_DIGIT_BEFORE_NUMBER = re.compile(r"\d(?=[−-]?\d)")
_SIZE_SAMPLES = 7


@dataclass(frozen=True)
class Line:
    """Lengths are in points, and heights grow up the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_level: bool


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    has_image: bool = False
    is_damaged: bool = False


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
            return [_load_page(document, index) for index in range(len(document))], title


def _load_page(document: Any, index: int) -> Page:
    import pypdfium2

    try:
        with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
            has_image = any(True for _ in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
            return Page(_lines(text_page), has_image)
    except pypdfium2.PdfiumError:
        return Page([], is_damaged=True)


def _lines(text_page: Any) -> list[Line]:
    from pypdfium2 import raw

    # Read a character at a time, because offsets into the page's whole text drift from character indices.
    codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    lines = []
    for match in _LINE.finditer(characters):
        spelled = _with_exponents(text_page, match[0], match.start())
        spelled = spelled[:-1] + "-" if spelled[-1] in _HYPHEN_MARKS else spelled
        # Letters outside the basic plane, such as mathematical italics, arrive as two halves.
        text = one_line(clean_text(spelled.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")))
        if text:
            inked = [index for index in range(*match.span()) if not characters[index].isspace()]
            lines.append(_measure(text_page, text, inked))
    return lines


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
