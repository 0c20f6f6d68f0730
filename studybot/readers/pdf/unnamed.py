"""Finds the glyphs that a font's own table gives no character for.

Exports from macOS number a font's glyphs from 33 in the order of their use, and leave ligatures and the small
forms of maths out of the table. pdfium then reports the number as if it were ASCII, and doesn't say so.
"""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

Unnamed = dict[str, dict[int, set[float]]]  # by font and by the reported code point: widths, in font sizes

_FIRST_CODE = 33
_LONGEST_OPENING = 500  # bytes of a font's entries before that one
_SECTION = re.compile(rb"beginbf(char|range)([^n]*)endbf")
_CHARACTER = re.compile(rb"<(\w\w)>()\s*<[^>]*>")
_RANGE = re.compile(rb"<(\w\w)>\s*<(\w\w)>\s*(?:<[^>]*>|\[[^\]]*\])")


def unnamed_glyphs(data: bytes) -> Unnamed:
    found: Unnamed = defaultdict(lambda: defaultdict(set))
    if not (numbers := [*_renumbered_fonts(data)]):
        return found
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    with suppress(Exception):  # pdfium reads damaged files that make pypdf raise almost anything
        reader = pypdf.PdfReader(io.BytesIO(data))
        for number in numbers:
            font: Any = reader.get_object(number)
            if font and "/Encoding" not in font:
                name, named = font["/BaseFont"].rpartition("+")[2], _named_codes(font)
                for code, width in enumerate(font["/Widths"][: 256 - _FIRST_CODE], _FIRST_CODE):
                    if code not in named:
                        found[name][ord(bytes([code]).decode("mac_roman"))].add(float(width) / 1000)
    return found


def _renumbered_fonts(data: bytes) -> Iterator[int]:
    """Their objects' numbers. macOS leaves them uncompressed, and walking the pages takes far longer."""
    for start in re.finditer(rb"/FirstChar %d\b" % _FIRST_CODE, data):
        before = data[max(0, start.start() - _LONGEST_OPENING) : start.start()]
        opening, _, entries = before.rpartition(b" 0 obj")
        if b"/TrueType" in entries and (number := re.search(rb"\d+$", opening[-10:])):
            yield int(number[0])


def _named_codes(font: Any) -> set[int]:
    table = font["/ToUnicode"].get_data() if "/ToUnicode" in font else b""
    return {
        code
        for kind, entries in _SECTION.findall(table)
        for first, last in (_CHARACTER if kind == b"char" else _RANGE).findall(entries)
        for code in range(int(first, 16), int(last or first, 16) + 1)
    }
