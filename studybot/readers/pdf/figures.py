"""Finds a page's figures, and lets each be found by its caption and labels. What it shows is not read."""

import re
from collections import Counter
from dataclasses import dataclass

from studybot.readers.pdf.geometry import Box, around, overlap
from studybot.readers.pdf.pages import Line, Page
from studybot.readers.pdf.paragraphs import Paragraph
from studybot.readers.typeset import ends_sentence, starts_with_bullet
from studybot.types import Region

_CAPTION = re.compile(r"(?:Figure|FIGURE|Fig\.|FIG\.) ?(?:[A-Z]?[\d.-]*\d[a-z]?(?:[:.]| [A-Z|–—(-]|$)|:)")
_TOUCHING = 14  # points
_LEAST_SIDE, _LEAST_AREA = 16, 4000
_LEAST_SHAPES = 4
_MOST_PARTS = 60  # that stand apart on one page
_FARTHEST_CAPTION = 60
_LONGEST_LABEL = 7  # words


@dataclass
class _Drawing:
    box: Box
    shapes: int = 0  # a picture counts as enough of them


def decorations(pages: list[Page]) -> set[tuple[int, ...]]:
    """The places that have something drawn in them on most pages: a logo, a background, a row of buttons."""
    seen = Counter(one for page in pages for one in {*map(place_of, page.pictures + page.shapes)})
    return {one for one, count in seen.items() if count > max(3, 0.8 * len(pages))}


def place_of(box: Box) -> tuple[int, ...]:
    return round(box.left), round(box.bottom), round(box.right), round(box.top)


def with_figures(
    paragraphs: list[Paragraph], page: Page, number: int, decorated: set[tuple[int, ...]], is_slide: bool
) -> list[Paragraph]:
    """A figure's caption is given its place, and its labels become one paragraph that has it too."""
    captions = [one for one in paragraphs if one.kind != "row" and _CAPTION.match(one.text)]
    if page.is_recognised or not (captions or page.pictures or len(page.shapes) >= _LEAST_SHAPES):
        return paragraphs
    figures: dict[int, tuple[Paragraph | None, list[Box]]] = {}
    for drawing in _drawings(page, decorated):
        box = drawing.box
        if caption := _caption_of(box, captions):
            figures.setdefault(id(caption), (caption, []))[1].append(box)
        elif drawing.shapes >= _LEAST_SHAPES and _is_large(box) and not _holds_prose(box, paragraphs):
            figures[id(drawing)] = None, [box]
    title = next((one for one in paragraphs if one.kind == "heading"), None) if is_slide else None
    for caption, boxes in figures.values():
        if _is_large(box := around(boxes)):
            paragraphs = _with_figure(paragraphs, box, caption, title, page, number)
    return paragraphs


def _drawings(page: Page, decorated: set[tuple[int, ...]]) -> list[_Drawing]:
    """What touches is one drawing."""
    parts = [
        *(_Drawing(box, _LEAST_SHAPES * _is_large(box)) for box in page.pictures),
        *(_Drawing(box, 1) for box in page.shapes),
        *(_Drawing(box) for box in page.rules if box.width < 0.65 * page.box.width),
    ]
    drawings: list[_Drawing] = []
    for part in parts:
        is_background = part.box.width > 0.95 * page.box.width and not part.shapes > 1
        if is_background or place_of(part.box) in decorated:
            continue
        left, bottom, right, top = part.box.grown(_TOUCHING, _TOUCHING)
        apart = []
        for other in drawings:
            box = other.box
            if box.left < right and box.right > left and box.bottom < top and box.top > bottom:
                part = _Drawing(around([part.box, box]), part.shapes + other.shapes)
            else:
                apart.append(other)
        if len(apart) >= _MOST_PARTS:
            apart.remove(min(apart, key=lambda one: one.shapes))
        drawings = [*apart, part]
    return drawings


def _is_large(box: Box) -> bool:
    return min(box.width, box.height) > _LEAST_SIDE and box.width * box.height > _LEAST_AREA


