"""Draws a PDF's page and finds a quote on it. It runs in the readers' worker process, within its limits."""

import base64
import ctypes
import io
import itertools
import math
import re
from contextlib import closing
from difflib import Match, SequenceMatcher
from pathlib import Path
from typing import Any

import pypdfium2

from studybot.api.viewing.pages import PagePicture, QuoteOnPage, Rectangle
from studybot.errors import InputError, UnreadableFileError
from studybot.readers.worker import GoingOn
from studybot.text.words import squash

_WIDTH, _MOST_HEIGHT = 1400, 2800  # pixels
_MOST_LETTERS = 30_000  # of a page that is searched
_LEAST_RUN, _LONGEST_GAP = 4, 120  # letters: that agree, and that the page may have between two such runs
_LEAST_FOUND, _SURE_RUN = 0.6, 24  # the share of a sentence, or the letters of its start or end


def draw_page(_: GoingOn, path: Path, number: int, quote: QuoteOnPage) -> PagePicture:
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            if number > len(document):
                raise InputError(f"The PDF has no page {number}.", f"Ask for 1 to {len(document)}.")
            document.init_forms()  # or what is filled in would not show
            with closing(document[number - 1]) as page:
                width, height = page.get_size()
                image = page.render(scale=min(_WIDTH / width, _MOST_HEIGHT / height)).to_pil()
                image.save(encoded := io.BytesIO(), "WEBP", quality=85, method=2)
                picture = base64.b64encode(encoded.getvalue()).decode()
                marks, may_go_on = _marks(page, quote)
            goes_on = may_go_on and number < len(document) and _ends_on(document[number], quote)
            return PagePicture(
                page=number, pages=len(document), picture=picture, marks=marks, goes_on=goes_on
            )
    except (pypdfium2.PdfiumError, OSError, ValueError, ZeroDivisionError) as error:
        raise UnreadableFileError("The page can't be drawn.", "Read its text instead.") from error


def _ends_on(page: Any, quote: QuoteOnPage) -> bool:
    with closing(page):
        return bool(_marks(page, QuoteOnPage(carried=quote.sentences[-1], after=quote.after))[0])


def _marks(page: Any, quote: QuoteOnPage) -> tuple[list[Rectangle], bool]:
    """The quote's lines, and whether the page lacks its end.

    Only letters and digits are compared, since the reader rewrote formulas, hyphens and ligatures.
    """
    with closing(page.get_textpage()) as text:
        letters = [
            (letter, at)
            for at in range(min(text.count_chars(), _MOST_LETTERS))
            for letter in squash(chr(min(pypdfium2.raw.FPDFText_GetUnicode(text, at), 0x10FFFF)))
        ]
        printed = "".join(letter for letter, _ in letters)
        lines: list[Rectangle] = []
        for start, end in [*_carried_places(printed, quote), *_places(printed, quote)]:
            for _, at in letters[start:end]:
                box = _as_shown(page, *text.get_charbox(at, loose=True))
                angle = pypdfium2.raw.FPDFText_GetCharAngle(text, at) + math.radians(page.get_rotation())
                if lines and _are_neighbours(lines[-1], box, is_sideways=abs(math.sin(angle)) > 0.7):
                    box = _joined(lines.pop(), box)
                lines.append(box)
    return lines, any(squash(last)[-_SURE_RUN:] not in printed for last in quote.sentences[-1:])


def _places(printed: str, quote: QuoteOnPage) -> list[tuple[int, int]]:
    sentences, before = [squash(sentence) for sentence in quote.sentences], squash(quote.before)
    exact = [found.span() for found in re.finditer(re.escape("".join(sentences)), printed) if found[0]]
    if len(exact) > 1:
        exact = [place for place in exact if printed.endswith(before[-_SURE_RUN:], 0, place[0])]
        return exact if len(exact) == 1 else []
    if exact:
        return exact
    return [
        place
        for lead, sentence in itertools.pairwise([quote.before, *quote.sentences])
        for place in _near_places(printed, squash(sentence)) or _opening_after(printed, lead, sentence)
    ]


def _carried_places(printed: str, quote: QuoteOnPage) -> list[tuple[int, int]]:
    """A sentence's last words are its first ones, read backwards."""
    following = quote.sentences[0] if quote.sentences else quote.after
    for start, end in _opening_after(printed[::-1], following[::-1], quote.carried[::-1]):
        return [(len(printed) - end, len(printed) - start)]
    return [] if quote.sentences else _near_places(printed, squash(quote.carried))


def _opening_after(printed: str, lead: str, sentence: str) -> list[tuple[int, int]]:
    """The few words that a page break leaves of a sentence, which only the text before them can place."""
    lead = squash(lead)[-_SURE_RUN:]
    openings = [*filter(None, itertools.accumulate(map(squash, sentence.split())))]
    found = [opening for opening in openings if lead and lead + opening in printed]
    if not found or printed.count(lead + found[-1]) > 1:
        return []
    start = printed.index(lead + found[-1]) + len(lead)
    return [(start, start + len(found[-1]))]


def _near_places(printed: str, sentence: str) -> list[tuple[int, int]]:
    """The runs that follow on from the longest. A mark in the wrong place would be worse than none."""
    matcher = SequenceMatcher(None, sentence, printed, autojunk=False)
    groups: list[list[Match]] = []
    for run in matcher.get_matching_blocks():
        if run.size >= _LEAST_RUN:
            if not groups or run.b - groups[-1][-1].b - groups[-1][-1].size > _LONGEST_GAP:
                groups.append([])
            groups[-1].append(run)

    def is_sure(group: list[Match]) -> bool:
        # A sentence may run on from another column or page.
        ends = [run for run in group if run.a == 0 or run.a + run.size == len(sentence)]
        is_most = sum(run.size for run in group) >= _LEAST_FOUND * len(sentence)
        return is_most or any(run.size >= _SURE_RUN for run in ends)

    return [(group[0].b, group[-1].b + group[-1].size) for group in groups if is_sure(group)]


def _as_shown(page: Any, left: float, bottom: float, right: float, top: float) -> Rectangle:
    """pdfium's own conversion, which knows the page's crop and rotation."""
    steps, corners = 10_000, []
    for point in ((left, bottom), (right, top)):
        x, y = ctypes.c_int(), ctypes.c_int()
        pypdfium2.raw.FPDF_PageToDevice(page, 0, 0, steps, steps, 0, *point, x, y)
        corners.append([min(max(along.value / steps, 0), 1) for along in (x, y)])
    across, down = map(sorted, zip(*corners, strict=True))
    return Rectangle(left=across[0], top=down[0], right=across[1], bottom=down[1])


def _are_neighbours(line: Rectangle, letter: Rectangle, is_sideways: bool) -> bool:
    if is_sideways:
        line, letter = (
            Rectangle(left=r.top, top=r.left, right=r.bottom, bottom=r.right) for r in (line, letter)
        )
    height = max(line.bottom - line.top, letter.bottom - letter.top)
    shared = min(line.bottom, letter.bottom) - max(line.top, letter.top)
    gap = max(line.left, letter.left) - min(line.right, letter.right)
    return shared > 0.4 * (letter.bottom - letter.top) and gap < 3 * height


def _joined(one: Rectangle, other: Rectangle) -> Rectangle:
    return Rectangle(
        left=min(one.left, other.left),
        top=min(one.top, other.top),
        right=max(one.right, other.right),
        bottom=max(one.bottom, other.bottom),
    )
