"""Writes a row of glyphs as plain words, with scripts as in x^2 and d_k."""

import re
from dataclasses import dataclass
from operator import attrgetter

from studybot.readers.pdf.geometry import overlap
from studybot.readers.pdf.glyphs import Glyph
from studybot.readers.pdf.right_to_left import is_right_to_left
from studybot.readers.pdf.rows import SMALLER, end_of_scripts, is_script
from studybot.text import notation
from studybot.text.notation import Term, script

_SPACE = 0.14  # font sizes: a little under TeX's thin space
_RAISED_BY_NATURE = re.compile(r"[′″'’®™©°†‡§¶]+")
_ORDINAL = re.compile(r"(?:1st|2nd|3rd|\dth)$")
_PROSE_WORD = re.compile(r"[(“\"]?(?:[^\W\d_]{2,}(?:[-’'][^\W\d_]+)*|a)[.,;:!?)”\"]*")
_LONGEST_SCRIPT = 60  # glyphs
_IS_MATHS = attrgetter("is_maths")


@dataclass(slots=True)
class Word:
    text: str
    glyphs: list[Glyph]
    left: float
    right: float
    host: Glyph  # its last glyph that is no script
    has_scripts: bool = False

    @property
    def is_maths(self) -> bool:
        return self.has_scripts or any(map(_IS_MATHS, self.glyphs))

    @property
    def is_prose(self) -> bool:
        return not self.is_maths and _PROSE_WORD.fullmatch(self.text) is not None


def spelled(glyphs: list[Glyph]) -> str:
    return " ".join(word.text for word in words_of(glyphs))


def main_glyph(glyphs: list[Glyph]) -> Glyph:
    return max(glyphs, key=lambda glyph: glyph.size)


def words_of(row: list[Glyph]) -> list[Word]:
    if not row:
        return []
    words: list[Word] = []
    host, at = main_glyph(row[:8]), 0
    while at < len(row):
        glyph = row[at]
        if words and _is_next_letter(words[-1], glyph):
            word = words[-1]
            word.text += glyph.text
            word.glyphs.append(glyph)
            word.host = host = glyph
            word.right = glyph.right
            at += 1
            continue
        end = at if glyph.baseline == host.baseline or not glyph.is_level else end_of_scripts(row, at, host)
        is_scripts = 0 < end - at <= _LONGEST_SCRIPT
        taken = row[at : max(end, at + 1)]
        at += len(taken)
        before = words[-1].text if words else ""
        if not words or _is_spaced(words[-1], glyph, is_scripts):
            words.append(Word("", [], glyph.left, glyph.right, host))
        word = words[-1]
        if is_scripts:
            word.text += _scripts(taken, host, word.text)
            word.has_scripts = True
        else:
            text = glyph.text if len(taken) == 1 else spelled(taken)
            if glyph.is_fraction and len(taken) == 1:
                text = _bracketed(before, glyph, row[at] if at < len(row) else None)
                text = text if word.text else text.lstrip()
            if word.glyphs and (word.glyphs[-1] is not host or host.is_composite or glyph.is_composite):
                text = _apart_from(word, glyph, text)
            word.text += text
            glyph.is_lost |= bool(word.glyphs) and _is_stacked(glyph, host)
            host = word.host = taken[-1]
        word.glyphs += taken
        word.right = max(word.right, *(one.right for one in taken))
    return words


def _is_next_letter(word: Word, glyph: Glyph) -> bool:
    """A short cut for what most of a page is."""
    host = word.host
    return (
        not (glyph.follows_space or glyph.is_maths or host.is_maths or host.is_apart)
        and glyph.baseline == host.baseline
        and glyph.order == host.order + 1
        and glyph.left - host.size < word.right < glyph.right
        and word.glyphs[-1] is host
        and (host.text + glyph.text).isascii()
    )


def _is_stacked(glyph: Glyph, host: Glyph) -> bool:
    """One over the other, with no bar or bracket that says what is meant."""
    if abs(glyph.baseline - host.baseline) <= 0.5 * host.size or not glyph.is_level:
        return False
    return overlap(glyph.ink, host.ink) > 0.5 * min(glyph.ink.width, host.ink.width)


def _bracketed(before: str, fraction: Glyph, following: Glyph | None) -> str:
    """Where its neighbours could be taken for a part of it."""
    after = following.text if following and following.left - fraction.right < fraction.size else ""
    if following and before[-1:].isdigit() and not following.is_maths and after.isalpha():
        after = ""  # a mixed number and its unit, which with brackets would read as a product
    whole = notation.row([Term(before), Term(fraction.text, "fraction"), Term(after)])
    return whole[len(before) : len(whole) - len(after)]


def _apart_from(word: Word, glyph: Glyph, text: str) -> str:
    """With a space before it, if it would otherwise read as more of a script or a name."""
    terms = [Term(word.text, "script"), Term(text, "word" if glyph.is_composite else "plain")]
    return notation.row(terms)[len(word.text) :]


def _is_spaced(word: Word, glyph: Glyph, is_scripts: bool) -> bool:
    previous = word.glyphs[-1]
    if not glyph.is_level:
        return glyph.follows_space
    gap = (glyph.left - word.right) / word.host.size
    if is_scripts:
        return gap > 0.2
    if glyph.is_apart or (previous.is_apart and glyph.text not in ".,;:"):
        return True
    if previous.has_limits or (glyph.has_limits and previous.text[-1].isalnum()):
        return True
    if is_right_to_left(previous.text):  # its word starts here, so a space before that lies to the right
        return gap > 0.3 or (gap > _SPACE and previous.follows_space)
    if is_right_to_left(glyph.text):
        return gap > 0.2
    # pdfium knows a font's own space, which tells words from letters that are only spread out.
    is_plain = (
        glyph.order == previous.order + 1
        and previous is word.host
        and not (glyph.is_maths or previous.is_maths)
    )
    if is_plain and not glyph.follows_break and gap < 1:
        return glyph.follows_space and gap > -0.3
    return gap > _SPACE or (
        glyph.follows_space and gap > 0.08 and not previous.is_maths and previous is word.host
    )


def _scripts(glyphs: list[Glyph], host: Glyph, before: str) -> str:
    lower, upper = list[Glyph](), list[Glyph]()
    for glyph in glyphs:
        # A script's own script goes with it, on whichever side of the baseline it falls.
        owners = [
            (abs(glyph.baseline - owner.baseline), side)
            for side in (lower, upper)
            if side and glyph.size < SMALLER * (owner := main_glyph(side)).size and is_script(glyph, owner)
        ]
        own_side = upper if glyph.baseline > host.baseline else lower
        (min(owners, key=lambda found: found[0])[1] if owners else own_side).append(glyph)
    below, above = spelled(lower), spelled(upper)
    above = "°" if above in ("◦", "∘") else above
    if _RAISED_BY_NATURE.fullmatch(above) or (
        above.isalpha() and _ORDINAL.search(before + above) and not below
    ):
        return above + script("_", below)
    return script("_", below) + script("^", above)
