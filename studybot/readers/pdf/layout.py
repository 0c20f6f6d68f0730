"""Puts a PDF's lines in reading order, without the page numbers, headers and footers round them."""

import bisect
import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise

from studybot.readers.pdf.grids import with_grids
from studybot.readers.pdf.pages import Line, Page
from studybot.readers.pdf.right_to_left import is_right_to_left
from studybot.readers.pdf.tables import with_aligned_tables
from studybot.readers.pdf.text_boxes import from_the_top
from studybot.readers.typeset import LineJoiner

_PAGE_NUMBER = re.compile(r"[-– ]{0,2}(?:(?:[Pp]age )?\d{1,4}(?: ?(?:/|of) ?\d{1,4})?|[ivx]{1,5})[-– ]{0,2}")
_MARGIN = 0.15  # of the page's height
_LEAST_COLUMN_LINES = 4
_LONGEST_LABEL = 6


def reading_order(
    pages: list[Page], largest_body_size: float, joiner: LineJoiner
) -> tuple[list[list[Line]], dict[str, int]]:
    """Each row of a table comes as one line. Also gives the headers and footers, with their last pages."""
    margins = [_margin_lines(page, largest_body_size) for page in pages]
    seen = Counter(pattern for lines in margins for pattern in {*map(_pattern, lines)})
    least = 2 if len(pages) < 7 else 3  # left and right pages may differ
    ordered = []
    wording: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for number, (page, lines) in enumerate(zip(pages, margins, strict=True), 1):
        running = {id(line) for line in lines if seen[_pattern(line)] >= least}
        running |= {id(line) for line in page.lines if line.text == str(number) and _is_in_corner(line, page)}
        gridded = with_grids(page.lines, page.rules, joiner)
        kept = without_page_number([line for line in gridded if id(line) not in running] or gridded)
        if len(kept) < len(gridded):
            for line in (line for line in gridded if id(line) in running):
                wording[_pattern(line)[0]].append((line.text, number))
        columns = (with_aligned_tables(column, page.rules, joiner) for column in _by_column(kept))
        ordered.append([line for column in columns for line in from_the_top(column)])
    return ordered, {
        found[0][0] if found[0][0] == found[-1][0] else unnumbered: found[-1][1]
        for unnumbered, found in wording.items()
        if unnumbered.count(" ") > 1
    }


def _is_in_corner(line: Line, page: Page) -> bool:
    box = page.box
    is_at_end = min(box.top - line.baseline, line.baseline - box.bottom) < _MARGIN * box.height
    return is_at_end and min(line.left - box.left, box.right - line.right) < 0.06 * box.width


def _pattern(line: Line) -> tuple[str, int]:
    """A header may open or close with the page's number."""
    return re.sub(r"^\W*\d+|\d+(?: ?(?:/|of) ?\d+)?\W*$", "", line.text).strip(), round(line.baseline / 4)


def _margin_lines(page: Page, largest_size: float) -> list[Line]:
    """Those of the top and bottom two rows that stand in the margin, apart from the text."""
    found = []
    for direction, edge in ((-1, page.box.top), (1, page.box.bottom)):
        inward = sorted(
            (line for line in page.lines if line.is_level), key=lambda line: direction * line.baseline
        )
        for count, (line, following) in enumerate(pairwise(inward[:5]), 1):
            if abs(line.baseline - edge) > _MARGIN * page.box.height or line.size > largest_size:
                break
            if abs(following.baseline - line.baseline) > 1.7 * line.size:
                found += inward[:count]
    return found


def without_page_number(lines: list[Line]) -> list[Line]:
    by_height = sorted(lines, key=lambda line: line.baseline)
    numbers = [line for line in by_height[:1] + by_height[-1:] if _PAGE_NUMBER.fullmatch(line.text)]
    return [line for line in lines if not numbers or line is not numbers[0]]


def _by_column(lines: list[Line]) -> list[list[Line]]:
    """A file may draw two columns in any order, even row by row. Within a column its order is kept."""
    level = [line for line in lines if line.is_level]
    middle = _gutter(
        [part for line in level if not line.cells for part in _stretches(line) if _is_prose(part)]
    )
    if middle is None:
        return [lines]
    pieces = [piece for line in level for piece in _cut(line, middle)]
    spanning = sorted(-line.baseline for line in pieces if line.left < middle < line.right)
    starts_right = sum(is_right_to_left(line.text) for line in pieces) > len(pieces) / 2

    def place(line: Line) -> tuple[int, int]:
        """A line across both columns ends them, and two more start under it."""
        side = starts_right if line.right <= middle else not starts_right if line.left >= middle else 2
        return bisect.bisect_left(spanning, -line.baseline), side

    runs = groupby(sorted(pieces, key=place), key=lambda line: place(line)[1])
    return [*([*run] for _, run in runs), [line for line in lines if not line.is_level]]


def _stretches(line: Line) -> list[Line]:
    """The gap after a list's label, or between justified words, starts no column."""
    return [line] if line.is_stretched or len(line.pieces[0].text) <= _LONGEST_LABEL else line.pieces


def _gutter(prose: list[Line]) -> float | None:
    """A point just left of the second column, if there is one."""
    left_edge = min((line.left for line in prose), default=0)
    width = max((line.right for line in prose), default=0) - left_edge
    wide = [line for line in prose if line.right - line.left > width / 4]
    starts = sorted(line.left for line in wide if 0.4 * width < line.left - left_edge < 0.7 * width)
    if len(starts) < _LEAST_COLUMN_LINES:
        return None
    middle = starts[len(starts) // 10] - 3
    return middle if sum(line.right < middle for line in wide) >= _LEAST_COLUMN_LINES else None


def _is_prose(line: Line) -> bool:
    return sum(word.isalpha() for word in line.text.split()) >= 4


def _cut(line: Line, middle: float) -> list[Line]:
    """A table's rows have gaps too, but more of them, or no prose."""
    is_two_lines = 2 <= len(line.parts) <= 3 and any(
        a.right < middle < b.left for a, b in pairwise(line.parts)
    )
    return line.parts if is_two_lines and sum(map(_is_prose, line.parts)) >= len(line.parts) - 1 else [line]
