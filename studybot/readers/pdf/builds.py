"""Slides that build up step by step. Only the last step is kept, since it holds all of the others."""

import re
from itertools import pairwise

from studybot.readers.pdf.layout import without_page_number
from studybot.readers.pdf.pages import Page

_FOOT = 0.08  # of the page's height


def without_early_steps(pages: list[Page]) -> list[Page]:
    """An early step stays as an empty page, so that the later pages keep their numbers."""
    kept = [
        Page([], page.box) if _is_step_to(page, following) else page for page, following in pairwise(pages)
    ]
    return kept + pages[-1:]


def _is_step_to(page: Page, following: Page) -> bool:
    if page.marks or page.is_scan or not page.lines:
        return False
    shown, shown_next = _texts(page), _texts(following)
    if shown == shown_next:  # a step may add only a picture or a colour
        return page.box.width > page.box.height and len(page.pictures) <= len(following.pictures)
    remaining = iter(shown_next)
    return bool(shown) and all(
        any(f"{later} ".startswith(f"{text} ") for later in remaining) for text in shown
    )


def _texts(page: Page) -> list[str]:
    """A footer may count the steps."""
    foot = page.box.bottom + _FOOT * page.box.height
    pieces = without_page_number([piece for line in page.lines for piece in line.pieces])
    return [re.sub(r"\d+", "", piece.text) if piece.baseline < foot else piece.text for piece in pieces]
