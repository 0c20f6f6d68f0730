"""A page's glyphs with their places, and a way to find those near a place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from studybot.readers.pdf.geometry import Box, around

AXIS = 0.25  # font sizes above the baseline: where a fraction's bar and the middle of a bracket stand
STRETCHY = frozenset("()[]{}⟨⟩⌊⌋⌈⌉|‖∣∑∏∐∫∬∭∮⋃⋂⋀⋁⨀⨁⨂⨄⨆")
_CELL = 24  # points


@dataclass(slots=True, eq=False)
class Glyph:
    """One character, or a part of a formula that has been put together already."""

    text: str
    ink: Box
    left: float  # with the room that the font leaves round the ink
    right: float
    baseline: float
    size: float
    order: int  # in which the page draws it
    is_level: bool = True
    is_maths: bool = False
    is_bold: bool = False
    follows_space: bool = False
    follows_break: bool = False
    is_composite: bool = False
    is_fraction: bool = False
    has_limits: bool = False
    is_apart: bool = False  # it is a word of its own
    is_lost: bool = False  # it is in a formula that can't be put together


def combined(text: str, members: list[Glyph], baseline: float, size: float, bar: Box | None = None) -> Glyph:
    ink = around([*(member.ink for member in members), *([bar] if bar else [])])
    left = min(ink.left, *(member.left for member in members))
    right = max(ink.right, *(member.right for member in members))
    order, is_lost = min(member.order for member in members), any(member.is_lost for member in members)
    return Glyph(
        text, ink, left, right, baseline, size, order, is_maths=True, is_composite=True, is_lost=is_lost
    )


_Cells = defaultdict[tuple[int, int], list[tuple[float, float, Glyph]]]  # each with the middle of its ink


class Sheet:
    """The glyphs of one page while its formulas are put together."""

    def __init__(self, glyphs: list[Glyph]) -> None:
        self._present = dict.fromkeys(glyphs)
        self._cells: _Cells | None = None  # plain pages never need them
        self._ordered: list[Glyph] | None = glyphs

    def __contains__(self, glyph: Glyph) -> bool:
        return glyph in self._present

    def in_order(self) -> list[Glyph]:
        if self._ordered is None:
            self._ordered = sorted(self._present, key=attrgetter("order"))
        return self._ordered

    def within(self, box: Box) -> list[Glyph]:
        """The level glyphs with the middle of their ink in the box, from left to right."""
        if self._cells is None:
            self._cells = defaultdict(list)
            self._file(self._present)
        left, bottom, right, top = box
        inside = [
            glyph
            for cell in _cells_under(box)
            for x, y, glyph in self._cells.get(cell, ())
            if left <= x <= right and bottom <= y <= top and glyph in self._present
        ]
        return sorted(inside, key=attrgetter("left", "order"))

    def remove(self, glyphs: Iterable[Glyph]) -> None:
        for glyph in glyphs:
            self._present.pop(glyph, None)
            self._ordered = None

    def replace(self, members: Iterable[Glyph], whole: Glyph) -> None:
        self.remove(members)
        self._present[whole] = self._ordered = None
        self._file([whole])

    def _file(self, glyphs: Iterable[Glyph]) -> None:
        if self._cells is not None:
            for glyph in glyphs:
                if glyph.is_level:
                    left, bottom, right, top = glyph.ink
                    x, y = (left + right) / 2, (bottom + top) / 2
                    self._cells[int(x // _CELL), int(y // _CELL)].append((x, y, glyph))


def _cells_under(box: Box) -> Iterator[tuple[int, int]]:
    for column in range(int(box.left // _CELL), int(box.right // _CELL) + 1):
        for row in range(int(box.bottom // _CELL), int(box.top // _CELL) + 1):
            yield column, row