def _extent(lines: list[Line]) -> Box:
    return around(
        Box(line.left, line.baseline, line.right, line.baseline + 0.7 * line.size) for line in lines
    )


def _caption_of(box: Box, captions: list[Paragraph]) -> Paragraph | None:
    def distance(caption: Paragraph) -> float:
        text = _extent(caption.lines)
        # Most stand under their figures, and a figure may be in several parts.
        return (box.bottom - text.top) / 3 if text.y < box.y else text.bottom - box.top

    near = [one for one in captions if overlap(_extent(one.lines), box) > -_FARTHEST_CAPTION]
    nearest = min(near, key=distance, default=None)
    is_drawn = min(box.width, box.height) > 3
    return nearest if nearest and is_drawn and distance(nearest) < _FARTHEST_CAPTION else None


def _is_within(paragraph: Paragraph, box: Box) -> bool:
    return all(box.holds((line.left + line.right) / 2, line.baseline) for line in paragraph.lines)


def _is_label(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if paragraph.kind in ("row", "columns") or paragraph.figure or starts_with_bullet(text):
        return False
    if not paragraph.lines[0].is_level:
        return True
    is_statement = (
        (ends_sentence(text) and text.count(" ") > 1)
        or (text.endswith(":") and paragraph.kind != "heading")
        or "=" in text
        or " not read: " in text
    )
    pieces = [piece for line in paragraph.lines for piece in line.pieces]
    is_short = all(piece.text.count(" ") < _LONGEST_LABEL for piece in pieces)
    return is_short and not is_statement and not any(line.highlighted for line in paragraph.lines)


def _holds_prose(box: Box, paragraphs: list[Paragraph]) -> bool:
    """As a table, a callout and a slide's background do."""
    inside = (
        one for one in paragraphs if one.kind != "heading" and _is_within(one, box) and not _is_label(one)
    )
    filled = sum((line.right - line.left) * line.size for one in inside for line in one.lines)
    return filled > 0.12 * box.width * box.height


def _with_figure(
    paragraphs: list[Paragraph],
    box: Box,
    caption: Paragraph | None,
    title: Paragraph | None,
    page: Page,
    number: int,
) -> list[Paragraph]:
    labels = [
        one
        for one in paragraphs
        if one is not caption
        and one is not title
        and _is_within(
            one, box if one.kind == "heading" else box.grown(2 * one.lines[0].size, 2 * one.lines[0].size)
        )
        and _is_label(one)
    ]
    lines = [line for label in labels for line in label.lines]
    box = around([box, *([_extent(lines)] if lines else [])])
    names = [piece.text for label in labels for piece in _names(label)]
    if caption:
        caption.kind, caption.figure = "prose", _region(box, page)
    elif title:
        names.insert(0, title.text)
    if not names:
        return paragraphs
    lines = lines or [Line("", box.left, box.right, box.y, 0)]
    figure = Paragraph(f"[figure] {' · '.join(names)}", number, 0, "prose", lines, figure=_region(box, page))
    gone = set(map(id, labels))
    last = caption or (labels[0] if labels else paragraphs[-1])
    return [one for old in paragraphs for one in [old] * (id(old) not in gone) + [figure] * (old is last)]


def _names(label: Paragraph) -> list[Line] | list[Paragraph]:
    """Labels that stand side by side were taken for one line."""
    is_one = label.kind != "lines" and not any(line.parts for line in label.lines)
    return [label] if is_one else [piece for line in label.lines for piece in line.pieces]


def _region(box: Box, page: Page) -> Region:
    whole, part = page.as_shown.box(*page.box), page.as_shown.box(*box.shared_with(page.box))
    left, right = (round((x - whole.left) / whole.width, 3) for x in (part.left, part.right))
    top, bottom = (round((whole.top - y) / whole.height, 3) for y in (part.top, part.bottom))
    return left, top, right, bottom
