"""Puts text where a page's glyphs give none: for lost formulas, small pictures and form fields."""

import re
from dataclasses import replace
from itertools import groupby

from studybot.readers.pdf.form_fields import Field
from studybot.readers.pdf.geometry import Box
from studybot.readers.pdf.glyphs import Glyph, Sheet
from studybot.readers.pdf.words import Word
from studybot.readers.typeset import BULLETS

_TALLEST_IN_LINE = 3  # font sizes, of a picture that stands among words
_FARTHEST_LABEL = 300  # points before its field
_FIELD_SIZE = 11
_FUNCTION = re.compile(r"(?:sin|cos|tan)h?|log|ln|exp|max|min|lim|det|arg|mod|d[xyt]")


def stand_in_for_lost_formulas(row: list[Word], page: int) -> int:
    """The whole formula goes, since what is left of it could pass for another. Returns how many did."""
    if not any(glyph.is_lost for word in row for glyph in word.glyphs):
        return 0
    kept, count = list[Word](), 0
    for _, found in groupby(row, key=_is_outside_formulas):
        run = list(found)
        glyphs = [glyph for word in run for glyph in word.glyphs]
        if any(glyph.is_lost for glyph in glyphs):
            stop = run[-1].text[-1] if run[-1].text[-1] in ".,;" else ""
            text, host = f"[formula not read: see page {page}]{stop}", max(run, key=_size).host
            run, count = (
                [replace(run[0], text=text, glyphs=glyphs, right=run[-1].right, host=host)],
                count + 1,
            )
        kept += run
    row[:] = kept
    return count


def _size(word: Word) -> float:
    return word.host.size


def _is_outside_formulas(word: Word) -> bool:
    return word.text in BULLETS or (word.is_prose and not _FUNCTION.fullmatch(word.text))


def stand_in_for_pictures(sheet: Sheet, pictures: list[Box], page: int) -> int:
    """A small picture beside a word in its line is most often a formula or a symbol."""
    count = 0
    for picture in (picture for picture in pictures if picture.height < 100):
        near = sheet.within(picture.grown(2 * picture.height, 0))
        before = [
            glyph
            for glyph in near
            if picture.left - glyph.ink.x > 0 and picture.left - glyph.right < glyph.size
        ]
        # One that opens a line may be a bullet, unless the line goes on as if from a word.
        after = [
            glyph for glyph in near if picture.right < glyph.ink.x and glyph.left - picture.right < glyph.size
        ]
        is_wide = picture.width > 1.5 * picture.height
        beside = before[-1] if before else after[0] if after and (is_wide or after[0].text in "=<>") else None
        if beside and 0.35 < picture.height / beside.size < _TALLEST_IN_LINE and not sheet.within(picture):
            put_word(sheet, f"[picture not read: see page {page}]", picture, beside)
            count += 1
    return count


def place_fields(sheet: Sheet, fields: list[Field]) -> None:
    """Each goes into the line of its label."""
    for text, box in sorted(fields, key=lambda field: field.box.left):
        first_line = box._replace(bottom=max(box.bottom, box.top - 2 * _FIELD_SIZE))
        sheet.remove(glyph for glyph in sheet.within(box) if glyph.text in "_….□☐◻○")  # the printed blank
        near = sheet.within(first_line.grown(_FARTHEST_LABEL, 0))
        before = [glyph for glyph in near if glyph.ink.x < box.left]
        if label := before[-1] if before else near[0] if near else None:
            put_word(sheet, text, first_line, label)
        else:
            baseline = first_line.y - _FIELD_SIZE / 3
            sheet.replace([], Glyph(text, first_line, box.left, box.right, baseline, _FIELD_SIZE, 1 << 30))


def put_word(sheet: Sheet, text: str, box: Box, beside: Glyph) -> None:
    """A word of its own, however close its neighbours are."""
    glyph = Glyph(text, box, box.left, box.right, beside.baseline, beside.size, beside.order, is_apart=True)
    sheet.replace([], glyph)
