"""Turns a page's glyphs into lines of text."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median_high, median_low

from studybot.readers.pdf.accents import join_accents
from studybot.readers.pdf.bars import join_bars, join_braces
from studybot.readers.pdf.brackets import join_arrays, join_pieces, resize_enlarged
from studybot.readers.pdf.fonts import UNKNOWN
from studybot.readers.pdf.footnotes import mark_footnotes
from studybot.readers.pdf.geometry import Box, overlap
from studybot.readers.pdf.glyphs import Glyph, Sheet
from studybot.readers.pdf.graphics import is_level
from studybot.readers.pdf.limits import join_limits
from studybot.readers.pdf.pages import Line, Omission, Page
from studybot.readers.pdf.right_to_left import in_reading_order, is_right_to_left
from studybot.readers.pdf.rows import rows_of
from studybot.readers.pdf.strikes import struck_out
from studybot.readers.pdf.words import Word, words_of

_GUTTER = 0.8  # times the size of the text; no space between words is as wide
_PROSE_WORD = re.compile(r"[(“\"]?(?:[^\W\d_]{2,}(?:[-’'][^\W\d_]+)*|a)[.,;:!?)”\"]*")
_RELATION = re.compile(r"[=<>≤≥≈≠≡∝→⇒⇔∈⊂⊆]")
_TALLEST_IN_LINE = 3  # font sizes, of a picture that stands among words


def with_lines(page: Page, glyphs: list[Glyph], narrow_texts: list[Box], number: int) -> Page:
    sheet = Sheet(glyphs)
    join_accents(sheet)
    resize_enlarged(sheet)
    join_pieces(sheet, narrow_texts)
    join_limits(sheet)
    struck = struck_out(sheet, page.rules, page.marks)
    struck_rows = rows_of(sorted(struck, key=lambda glyph: glyph.order))
    omitted = Counter[Omission]({"struck out": sum(len(words_of(row)) for row in struck_rows)})
    sheet.remove(struck)
    rules = join_bars(sheet, join_braces(sheet, page.rules))
    join_arrays(sheet)
    omitted["picture"] = _stand_in_for_pictures(sheet, page.pictures, number)
    rows = [words_of(row) for row in rows_of(sheet.in_order())]
    mark_footnotes(rows)
    for row in rows:
        omitted["formula"] += _stand_in_for_lost_formulas(row, number)
    highlights = [box for mark in page.marks if mark.highlights for box in mark.boxes]
    uprights = [rule for rule in rules if not is_level(rule)]
    lines = [line_of(row, highlights, uprights) for row in rows]
    omitted["character"] = sum(line.text.count(UNKNOWN) for line in lines)
    return replace(page, lines=lines, rules=rules, omitted=+omitted)


def line_of(words: list[Word], highlights: list[Box], uprights: list[Box]) -> Line:
    whole = _unbroken_line(words, highlights)
    crossing = [rule.x for rule in uprights if rule.bottom < whole.baseline + whole.size / 3 < rule.top]
    gaps = [
        at
        for at, (before, after) in enumerate(pairwise(words), 1)
        if after.left - before.right > _GUTTER * whole.size
        or any(before.right < x < after.left for x in crossing)
    ]
    if not gaps or not whole.is_level:
        return whole
    cuts = pairwise([0, *gaps, len(words)])
    parts = [_unbroken_line(words[start:end], highlights) for start, end in cuts]
    return replace(whole, parts=parts, is_stretched=_is_stretched(words, whole.size))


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
    )


def _is_formula(words: list[Word], text: str) -> bool:
    if not any(word.is_maths for word in words):
        return False
    most_prose = len(words) / 4 if _RELATION.search(text) else 0
    return sum(_is_prose(word) and word.text != "a" for word in words) <= most_prose


def _is_prose(word: Word) -> bool:
    return not word.is_maths and _PROSE_WORD.fullmatch(word.text) is not None


def _stand_in_for_lost_formulas(row: list[Word], page: int) -> int:
    """The whole formula goes, since what is left of it could pass for another. Returns how many did."""
    if not any(glyph.is_lost for word in row for glyph in word.glyphs):
        return 0
    kept, count = list[Word](), 0
    for _, found in groupby(row, key=_is_prose):
        run = list(found)
        if any(glyph.is_lost for word in run for glyph in word.glyphs):
            stop = run[-1].text[-1] if run[-1].text[-1] in ".,;" else ""
            text = f"[formula not read: see page {page}]{stop}"
            run, count = [replace(run[0], text=text, right=run[-1].right)], count + 1
        kept += run
    row[:] = kept
    return count


def _stand_in_for_pictures(sheet: Sheet, pictures: list[Box], page: int) -> int:
    """A small picture that follows a word in its line is most often a formula or a symbol."""
    count = 0
    for picture in pictures:
        near = (
            sheet.within(Box(picture.left - 2 * picture.height, picture.bottom, picture.left, picture.top))
            if picture.height < 100
            else []
        )
        before = near[-1] if near else None
        if (
            before
            and picture.left - before.right < before.size
            and 0.5 < picture.height / before.size < _TALLEST_IN_LINE
            and not sheet.within(picture)
        ):
            text = f"[picture not read: see page {page}]"
            sheet.replace(
                [],
                Glyph(text, picture, picture.left, picture.right, before.baseline, before.size, before.order),
            )
            count += 1
    return count
