"""Orders the boxes of text on a page by where they stand. Where that leaves a choice, drawing decides."""

from collections.abc import Iterator
from dataclasses import dataclass

from studybot.readers.pdf.geometry import overlap
from studybot.readers.pdf.pages import Line

_MOST_BOXES = 150  # more than this is a chart or a map, which has no order
_LARGEST_STEP = 2.6  # font sizes from one line to the next


@dataclass(eq=False)
class TextBox:
    lines: list[Line]
    left: float
    right: float

    def is_over(self, other: "TextBox") -> bool:
        return (
            min(self.lines[0].baseline, self.lines[-1].baseline) - other.lines[0].baseline
            > 0.5 * other.lines[0].size
        )


def boxes_of(lines: list[Line]) -> list[TextBox]:
    """Runs of lines, each of which stands just under the one before it."""
    boxes: list[TextBox] = []
    for line in lines:
        if boxes and _goes_on(box := boxes[-1], line):
            box.lines.append(line)
            box.left, box.right = min(box.left, line.left), max(box.right, line.right)
        else:
            boxes.append(TextBox([line], line.left, line.right))
    return boxes


def _goes_on(box: TextBox, line: Line) -> bool:
    last = box.lines[-1]
    if last.cells and line.cells and not line.is_header:
        return True
    step = (last.baseline - line.baseline) / max(last.size, line.size)
    return -0.3 < step < _LARGEST_STEP and overlap(box, line) > -line.size


def from_the_top(lines: list[Line]) -> list[Line]:
    boxes = boxes_of([line for line in lines if line.is_level])
    if not 1 < len(boxes) <= _MOST_BOXES:
        return lines
    above = {box: [one for one in boxes if one.is_over(box) and overlap(one, box) > 0] for box in boxes}
    described = _descriptions(above)
    highest = max(boxes, key=lambda box: box.lines[0].baseline)
    is_title = all(highest.is_over(box) for box in boxes if box is not highest)
    done: set[TextBox] = set()

    def in_turn(box: TextBox) -> Iterator[Line]:
        if box not in done:
            for earlier in above[box]:
                yield from in_turn(earlier)
        if box not in done:
            done.add(box)
            yield from box.lines
            if box in described and done.issuperset(above[described[box]]):
                yield from in_turn(described[box])

    ordered = [line for box in [highest] * is_title + boxes for line in in_turn(box)]
    return ordered + [line for line in lines if not line.is_level]


def _is_label_of(label: TextBox, box: TextBox) -> bool:
    line = label.lines[0]
    is_short = len(label.lines) == 1 and 1.5 * len(line.text) < sum(len(one.text) for one in box.lines)
    return is_short and not line.is_formula and _goes_on(label, box.lines[0])


def _descriptions(above: dict[TextBox, list[TextBox]]) -> dict[TextBox, TextBox]:
    """For each label of one line, the box that stands just under it, if there is only one."""
    under: dict[TextBox, list[TextBox]] = {}
    for box, higher in above.items():
        for label in higher:
            if _is_label_of(label, box):
                under.setdefault(label, []).append(box)
    return {label: boxes[0] for label, boxes in under.items() if len(boxes) == 1}
