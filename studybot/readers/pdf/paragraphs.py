"""Groups the lines of a page into paragraphs and the rows of tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from studybot.readers.pdf.geometry import overlap
from studybot.readers.pdf.pages import Line
from studybot.readers.pdf.text_boxes import boxes_of
from studybot.readers.typeset import LineJoiner, ends_sentence, is_numbered_title, runs_on, starts_with_bullet
from studybot.text.references import is_references_title
from studybot.types import BlockKind, Region

LARGER = 1.12  # times the size of the body text
_LIST_NUMBER = re.compile(r"(?:\[\d{1,3}\]|\d\d?[.):]|\(?(?:[a-hA-H]|[ivx]{1,4})\)|[a-h]\.) ")
_UNFINISHED = re.compile(r"(?:[,:(/&–-]|\b(?:an?|the|of|to|in|on|for|and|or|by|with|from|is|are))$")
_NEARBY = 5  # lines
_OPERATORS = tuple("=+−-×·<>≤≥≈≡→⇒")


@dataclass
class Paragraph:
    text: str
    page: int
    size: float
    kind: BlockKind
    lines: list[Line]
    continues: bool = False
    comments: list[str] = field(default_factory=list)
    figure: Region | None = None


def line_spacing(lines: list[Line]) -> float:
    """The usual step between the lines of a paragraph, in font sizes."""
    steps = Counter(
        round((line.baseline - following.baseline) / line.size, 1)
        for line, following in pairwise(lines)
        if runs_on(line.text, following.text)
        and line.size < line.baseline - following.baseline < 3 * line.size
    )
    return steps.most_common(1)[0][0] if steps else 1.2


def paragraphs_of(lines: list[Line], page: int, spacing: float, joiner: LineJoiner) -> list[Paragraph]:
    groups: list[list[Line]] = []
    ended = {id(line) for box in boxes_of(lines) for line in _ended_by_hand(box.lines)}
    for line in lines:
        if not groups or _opens_paragraph(groups[-1], line, spacing) or id(groups[-1][-1]) in ended:
            groups.append([])
        groups[-1].append(line)
    paragraphs = []
    for group in groups:
        if group[0].cells:
            paragraphs.append(
                Paragraph(
                    group[0].text, page, group[0].size, "columns" if group[0].is_header else "row", group
                )
            )
            continue
        rows = _rows(group)
        kind: BlockKind = "lines" if _is_table(rows) else "prose"
        text = "\n".join(rows) if kind == "lines" else joiner.join([line.text for line in group])
        paragraphs.append(Paragraph(text, page, group[0].size if group[0].is_level else 0, kind, group))
    return paragraphs


def _ended_by_hand(lines: list[Line]) -> Iterator[Line]:
    """Those of a box that had room for the next line's first word, as the lines of an address have."""
    wrapped = [
        runs_on(line.text, following.text) and line.text.count(" ") > 2 for line, following in pairwise(lines)
    ]
    widest: dict[int, float] = {}
    for line in lines:
        widest[round(line.size / 3)] = max(line.right, widest.get(round(line.size / 3), line.right))
    for at, (line, following) in enumerate(pairwise(lines)):
        if following.text[0].islower() or following.is_formula or not line.is_level:
            continue
        is_title = line.is_bold and not following.opens_bold and line.text[0].isdigit()
        if line.baseline - following.baseline < 0.8 * line.size or (
            _UNFINISHED.search(line.text[-6:]) and not is_title
        ):
            continue
        near = range(max(0, at - _NEARBY), min(len(wrapped), at + _NEARBY))
        edge = min((lines[one].right for one in near if wrapped[one]), default=widest[round(line.size / 3)])
        word = (following.right - following.left) * (len(following.text.split()[0]) + 1) / len(following.text)
        is_centred = (
            abs(line.left - following.left)
            > line.size
            > abs(line.left + line.right - following.left - following.right)
        )
        if edge - line.right > 1.3 * word + line.size and not is_centred:
            yield line


def _rows(lines: list[Line]) -> list[str]:
    """With a bar at each wide gap."""
    rows: list[str] = []
    for previous, line in pairwise([lines[0], *lines]):
        text = line.text if line.is_stretched else " | ".join(part.text for part in line.pieces)
        if rows and abs(previous.baseline - line.baseline) < 0.8 * max(previous.size, line.size):
            rows[-1] += (" | " if line.left - previous.right > line.size else " ") + text
        else:
            rows.append(text)
    return rows


def _is_table(rows: list[str]) -> bool:
    """For rows whose columns don't line up."""
    tabular = sum(row.count(" | ") > 1 or (row[-1].isdigit() and " " in row) for row in rows)
    return len(rows) > 2 and tabular > len(rows) / 2


def _opens_paragraph(paragraph: list[Line], line: Line, spacing: float) -> bool:
    previous = paragraph[-1]
    if previous.cells or line.cells or line.text.startswith("[note "):
        return True
    if not (previous.is_level and line.is_level):
        return previous.is_level != line.is_level
    size = max(previous.size, line.size)
    drop = previous.baseline - line.baseline
    if abs(drop) < 0.8 * size:
        return size > 1.3 * min(previous.size, line.size) and overlap(previous, line) < -3 * size
    if previous.is_formula and _LIST_NUMBER.match(line.text):
        return True
    follows_maths = previous.is_formula or (
        line.left > previous.left + 2 * size and _ends_in_maths(previous.text)
    )
    if line.is_formula and follows_maths:  # run together, two equations would read as one
        is_numbered = bool(previous.parts) and previous.text.endswith(")")
        goes_on = previous.text.endswith((*_OPERATORS, ",")) or line.text.startswith((*_OPERATORS, "where "))
        return is_numbered or not goes_on
    if line.opens_with_label:
        return True
    if starts_with_bullet(line.text) or is_references_title(previous.text):
        return True
    # Short lines are often bits of a formula, whose size says nothing about the paragraph's.
    first = paragraph[0]
    if (
        max(first.size, line.size) > LARGER * min(first.size, line.size)
        and min(len(first.text), len(line.text)) > 3
    ):
        return drop > (spacing + 0.25) * size or not runs_on(previous.text, line.text) or drop < 0
    if drop < 0 or drop > (spacing + 0.25) * size:
        return (
            not runs_on(previous.text, line.text)
            or drop > 3 * size
            or len(previous.text) < 25 < len(line.text)
        )
    if _LIST_NUMBER.match(line.text) and (
        (_is_list_item(first.text) and (line.left < first.left + size or len(paragraph) == 1))
        or previous.text.endswith((".", ":", "?"))
    ):
        return True
    if len(paragraph) == 1 and is_numbered_title(first.text) and first.right < line.right - 3 * size:
        return not line.text[0].islower()
    is_indented = 0.7 * size < line.left - previous.left < 4 * size and not _is_list_item(first.text)
    ended_early = previous.right < max(line.right, first.right) - 6 * size
    leaves_list = _is_list_item(first.text) and line.left < first.left - size / 2
    return ends_sentence(previous.text) and (is_indented or ended_early or leaves_list)


def _ends_in_maths(text: str) -> bool:
    last = text.rpartition(" ")[2]
    return not (last.endswith((":", ",", "-")) or (len(last) > 1 and last.strip("()“”").isalpha()))


def _is_list_item(text: str) -> bool:
    return starts_with_bullet(text) or _LIST_NUMBER.match(text) is not None
