"""Reads a page's glyphs from pdfium."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdfium2 import raw

from studybot.readers.pdf.fonts import UNKNOWN, hangs_from_its_baseline, is_maths_font, meaning
from studybot.readers.pdf.geometry import Box, Matrix
from studybot.readers.pdf.glyphs import AXIS, STRETCHY, Glyph

_LINE_END_HYPHENS = (0xFFFE, 0x02)  # pdfium puts one of these in place of the hyphen and its line break
_SAMPLES = 200
_FAIR_SHARE = 0.1


class _Style(NamedTuple):
    font: str
    size: float
    is_level: bool


def quarter_turns_to_upright(text_page: Any, as_shown: int) -> int:
    """The page stays as it is shown if a fair share of it is upright so, as a caption under a figure is."""
    matrix, count = raw.FS_MATRIX(), text_page.count_chars()
    turns: Counter[int] = Counter()
    for index in range(0, count, max(1, count // _SAMPLES)):
        if not raw.FPDFText_IsGenerated(text_page, index):
            raw.FPDFText_GetMatrix(text_page, index, matrix)
            turns[round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4] += 1
    if turns[as_shown] > _FAIR_SHARE * turns.total():
        return as_shown
    return max(turns, key=turns.__getitem__, default=0)


def glyphs_on(text_page: Any, turn: Matrix, visible: Box) -> list[Glyph]:
    """Slides hide what is yet to be shown by moving it off the page, so only what is on it counts."""
    handle, styles, is_turned = text_page.raw, _Styles(text_page.raw, turn), turn != Matrix()
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    room, glyphs, gap = raw.FS_RECTF(), list[Glyph](), ""
    for index, code in _codes(handle):
        is_mapped = raw.FPDFText_HasUnicodeMapError(handle, index) != 1 and code != 0
        if is_mapped and code in (0x0A, 0x0D, 0x20):
            gap += chr(code)
            continue
        style, ends_line = styles.of(index), is_mapped and code in _LINE_END_HYPHENS
        text = "-" if ends_line else meaning(code, style.font, is_mapped)
        if not text or text.isspace():
            gap += text
            continue
        raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
        raw.FPDFText_GetLooseCharBox(handle, index, room)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        ink, start, end, baseline = (
            Box(left.value, bottom.value, right.value, top.value),
            room.left,
            room.right,
            y.value,
        )
        if is_turned:
            ink, baseline = turn.box(*ink), turn.point(x.value, y.value)[1]
            start, _, end, _ = turn.box(room.left, room.bottom, room.right, room.top)
        if not (style.size > 0 and visible.holds(ink.x, ink.y)):
            continue
        glyph = Glyph(text, ink, min(start, ink.left), max(end, ink.right), baseline, style.size, len(glyphs))
        glyph.is_level, glyph.is_maths = (
            style.is_level,
            is_maths_font(style.font) or 0x1D400 <= code < 0x1D800,
        )
        glyph.follows_space, glyph.follows_break, gap = bool(gap), "\n" in gap, "\n" * ends_line
        glyph.is_lost = glyph.is_maths and text == UNKNOWN
        if glyph.is_level:
            _correct_baseline(glyph, style.font)
        glyphs.append(glyph)
    return glyphs


def _codes(handle: Any) -> Iterator[tuple[int, int]]:
    """Letters outside the basic plane, such as mathematical italics, arrive as two halves."""
    high = 0
    for index in range(raw.FPDFText_CountChars(handle)):
        code = raw.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            high = code
        elif 0xDC00 <= code < 0xE000 and high:
            yield index, 0x10000 + ((high - 0xD800) << 10) + code - 0xDC00
        else:
            yield index, code


def _correct_baseline(glyph: Glyph, font: str) -> None:
    """For glyphs whose ink is not where their baseline suggests."""
    ink, size, text = glyph.ink, glyph.size, glyph.text
    if text in STRETCHY:
        if ink.height > 1.15 * size or hangs_from_its_baseline(font):
            glyph.baseline, glyph.is_maths = ink.y - AXIS * size, True
    elif 0 < ink.top - ink.bottom < 0.52 * size:  # a font may have ready-made superscripts and subscripts
        rise, is_plain = ink.bottom - glyph.baseline, text.isascii() and text.isalnum()
        is_raised = rise > 0.22 * size if is_plain else text in "−+-" and ink.y - glyph.baseline > 0.48 * size
        is_lowered = (
            is_plain and text.isdigit() and ink.top - glyph.baseline < 0.37 * size and rise < -0.04 * size
        )
        if is_raised or is_lowered:
            glyph.baseline, glyph.size = glyph.baseline + (0.35 if is_raised else -0.15) * size, 0.65 * size


class _Styles:
    """A run of glyphs shares one style, which is looked up once."""

    def __init__(self, handle: Any, turn: Matrix) -> None:
        self._handle, self._turn = handle, turn
        self._run, self._style = b"", _Style("", 0, True)

    def of(self, index: int) -> _Style:
        run = bytes(raw.FPDFText_GetTextObject(self._handle, index))  # the pointer's value
        if run != self._run:
            stated, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
            raw.FPDFText_GetMatrix(self._handle, index, stated)
            raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
            matrix = Matrix(stated.a, stated.b, stated.c, stated.d).then(self._turn)
            # Many writers set every font at size 1 and scale it with the matrix.
            size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
            is_level = abs(matrix.b) <= 0.1 * matrix.a
            self._run, self._style = run, _Style(name.value.decode("latin-1"), round(size, 1), is_level)
        return self._style
