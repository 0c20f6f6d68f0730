"""What stands before a line and is no part of its sentence: a line's number, a bullet, an item's number."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from studybot.readers.pdf.fonts import UNKNOWN
from studybot.readers.pdf.rows import SMALLER
from studybot.readers.pdf.words import Word
from studybot.readers.typeset import runs_on

_NUMBER = re.compile(r"[\^_]?(\d{1,5})")
_APART = 0.4  # font sizes: wider than a space
_STEPS = (1, 2, 5, 10)
_LEAST_PROSE_WORDS = 6


def mark_items(rows: list[list[Word]]) -> None:
    """Word's second bullet is the letter o, and Beamer's numbers are small ones on a ball."""
    for row in rows:
        first = row[0]
        if len(row) < 2 or not first.glyphs[0].is_level or len(first.glyphs) > 2:
            continue
        size, glyph = row[1].host.size, first.glyphs[0]
        gap, number = (row[1].left - first.right) / size, _NUMBER.fullmatch(first.text)
        if first.text == "o" and 0.6 < gap < 4:
            label = "◦"
        elif first.text == UNKNOWN and _APART < gap < 4 and glyph.ink.height < 0.9 * size:
            label, glyph.is_lost, glyph.is_maths = "•", False, False
        elif number and glyph.size < SMALLER * size and 0.6 < gap < 2:
            label = f"{number[1]}."
        else:
            continue
        row[0] = replace(first, text=label, has_scripts=False, host=row[1].host)


def without_line_numbers(rows: list[list[Word]]) -> list[list[Word]]:
    for end in (0, -1):
        for numbers in _columns_of_numbers(rows, end):
            if _count_lines(numbers, rows):
                gone = set(map(id, numbers))
                rows = [kept for row in rows if (kept := [word for word in row if id(word) not in gone])]
    return rows


def _columns_of_numbers(rows: list[list[Word]], end: int) -> list[list[Word]]:
    """Those that stand apart at one end of their rows, each column from the top down."""
    found = [
        row[end]
        for row in rows
        if _NUMBER.fullmatch(row[end].text)
        and (len(row) == 1 or _gap(*(row[-2:] if end else row[:2])) > _APART)
    ]
    columns: list[list[Word]] = []
    for word in sorted(found, key=lambda word: word.left):
        if not columns or word.left > columns[-1][0].right + 1:
            columns.append([])
        columns[-1].append(word)
    return [sorted(column, key=_baseline, reverse=True) for column in columns if len(column) > 1]


def _gap(before: Word, after: Word) -> float:
    return (after.left - before.right) / max(before.host.size, after.host.size)


def _baseline(word: Word) -> float:
    return word.glyphs[0].baseline


def _count_lines(numbers: list[Word], rows: list[list[Word]]) -> bool:
    """A list's or a table's numbers count items, and so none stands beside the middle of a sentence."""
    steps = [int(b.text.lstrip("^_")) - int(a.text.lstrip("^_")) for a, b in pairwise(numbers)]
    step = max(_STEPS, key=steps.count)
    if steps.count(step) < 0.8 * len(steps):
        return False
    own, size = set(map(id, numbers)), numbers[0].host.size
    top, bottom = _baseline(numbers[0]) + size, _baseline(numbers[-1]) - size
    left, right = min(word.left for word in numbers), max(word.right for word in numbers)
    texts = [text for row in rows if (text := [word for word in row if id(word) not in own])]
    near = [row for row in texts if bottom - 2 * size < _baseline(row[0]) < top + 2 * size]
    if any(word.left < right and word.right > left for row in near for word in row):
        return False  # they are in no margin
    beside = [row for row in near if bottom < _baseline(row[0]) < top]
    heights = defaultdict(list)
    for row in beside:
        if min(abs(row[0].left - right), abs(left - row[-1].right)) < 8 * row[0].host.size:
            heights[round(_baseline(row[-1]) / 3)].append(row)
    lines = [found[0] for _, found in sorted(heights.items(), reverse=True)]
    counted = sum(steps) + 1
    if step > 1:
        return 0.9 * counted <= len(lines) <= 1.3 * counted
    widest = max((line[-1].right - line[0].left for line in lines), default=0)
    wraps = sum(
        len(line) >= _LEAST_PROSE_WORDS
        and line[-1].right - line[0].left > 0.75 * widest
        and any(map(str.isalpha, line[-1].text))
        and runs_on(line[-1].text, following[0].text)
        and all(_gap(*pair) < 1.5 for pair in pairwise(line))
        for line, following in pairwise(lines)
    )
    return len(numbers) > 2 and len(lines) <= 1.15 * counted and wraps >= max(2, len(lines) / 4)
