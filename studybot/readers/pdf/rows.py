"""Groups glyphs into rows of print, each with its superscripts and subscripts."""

from studybot.readers.pdf.geometry import overlap
from studybot.readers.pdf.glyphs import Glyph
from studybot.readers.pdf.right_to_left import is_right_to_left
from studybot.readers.typeset import BULLETS

SMALLER = 0.88  # times the size of the text that a script belongs to
_LONGEST_ROW = 300  # glyphs
_SCRIPT_GAP = 0.7  # font sizes: a mass number has a space before it


def is_script(glyph: Glyph, host: Glyph) -> bool:
    """Going by size and height alone."""
    size, rise = host.size, glyph.baseline - host.baseline
    is_bullet = host.text in BULLETS or (glyph.text in BULLETS and glyph.left < host.left)
    if abs(rise) < 0.05 * size or glyph.size < 0.4 * size or is_bullet:
        return False
    if glyph.size >= SMALLER * size:  # raised by hand, with no change of size
        is_touching = abs(glyph.left - host.right) < 0.15 * size and glyph.size < size / SMALLER
        return is_touching and 0.27 * size < abs(rise) < 0.6 * size and glyph.text.isalnum()
    lowest = min(host.baseline - 0.55 * size, host.ink.bottom - 0.3 * size)
    return lowest < glyph.baseline < max(host.baseline + 0.75 * size, host.ink.top)


def end_of_scripts(row: list[Glyph], start: int, host: Glyph) -> int:
    """Where the scripts that begin at `start` end, which is `start` itself if none does."""
    end, right = start, max(host.right, row[start - 1].right) if start else row[0].left
    while end < len(row) and _is_next_script(row[end], row[start] if end > start else None, host, right):
        right, end = max(right, row[end].right), end + 1
    return end


def _is_next_script(glyph: Glyph, first: Glyph | None, host: Glyph, right: float) -> bool:
    if glyph.left - right > _SCRIPT_GAP * host.size:
        return False
    if first and abs(glyph.baseline - first.baseline) < 0.05 * host.size and glyph.size == first.size:
        return True
    is_nested = first is not None and glyph.size < SMALLER * first.size and is_script(glyph, first)
    return is_nested or is_script(glyph, host)


def rows_of(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """The runs that are drawn in one go, which are whole rows in most files. Level ones go left to right."""
    rows: list[_Row] = []
    takes = None
    for glyph in glyphs:
        if not (takes and takes(glyph)):
            rows.append(_Row(glyph))
            takes = rows[-1].takes
    return [row.finished() for row in rows]


class _Row:
    def __init__(self, first: Glyph) -> None:
        self._glyphs, self._host, self._right = [first], first, first.right
        self._script: Glyph | None = None
        self._went_back = False

    def takes(self, glyph: Glyph) -> bool:
        host = self._host
        if glyph.baseline == host.baseline and glyph.left >= host.left and glyph.is_level and host.is_level:
            self._host, self._script = glyph, None  # as for nearly every glyph
        elif not (glyph.is_level and host.is_level):
            if glyph.is_level or host.is_level or glyph.follows_break:
                return False
        elif glyph.right > host.left and _is_next_script(glyph, self._script, host, self._right):
            self._script = self._script or glyph
        elif self._is_in_line(glyph):
            self._host, self._script = glyph, None
        else:
            return False
        self._glyphs.append(glyph)
        if glyph.right > self._right:
            self._right = glyph.right
        return True

    def _is_in_line(self, glyph: Glyph) -> bool:
        host = self._host
        if abs(glyph.baseline - host.baseline) > 0.3 * min(glyph.size, host.size):
            # What came first may be a script, as a footnote's mark is.
            is_near = -0.3 < (glyph.left - self._right) / glyph.size < 1
            return (
                is_near
                and (is_script(host, glyph) or host.text in BULLETS)
                and abs(glyph.baseline - host.baseline) < 0.75 * glyph.size
            )
        if glyph.left >= host.left:
            return True
        fits = is_right_to_left(glyph.text + host.text) or all(
            overlap(glyph, other) < 0.5 * (glyph.right - glyph.left) for other in self._glyphs[-_LONGEST_ROW:]
        )
        self._went_back |= fits
        return fits

    def finished(self) -> list[Glyph]:
        return sorted(self._glyphs, key=lambda glyph: glyph.left) if self._went_back else self._glyphs
