"""Carries the marks on a PDF's lines over to the paragraph that they were joined into."""

import itertools
import math

from studybot.readers.pdf.marks import Mark
from studybot.readers.pdf.pages import Line


def highlighted_runs(text: str, lines: list[Line], by_line: bool) -> list[tuple[str, bool]]:
    """The text, cut between words or lines wherever highlighting starts or stops."""
    if not any(line.highlighted for line in lines):
        return [(text, False)]
    if lines[0].cells:
        return [(text, True)]
    # Joining lines changes only spaces, hyphens and bars, so the other characters can be matched by counting.
    marks = (
        marked
        for line in lines
        for word, marked in itertools.zip_longest(line.text.split(), line.highlighted, fillvalue=False)
        for _ in range(_length(str(word)))
    )
    separator = "\n" if by_line else " "
    units, marked = [], False
    for unit in text.split(separator):
        own = [*itertools.islice(marks, _length(unit))]
        marked = any(own) if own else marked
        units.append((unit, marked))
    runs = itertools.groupby(units, key=lambda pair: pair[1])
    return [(separator.join(unit for unit, _ in run), marked) for marked, run in runs]


def _length(text: str) -> int:
    return len(text) - sum(map(text.count, " -|"))


def distance(mark: Mark, lines: list[Line]) -> float:
    """From a mark's first box to the nearest line, in points."""
    x, y = mark.boxes[0].x, mark.boxes[0].y
    spans = (
        math.hypot(max(line.left - x, x - line.right, 0), line.baseline + line.size / 3 - y) for line in lines
    )
    return min(spans, default=0)
