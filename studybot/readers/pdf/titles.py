"""Tells which of a page's paragraphs are titles."""

import re
from dataclasses import dataclass

from studybot.readers.pdf.pages import Line, Page
from studybot.readers.pdf.paragraphs import LARGER, Paragraph
from studybot.readers.typeset import is_numbered_title, starts_with_bullet
from studybot.text.references import is_references_title

LONGEST_TITLE = 150
_LONGEST_BOLD_TITLE = 10  # words
_MOST_SLIDE_LINES = 40
_ITEM = re.compile(r"\d+[.)] ")
_LABEL_AND_VALUE = re.compile(r"\D*: .|.*: .*\d")


@dataclass(frozen=True)
class Body:
    """How most of a document's text is set."""

    size: float
    is_bold: bool


def is_slide(page: Page) -> bool:
    return (
        page.box.width > page.box.height
        and sum(len(line.text) > 20 for line in page.lines) < _MOST_SLIDE_LINES
    )


def mark_titles(paragraphs: list[Paragraph], page: Page, body: Body) -> None:
    candidates = [one for one in paragraphs if one.kind == "prose" and _may_be_title(one)]
    if is_slide(page) and len(paragraphs) < 2 * _MOST_SLIDE_LINES and not page.is_recognised:
        # It has one title, and its other large text is what it says.
        large = [one for one in candidates if _is_large(one, body) or _heads_slide(one, paragraphs, page)]
        highest = max((one.lines[0].baseline for one in large), default=0)
        near_top = [one for one in large if highest - one.lines[0].baseline < 2 * one.size]
        if title := max(near_top, key=lambda one: one.size, default=None):
            title.kind = "heading"
        return
    for paragraph in candidates:
        if _is_large(paragraph, body) or _is_set_as_title(paragraph.lines, body):
            paragraph.kind = "heading"
    # Titles have text between them: these are the items of a list, or the labels of a figure.
    runs = (paragraphs[start : start + 4] for start in range(len(paragraphs) - 3))
    crowded = [run for run in runs if all(one.kind == "heading" and one.size == run[0].size for one in run)]
    for paragraph in (one for run in crowded for one in run):
        paragraph.kind = "prose"


def _may_be_title(paragraph: Paragraph) -> bool:
    text, first = paragraph.text, paragraph.lines[0]
    is_other = first.is_formula or starts_with_bullet(text) or len(text) > LONGEST_TITLE
    has_columns = len(first.pieces) > 1 + (
        len(first.pieces[0].text) < 10 and not first.pieces[0].text.endswith(":")
    )
    return first.is_level and not (is_other or has_columns)


def _is_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) > max(2, len(text) / 2) and not (
        text[0].islower() or text.endswith(".")
    )


def _is_large(paragraph: Paragraph, body: Body) -> bool:
    return paragraph.size > LARGER * body.size and _is_words(paragraph.text)


def _heads_slide(paragraph: Paragraph, paragraphs: list[Paragraph], page: Page) -> bool:
    is_high = page.box.top - paragraph.lines[0].baseline < 0.2 * page.box.height
    is_largest = all(paragraph.size > LARGER * other.size for other in paragraphs if other is not paragraph)
    return is_high and is_largest and _is_words(paragraph.text)


def _is_set_as_title(lines: list[Line], body: Body) -> bool:
    """For one that is no larger than the text."""
    text, is_bold = lines[0].text, lines[0].is_bold and not body.is_bold
    if len(lines) > 1 or lines[0].size < 0.85 * body.size:
        return False
    if is_bold and len(text.partition("(")[0].split()) <= _LONGEST_BOLD_TITLE and _is_words(text):
        return not _LABEL_AND_VALUE.match(text)
    is_item = _ITEM.match(text) and not (is_bold or text.isupper())
    return lines[0].size > 0.95 * body.size and (
        is_references_title(text) or (is_numbered_title(text) and not is_item)
    )
