"""Turns a page's glyphs into lines of text."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from itertools import pairwise
from statistics import median_high, median_low

from studybot.readers.pdf.accents import join_accents
from studybot.readers.pdf.bars import join_bars, join_braces
from studybot.readers.pdf.brackets import join_arrays, join_pieces, resize_enlarged
from studybot.readers.pdf.dots import place_dots
from studybot.readers.pdf.fonts import UNKNOWN
from studybot.readers.pdf.footnotes import mark_footnotes
from studybot.readers.pdf.form_fields import Field
from studybot.readers.pdf.geometry import Box, overlap
from studybot.readers.pdf.glyphs import Glyph, Sheet
from studybot.readers.pdf.graphics import Graphics, is_level
from studybot.readers.pdf.limits import join_limits
from studybot.readers.pdf.line_labels import mark_items, without_line_numbers
from studybot.readers.pdf.outlines import join_outlines
from studybot.readers.pdf.pages import Line, Omission, Page
from studybot.readers.pdf.placing import in_place
from studybot.readers.pdf.right_to_left import in_reading_order, is_right_to_left
from studybot.readers.pdf.rows import rows_of
from studybot.readers.pdf.stand_ins import place_fields, stand_in_for_lost_formulas, stand_in_for_pictures
from studybot.readers.pdf.strikes import struck_out
from studybot.readers.pdf.words import Word, words_of

_GUTTER = 0.8  # times the size of the text; no space between words is as wide
_SPACE = 0.4
_RELATION = re.compile(r"[=<>≤≥≈≠≡∝→⇒⇔∈⊂⊆]")


def with_lines(page: Page, glyphs: list[Glyph], graphics: Graphics, fields: list[Field], number: int) -> Page:
    sheet = Sheet(glyphs)
    join_accents(sheet)
    resize_enlarged(sheet)
    join_pieces(sheet, graphics)
    rules = join_outlines(sheet, graphics.shapes, page.rules)
    join_limits(sheet)
    struck = struck_out(sheet, rules, page.marks)
    struck_rows = rows_of(sorted(struck, key=lambda glyph: glyph.order))
    omitted = page.omitted + Counter[Omission]({"struck out": sum(len(words_of(row)) for row in struck_rows)})
    sheet.remove(struck)
    rules = join_bars(sheet, join_braces(sheet, rules))
    join_arrays(sheet)
    omitted["picture"] = stand_in_for_pictures(sheet, page.pictures, number)
    place_fields(sheet, fields)
    place_dots(sheet, graphics.dots, graphics.shapes)
    rows = without_line_numbers([words_of(row) for row in in_place(rows_of(sheet.in_order()))])
    mark_items(rows)
    mark_footnotes(rows)
    for row in rows:
        omitted["formula"] += stand_in_for_lost_formulas(row, number)
    highlights = [box for mark in page.marks if mark.highlights for box in mark.boxes]
    uprights, stops = [rule for rule in rules if not is_level(rule)], _tab_stops(rows)
    lines = [line_of(row, highlights, uprights, stops) for row in rows]
    omitted["character"] = sum(line.text.count(UNKNOWN) for line in lines)
    return replace(page, lines=lines, rules=rules, omitted=+omitted)


def _tab_stops(rows: list[list[Word]]) -> set[int]:
    """Where text starts after a wide gap, in several rows."""
    starts = Counter(
        round(after.left)
        for row in rows
        for before, after in pairwise(row)
        if after.left - before.right > _GUTTER * after.host.size
    )
    return {left for left, count in starts.items() if count > 1}


def line_of(
    words: list[Word], highlights: list[Box], uprights: list[Box], stops: Container[int] = ()
) -> Line:
    whole = _unbroken_line(words, highlights)
    crossing = [rule.x for rule in uprights if rule.bottom < whole.baseline + whole.size / 3 < rule.top]
    gaps: list[int] = []
    for at, (before, after) in enumerate(pairwise(words), 1):
        # In a row that has columns, a long entry leaves only a narrow gap before the next stop.
        least = _SPACE if gaps and round(after.left) in stops else _GUTTER
        if after.left - before.right > least * whole.size or (
            crossing and any(before.right < x < after.left for x in crossing)
        ):
            gaps.append(at)
    if not gaps or not whole.is_level:
        return whole
    cuts = pairwise([0, *gaps, len(words)])
    parts = [_unbroken_line(words[start:end], highlights) for start, end in cuts]
    if whole.is_formula and not is_right_to_left(whole.text):
        text = parts[0].text + "".join(_separator(*pair) + pair[1].text for pair in pairwise(parts))
        whole = replace(whole, text=text)
    return replace(whole, parts=parts, is_stretched=_is_stretched(words, whole.size))


def _separator(before: Line, after: Line) -> str:
    """Side by side, two formulas would read as a product."""
    is_open = before.text[-1] in ",;:" or _RELATION.match(before.text[-1]) or _RELATION.match(after.text)
    are_apart = before.is_formula and after.is_formula and after.left - before.right > 1.8 * after.size
    return "; " if are_apart and not is_open else " "


def _is_stretched(words: list[Word], size: float) -> bool:
    gaps = [after.left - before.right for before, after in pairwise(words)]
    usual = median_low(gaps)
    is_even = sum(abs(gap - usual) < 0.1 * size for gap in gaps) >= max(2, len(gaps) / 2)
    has_words = sum(any(map(str.isalpha, word.text)) for word in words) >= len(words) / 3
    # TeX stretches a space after a full stop three times as far.
    return is_even and has_words and 0.35 * size < usual < 2.5 * size and max(gaps) < 3.5 * usual


def _unbroken_line(words: list[Word], highlights: list[Box]) -> Line:
    text = " ".join(word.text for word in words)
    baseline = median_high(word.host.baseline for word in words)
    size = median_high(word.host.size for word in words)
    # Lines of a highlight overlap their neighbours, so only the middle of the letters counts.
    over = [box for box in highlights if box.bottom < baseline + size / 3 < box.top]
    marked = [
        any(overlap(box, word) > (word.right - word.left) / 3 for box in over)
        for word in (words if over else [])
        for _ in word.text.split()
    ]
    if is_right_to_left(text):
        text, marked = in_reading_order([word.glyphs for word in words]), marked[::-1]

    return Line(
        text=text,
        left=min(word.left for word in words),
        right=max(word.right for word in words),
        baseline=baseline,
        size=size,
        is_level=words[0].host.is_level,
        highlighted=marked if any(marked) else [],
        is_formula=_is_formula(words, text),
        is_bold=all(word.host.is_bold for word in words if word.text[-1].isalpha()) and words[0].host.is_bold,
        opens_bold=words[0].host.is_bold,
    )


def _is_formula(words: list[Word], text: str) -> bool:
    if not any(word.is_maths for word in words):
        return False
    most_prose = len(words) / 4 if _RELATION.search(text) else 0
    return sum(word.is_prose and word.text != "a" for word in words) <= most_prose
