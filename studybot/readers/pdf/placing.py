"""Joins the runs of glyphs that stand in one line of print, whenever each of them was drawn."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import starmap
from operator import attrgetter

from studybot.readers.pdf.geometry import Box, around, overlap
from studybot.readers.pdf.glyphs import Glyph
from studybot.readers.pdf.rows import SMALLER, is_script
from studybot.readers.typeset import BULLETS

_CELL_WIDTH, _CELL_HEIGHT = 200, 30  # points
_MOST_IN_A_CELL = 40  # more runs than this are the marks of a chart
_SPACE = 0.65  # font sizes: the widest gap within a line
_LONGEST_STRAY = 20  # glyphs


class _Run:
    def __init__(self, glyphs: list[Glyph]) -> None:
        self.glyphs = glyphs
        self.size = size = max(map(attrgetter("size"), glyphs))
        self.baseline = next(glyph.baseline for glyph in glyphs if glyph.size > SMALLER * size)
        self.is_maths = any(map(attrgetter("is_maths"), glyphs))
        self.box = Box(
            glyphs[0].left, self.baseline - 0.1 * size, glyphs[-1].right, self.baseline + 0.6 * size
        )
        if self.is_maths:
            self.box = around([self.box, *(glyph.ink for glyph in glyphs)])
        self.reach = self.box.grown(min(_SPACE * size, _CELL_WIDTH), 0.15 * size)

    def beside(self, glyph: Glyph) -> list[Glyph]:
        at = bisect_left(self.glyphs, glyph.left, key=attrgetter("left"))
        return self.glyphs[max(0, at - 3) : at + 2]

    def cells(self) -> Iterator[tuple[int, int]]:
        left, bottom, right, top = self.reach
        for column in range(int(left // _CELL_WIDTH), int(right // _CELL_WIDTH) + 1)[:_MOST_IN_A_CELL]:
            for row in range(int(bottom // _CELL_HEIGHT), int(top // _CELL_HEIGHT) + 1)[:_MOST_IN_A_CELL]:
                yield column, row


def in_place(runs: list[list[Glyph]]) -> list[list[Glyph]]:
    """Whatever is tangled with a formula, and has no place in its line, makes the formula a lost one."""
    level = {at: _Run(run) for at, run in enumerate(runs) if run[0].is_level}
    pairs, joined_to = _neighbours(level), dict[int, int]()

    def home(at: int) -> int:
        while at in joined_to:
            at = joined_to[at]
        return at

    for belongs in (_is_in_line, _is_scripts, _is_stray):
        for pair in pairs:
            first, second = sorted(map(home, pair))
            one, other = level[first], level[second]
            if first != second and (belongs(one, other) or belongs(other, one)):
                joined_to[second] = first
                level[first] = _Run(sorted(one.glyphs + other.glyphs, key=lambda glyph: glyph.left))
    return [level[at].glyphs if at in level else run for at, run in enumerate(runs) if at not in joined_to]


def _neighbours(runs: dict[int, _Run]) -> list[tuple[int, int]]:
    filed: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    pairs = set()
    for at, run in runs.items():
        for cell in run.cells():
            left, bottom, right, top = run.reach
            for earlier in filed[cell][-_MOST_IN_A_CELL:]:
                other = runs[earlier].reach
                if other.bottom < top and other.top > bottom and other.left < right and other.right > left:
                    pairs.add((earlier, at))
            filed[cell].append(at)
    return sorted(pairs)


def _collide(one: Glyph, other: Glyph) -> bool:
    shared_height = min(one.ink.top, other.ink.top) - max(one.ink.bottom, other.ink.bottom)
    return shared_height > 0 and overlap(one.ink, other.ink) > 0.6 * min(one.ink.width, other.ink.width) > 0


def _is_in_line(run: _Run, host: _Run) -> bool:
    """It fills the host's gaps, or carries on from one of its ends."""
    size = min(run.size, host.size)
    is_level_with = abs(run.baseline - host.baseline) < 0.2 * size and max(run.size, host.size) < 2.5 * size
    if len(run.glyphs) > len(host.glyphs) or not is_level_with:
        return False
    near = [(glyph, other) for glyph in run.glyphs for other in host.beside(glyph)]
    return any(overlap(*pair) > -_SPACE * size for pair in near) and not any(starmap(_collide, near))


def _is_scripts(run: _Run, host: _Run) -> bool:
    if run.size >= SMALLER * host.size:
        return False
    first = run.glyphs[0]
    beside = host.beside(first)
    return (
        any(overlap(first, other) > -0.25 * host.size for other in beside)
        and any(is_script(first, other) for other in beside if other.size > SMALLER * host.size)
        and not any(_collide(glyph, other) for glyph in run.glyphs for other in host.beside(glyph))
    )


def _is_stray(run: _Run, host: _Run) -> bool:
    """Marks both as lost where they meet."""
    if not host.is_maths or len(run.glyphs) > (_LONGEST_STRAY if run.is_maths else 3):
        return False
    if len(run.glyphs) > 2 * len(host.glyphs) + 4 or run.glyphs[0].text in BULLETS:
        return False
    met = [
        other
        for glyph in run.glyphs
        if glyph.size > SMALLER * run.size
        for other in host.beside(glyph)
        if other.is_maths and _are_tangled(glyph, other, is_small=run.size < 0.8 * host.size)
    ]
    for glyph in met + run.glyphs if met else ():
        glyph.is_lost = glyph.is_maths = True
    return bool(met)


def _are_tangled(glyph: Glyph, other: Glyph, is_small: bool) -> bool:
    gap = max(glyph.ink.bottom - other.ink.top, other.ink.bottom - glyph.ink.top)
    if is_small and overlap(glyph, other) > 0:  # as a limit stands under its sum
        return gap < 0.3 * other.size
    is_off_line = (
        other.size > SMALLER * glyph.size and 0.2 < abs(glyph.baseline - other.baseline) / other.size < 0.85
    )
    return is_off_line and overlap(glyph, other) > -0.5 * other.size
