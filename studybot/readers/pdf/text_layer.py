"""Reads a page's glyphs from pdfium."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pypdfium2 import raw

from studybot.readers.pdf import calls, fonts
from studybot.readers.pdf.fonts import UNKNOWN
from studybot.readers.pdf.geometry import Box, Matrix
from studybot.readers.pdf.glyphs import AXIS, STRETCHY, Glyph
from studybot.readers.pdf.unnamed import Unnamed

_LINE_END_HYPHENS = (0xFFFE, 0x02)  # pdfium puts one of these in place of the hyphen and its line break
_SAMPLES = 200
_FAIR_SHARE = 0.1


class _Style(NamedTuple):
    font: str
    size: float
    em: float  # the size across, which differs in stretched text
    is_level: bool
    is_maths: bool
    is_bold: bool
    may_mislabel: bool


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


def glyphs_on(
    text_page: Any, turn: Matrix, visible: Box, windows: dict[bytes, Box], unnamed: Unnamed
) -> tuple[list[Glyph], int]:
    """With the number of words that are cropped away. `windows` holds what shows of each cropped run.

    Slides hide what is yet to be shown by moving it off the page, so only what is on it counts.
    """
    handle, is_turned = text_page.raw, turn != Matrix()
    numbers, room, glyphs, gap, cropped = (ctypes.c_double * 6)(), raw.FS_RECTF(), list[Glyph](), "", 0
    to_left, to_bottom, to_right, to_top, to_x, to_y = (
        ctypes.byref(ctypes.c_double.from_buffer(numbers, 8 * at)) for at in range(6)
    )
    to_room, run, floor, baseline, was_cropped = ctypes.byref(room), b"", math.nan, 0.0, False
    for index, code in _codes(handle):
        is_mapped = calls.is_unmapped(handle, index) != 1 and code != 0
        if is_mapped and code in (0x0A, 0x0D, 0x20):
            gap += chr(code)
            continue
        if run != (run := bytes(calls.run_of(handle, index))):  # its address
            style, window, floor = _style(handle, index, turn), windows.get(run), math.nan
            font, size, em, is_level, is_maths, is_bold, may_mislabel = style
            unnamed_widths = unnamed.get(font, {})
        ends_line = is_mapped and code in _LINE_END_HYPHENS
        text = "-" if ends_line else fonts.meaning(code, font, is_mapped)
        if not text or text.isspace():
            gap += text
            continue
        calls.read_ink(handle, index, to_left, to_right, to_bottom, to_top)
        calls.read_room(handle, index, to_room)
        ink, start, end = Box(*numbers[:4]), room.left, room.right
        if is_turned or floor != (floor := room.bottom):  # or else it stands on the same line as the last
            raw.FPDFText_GetCharOrigin(handle, index, to_x, to_y)
            baseline = turn.point(*numbers[4:])[1]
        if is_turned:
            ink = turn.box(*ink)
            start, _, end, _ = turn.box(room.left, room.bottom, room.right, room.top)
        left, bottom, right, top = ink
        x, y = (left + right) / 2, (bottom + top) / 2
        if not (size > 0 and em > 0 and visible.holds(x, y)):
            continue
        if window and not window.holds(x, baseline + size / 3 if is_level else y):
            cropped, gap, was_cropped = cropped + (bool(gap) or not was_cropped), "", True
            continue
        if code in unnamed_widths and _has_width(unnamed_widths[code], em, start, end, ink):
            text = UNKNOWN
        if may_mislabel and is_level and (is_maths or text == UNKNOWN or start < left < right < end):
            text = fonts.as_measured(text, font, round(1000 * (end - start) / em), top - bottom > 0.85 * size)
        glyph = Glyph(
            text,
            ink,
            start if start < left else left,
            end if end > right else right,
            baseline,
            size,
            len(glyphs),
            is_level,
            is_maths or 0x1D400 <= code < 0x1D800,
            is_bold,
            bool(gap) or was_cropped,
            "\n" in gap,
        )
        gap, was_cropped = "\n" * ends_line, False
        glyph.is_lost = glyph.is_maths and text == UNKNOWN
        if is_level and (
            text in STRETCHY or (top - bottom < 0.52 * size and abs(bottom - baseline) > 0.04 * size)
        ):
            _correct_baseline(glyph, font)
        glyphs.append(glyph)
    return glyphs, cropped


def _has_width(widths: set[float], em: float, start: float, end: float, ink: Box) -> bool:
    """pdfium widens a glyph's room to hold its ink, and then tells only how wide it is at most."""
    found, overhangs = (end - start) / em, min(ink.left - start, end - ink.right) < 0.002 * em
    return any(-0.003 < found - width < (math.inf if overhangs else 0.003) for width in widths)


def _codes(handle: Any) -> Iterator[tuple[int, int]]:
    """Letters outside the basic plane, such as mathematical italics, arrive as two halves."""
    high = 0
    for index in range(raw.FPDFText_CountChars(handle)):
        code = calls.code_of(handle, index)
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
        if ink.height > 1.15 * size or fonts.hangs_from_its_baseline(font):
            glyph.baseline, glyph.is_maths = ink.y - AXIS * size, True
    elif 0 < ink.top - ink.bottom < 0.52 * size:  # a font may have ready-made superscripts and subscripts
        rise, is_plain = ink.bottom - glyph.baseline, text.isascii() and text.isalnum()
        is_raised = rise > 0.22 * size if is_plain else text in "−+-" and ink.y - glyph.baseline > 0.48 * size
        is_lowered = (
            is_plain and text.isdigit() and ink.top - glyph.baseline < 0.37 * size and rise < -0.04 * size
        )
        if is_raised or is_lowered:
            glyph.baseline, glyph.size = glyph.baseline + (0.35 if is_raised else -0.15) * size, 0.65 * size


def _style(handle: Any, index: int, turn: Matrix) -> _Style:
    stated, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    raw.FPDFText_GetMatrix(handle, index, stated)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    size = abs(raw.FPDFText_GetFontSize(handle, index))
    return _style_of(name.value, size, (stated.a, stated.b, stated.c, stated.d), turn)


@lru_cache(maxsize=1024)
def _style_of(name: bytes, size: float, scaling: tuple[float, ...], turn: Matrix) -> _Style:
    """Many writers set every font at size 1 and scale it with the matrix."""
    font, (a, b, c, d, _, _) = name.decode("latin-1").rpartition("+")[2], Matrix(*scaling).then(turn)
    is_level = abs(b) <= 0.1 * a
    return _Style(
        font,
        round(size * math.hypot(c, d), 1),
        size * math.hypot(a, b),
        is_level,
        fonts.is_maths_font(font),
        fonts.is_bold_font(font),
        fonts.may_mislabel(font),
    )
