"""Highlights exported from react-pdf-highlighter: a list, or lists grouped under any keys."""

import re
from dataclasses import dataclass

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from studybot.readers.highlights.clippings import comment_block
from studybot.readers.typeset import LineJoiner, ends_sentence, is_numbered_title, runs_on, starts_with_bullet
from studybot.text.cleaning import clean_text, one_line
from studybot.types import Block, Document, Location

# Shares of the page's height. A wider gap could hide a section title that was not highlighted.
_PARAGRAPH_GAP = 0.015
_TWO_LINES = 0.025
_MAX_FOOTNOTES = 3
# Some exporters turn line ends into spaces, which leaves only the hyphen to mark them.
_FLATTENED_LINE_END = re.compile(r"(?<=[a-z]-) (?=[a-z])")


class _Rect(BaseModel):
    x1: FiniteFloat = 0
    y1: FiniteFloat = 0
    y2: FiniteFloat = 0
    width: FiniteFloat = 0  # of the page, at the zoom of the moment
    height: FiniteFloat = 0
    page: int | None = Field(None, alias="pageNumber", ge=0, lt=1_000_000)


class _Position(BaseModel):
    rect: _Rect = Field(_Rect(pageNumber=None), alias="boundingRect")
    page: int | None = Field(None, alias="pageNumber", ge=0, lt=1_000_000)


class _Text(BaseModel):
    text: str | None = None


class _Highlight(BaseModel):
    position: _Position
    content: _Text = _Text()
    comment: _Text | str | None = None


@dataclass
class _Excerpt:
    lines: list[str]
    comment: str
    page: int | None
    top: float
    bottom: float
    in_right_half: bool
    continues: bool = False


def is_highlights(value: object) -> bool:
    positions = (item.get("position") for item in _items(value) if isinstance(item, dict))
    return any(isinstance(position, dict) and "boundingRect" in position for position in positions)


def read_highlights(value: object) -> Document:
    found = [
        _excerpt(highlight) for highlight in TypeAdapter(list[_Highlight]).validate_python(_items(value))
    ]
    excerpts = _in_reading_order([excerpt for excerpt in found if excerpt.lines or excerpt.comment])
    joiner = LineJoiner(line for excerpt in excerpts for line in excerpt.lines)
    blocks: list[Block] = []
    comments: list[Block] = []
    heading = None
    for index, excerpt in enumerate(excerpts):
        if not excerpt.continues:
            # Comments wait until here so that they never part the halves of a sentence.
            blocks += comments
            comments = []
            if index and not _directly_follows(excerpts[index - 1], excerpt):
                heading = None
        for number, (lines, is_title) in enumerate(_paragraphs(excerpt.lines)):
            text = joiner.join(lines)
            heading = text if is_title else heading
            blocks.append(
                Block(
                    text=text,
                    location=Location(page=excerpt.page, heading=heading),
                    highlighted=True,
                    kind="heading" if is_title else "prose",
                    continues=excerpt.continues and number == 0,
                )
            )
        location = Location(page=excerpt.page, heading=heading)
        comments.append(comment_block(excerpt.comment, location))
    textless = len(found) - len(excerpts)
    warnings = [f"Highlights with no text, such as pictures, were left out: {textless}."] if textless else []
    return Document(blocks=blocks + comments, warnings=warnings)


def _items(value: object) -> list[object]:
    if isinstance(value, dict):
        if "position" in value:
            return [value]
        groups = (group if isinstance(group, list) else [group] for group in value.values())
        return [item for group in groups if any(map(_has_position, group)) for item in group]
    return value if isinstance(value, list) else []


def _has_position(item: object) -> bool:
    return isinstance(item, dict) and "position" in item


def _excerpt(highlight: _Highlight) -> _Excerpt:
    rect, comment = highlight.position.rect, highlight.comment
    text = _FLATTENED_LINE_END.sub("\n", clean_text(highlight.content.text or ""))
    return _Excerpt(
        lines=[one_line(line) for line in text.split("\n") if line.strip()],
        comment=(comment.text if isinstance(comment, _Text) else comment) or "",
        page=highlight.position.page or rect.page or None,
        top=rect.y1 / (rect.height or 1),
        bottom=rect.y2 / (rect.height or 1),
        in_right_half=rect.x1 > 0.48 * rect.width,
    )


def _in_reading_order(excerpts: list[_Excerpt]) -> list[_Excerpt]:
    # On a page of one column, a highlight of several lines always reaches the left margin.
    two_column_pages = {e.page for e in excerpts if e.in_right_half and e.bottom - e.top > _TWO_LINES}
    ordered: list[_Excerpt] = []
    for excerpt in sorted(
        excerpts, key=lambda e: (e.page or 0, e.page in two_column_pages and e.in_right_half, e.top)
    ):
        first_half = _find_first_half(ordered, excerpt)
        excerpt.continues = first_half is not None
        ordered.insert(len(ordered) if first_half is None else first_half + 1, excerpt)
    return ordered


def _find_first_half(earlier: list[_Excerpt], excerpt: _Excerpt) -> int | None:
    """The index of the highlight whose last sentence `excerpt` finishes, looking past footnotes."""
    for index in reversed(range(len(earlier))[-1 - _MAX_FOOTNOTES :]):
        candidate = earlier[index]
        pages_turned = (excerpt.page or 0) - (candidate.page or 0)
        is_in_next_column = pages_turned == 0 and excerpt.in_right_half and not candidate.in_right_half
        is_overleaf = (pages_turned == 1 or is_in_next_column) and candidate.bottom > max(excerpt.top, 0.6)
        is_next = is_overleaf or _directly_follows(candidate, excerpt)
        if is_next and candidate.lines and excerpt.lines and runs_on(candidate.lines[-1], excerpt.lines[0]):
            return index
        if not is_overleaf:
            break
    return None


def _directly_follows(previous: _Excerpt, excerpt: _Excerpt) -> bool:
    return previous.page == excerpt.page and -_TWO_LINES < excerpt.top - previous.bottom < _PARAGRAPH_GAP


def _paragraphs(lines: list[str]) -> list[tuple[list[str], bool]]:
    """Each paragraph's lines, and whether it is a section title."""
    full_width = max(map(len, lines), default=0)
    paragraphs: list[tuple[list[str], bool]] = []
    for index, line in enumerate(lines):
        previous = lines[index - 1] if index else "."
        next_is_lower = index + 1 < len(lines) and lines[index + 1][0].islower()
        follows_title = bool(paragraphs) and paragraphs[-1][1]
        is_title = (
            is_numbered_title(line) and (follows_title or ends_sentence(previous)) and not next_is_lower
        )
        previous_ended_early = ends_sentence(previous) and len(previous) < 0.85 * full_width
        if not index or is_title or follows_title or starts_with_bullet(line) or previous_ended_early:
            paragraphs.append(([], is_title))
        paragraphs[-1][0].append(line)
    return paragraphs
