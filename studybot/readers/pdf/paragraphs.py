"""Groups the lines of a page into paragraphs, titles and the rows of tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from studybot.readers.pdf.pages import Line
from studybot.readers.typeset import LineJoiner, ends_sentence, is_numbered_title, runs_on, starts_with_bullet
from studybot.text.references import is_references_title
from studybot.types import BlockKind

LARGER = 1.12  # times the size of the body text
LONGEST_TITLE = 150
_LIST_NUMBER = re.compile(r"(?:\[\d{1,3}\]|\d\d?[.)]) ")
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


def line_spacing(lines: list[Line]) -> float:
    """The usual step between the lines of a paragraph, in font sizes."""
    steps = Counter(
        round((line.baseline - following.baseline) / line.size, 1)
        for line, following in pairwise(lines)
        if runs_on(line.text, following.text)
        and line.size < line.baseline - following.baseline < 3 * line.size
    )
    return steps.most_common(1)[0][0] if steps else 1.2


def paragraphs_of(
    lines: list[Line], page: int, body_size: float, spacing: float, joiner: LineJoiner
) -> list[Paragraph]:
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or _opens_paragraph(groups[-1], line, spacing):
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
        kind: BlockKind = (
            "lines" if _is_table(rows) else "heading" if _is_title(group, body_size) else "prose"
        )
        text = "\n".join(rows) if kind == "lines" else joiner.join([line.text for line in group])
        paragraphs.append(Paragraph(text, page, group[0].size if group[0].is_level else 0, kind, group))
    # Titles have text between them: these are the items of a list, or the labels of a figure.
    for index in _crowded_titles(paragraphs):
        paragraphs[index].kind = "prose"
    return paragraphs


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


def _is_title(lines: list[Line], body_size: float) -> bool:
    text, first = " ".join(line.text for line in lines), lines[0]
    if not first.is_level or first.is_formula or starts_with_bullet(text) or len(text) > LONGEST_TITLE:
        return False
    if len(lines) == 1 and (is_numbered_title(text) or is_references_title(text)):
        return first.size > 0.95 * body_size
    is_words = sum(map(str.isalpha, text)) > max(2, len(text) / 2)
    return first.size > LARGER * body_size and is_words and not (text[0].islower() or text.endswith("."))


def _crowded_titles(paragraphs: list[Paragraph]) -> set[int]:
    crowded: set[int] = set()
    for start in range(len(paragraphs) - 3):
        run = paragraphs[start : start + 4]
        if all(paragraph.kind == "heading" and paragraph.size == run[0].size for paragraph in run):
            crowded.update(range(start, start + 4))
    return crowded


def _opens_paragraph(paragraph: list[Line], line: Line, spacing: float) -> bool:
    previous = paragraph[-1]
    if previous.cells or line.cells or line.text.startswith("[note "):
        return True
    if not (previous.is_level and line.is_level):
        return previous.is_level != line.is_level
    size = max(previous.size, line.size)
    drop = previous.baseline - line.baseline
    if abs(drop) < 0.8 * size:
        return False
    if previous.is_formula and line.is_formula:  # run together, two equations would read as one
        is_numbered = bool(previous.parts) and previous.text.endswith(")")
        goes_on = previous.text.endswith((*_OPERATORS, ",")) or line.text.startswith((*_OPERATORS, "where "))
        return is_numbered or not goes_on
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
        _LIST_NUMBER.match(first.text) or previous.text.endswith((".", ":"))
    ):
        return True
    if len(paragraph) == 1 and is_numbered_title(first.text) and first.right < line.right - 3 * size:
        return not line.text[0].islower()
    is_indented = 0.7 * size < line.left - previous.left < 4 * size and not _is_list_item(first.text)
    ended_early = previous.right < max(line.right, first.right) - 6 * size
    return ends_sentence(previous.text) and (is_indented or ended_early)


def _is_list_item(text: str) -> bool:
    return starts_with_bullet(text) or _LIST_NUMBER.match(text) is not None
