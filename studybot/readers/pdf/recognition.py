"""Recognises the text in a picture of a page, with Tesseract. Needs the `ocr` extra."""

import os
import re
import shutil
from collections import Counter
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from studybot.errors import ModelError
from studybot.readers.pdf.geometry import Box
from studybot.readers.pdf.glyphs import Glyph
from studybot.readers.pdf.lines import line_of
from studybot.readers.pdf.pages import Omission, Page
from studybot.readers.pdf.words import Word
from studybot.runtime.extras import has_extra

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 3600  # pixels
SECONDS_TO_RECOGNISE = 120
UNCLEAR = "[unclear]"
_SURE = 60  # of 100: Tesseract's confidence in a word
_INSTALL_TESSERACT = "Tesseract, from your system's package manager"


class _SeenWord(NamedTuple):
    text: str
    left: float
    right: float
    is_sure: bool


class _SeenLine(NamedTuple):
    """In pixels, with heights growing down the picture."""

    words: list[_SeenWord]
    baseline: float  # at its left end
    slope: float
    size: float


def missing_for_ocr() -> str | None:
    """What to install, or None if nothing is missing."""
    if not has_extra("ocr"):
        return (
            f'To read it, install the optional extra `ocr` (`pip install ".[ocr]"`) and {_INSTALL_TESSERACT}.'
        )
    return None if _tesseract() else f"To read it, the optional extra `ocr` also needs {_INSTALL_TESSERACT}."


def _tesseract() -> str | None:
    # Its installer for Windows leaves it off the PATH.
    on_windows = os.environ.get("PROGRAMFILES", "") + r"\Tesseract-OCR"
    return shutil.which("tesseract") or shutil.which("tesseract", path=on_windows)


def recognised(image: "Image", pixels_a_point: float) -> Page:
    import pytesseract

    from studybot.readers.pdf.retouching import evenly_lit, straightened

    pytesseract.pytesseract.tesseract_cmd = _tesseract()
    image = straightened(evenly_lit(image))
    try:
        seen = _seen_lines(image)
        if not _is_legible(seen) and (angle := _angle_to_upright(image)):
            image = straightened(image.rotate(-angle, expand=True))
            seen = _seen_lines(image)
    except (pytesseract.TesseractError, pytesseract.TesseractNotFoundError) as error:
        raise ModelError(
            f"Tesseract failed: {str(error)[:200]}", "Install it again, with its data for English."
        ) from error
    box = Box(0, 0, image.width / pixels_a_point, image.height / pixels_a_point)
    return _page(seen, box, pixels_a_point) if _is_legible(seen) else Page([], box, is_scan=True)


def _angle_to_upright(image: "Image") -> int:
    import pytesseract

    try:
        found = pytesseract.image_to_osd(image, config="-c min_characters_to_try=10", output_type="dict")
    except pytesseract.TesseractError:  # there is too little text to tell
        return 0
    return int(found["rotate"])


def _seen_lines(image: "Image") -> list[_SeenLine]:
    import pytesseract
    from lxml import etree

    report = pytesseract.image_to_pdf_or_hocr(image, extension="hocr")
    lines = []
    for line in etree.fromstring(report, etree.XMLParser(resolve_entities=False)).iter("{*}span"):
        stated = _properties(line)
        words = [_seen_word(word) for word in line if "".join(map(str, word.itertext())).strip()]
        if words and "baseline" in stated:  # a line on its side has none
            slope, offset = stated["baseline"]
            lines.append(_SeenLine(words, stated["bbox"][3] + offset, slope, stated["x_size"][0]))
    return lines


def _properties(element: Any) -> dict[str, list[float]]:
    stated = re.findall(r"(\w+) ([-\d. e]+)(?:;|$)", element.get("title", ""))
    return {name: [*map(float, numbers.split())] for name, numbers in stated}


def _seen_word(element: Any) -> _SeenWord:
    stated = _properties(element)
    left, _, right, _ = stated["bbox"]
    return _SeenWord("".join(element.itertext()).strip(), left, right, stated["x_wconf"][0] >= _SURE)


def _is_legible(lines: list[_SeenLine]) -> bool:
    """Tesseract finds a few stray letters in almost any photo."""
    words = [word for line in lines for word in line.words]
    sure = [word for word in words if word.is_sure]
    return any(re.search(r"[^\W\d_]{3}", word.text) for word in sure) and len(sure) > len(words) / 2


def _page(seen: list[_SeenLine], box: Box, scale: float) -> Page:
    slope = median(line.slope for line in seen for _ in line.words)
    usual_size = median(line.size for line in seen for _ in line.words)
    lines = []
    for line in seen:
        # The measured size wavers from line to line, where a change of size would start a paragraph.
        size = round((usual_size if 0.75 < line.size / usual_size < 1.3 else line.size) / scale, 1)
        baseline = box.top - (line.baseline - slope * line.words[0].left) / scale
        words = [
            _word(word, baseline, size, slope * line.baseline, scale)
            for word in line.words
            if word.is_sure or any(map(str.isalnum, word.text))
        ]
        if words:
            lines.append(line_of(words, [], []))
    unclear = Counter[Omission]({"unclear": sum(line.text.count(UNCLEAR) for line in lines)})
    return Page(lines, box, omitted=+unclear, is_recognised=True)


def _word(seen: _SeenWord, baseline: float, size: float, lean: float, scale: float) -> Word:
    text, left, right = (
        seen.text if seen.is_sure else UNCLEAR,
        (seen.left + lean) / scale,
        (seen.right + lean) / scale,
    )
    glyph = Glyph(text, Box(left, baseline, right, baseline + size), left, right, baseline, size, 0)
    return Word(text, [glyph], left, right, glyph)
