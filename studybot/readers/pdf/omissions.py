"""The warnings that say what was left out of a PDF, and on which pages."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from studybot.readers.pdf.figures import place_of
from studybot.readers.pdf.pages import Omission, Page
from studybot.text.counts import counted

_SMALLEST_PICTURE = 24  # points; smaller ones are bullets and icons
_MOST_RANGES = 20
_OMISSIONS: dict[Omission, str] = {
    "struck out": "struck-out word",
    "cropped": "cropped-out word",
    "formula": "unreadable formula",
    "picture": "picture",
    "character": "unknown symbol",
    "unclear": "unclear word",
}


def warnings_for(pages: list[Page], decorated: set[tuple[int, ...]], ocr_remedy: str | None) -> Iterator[str]:
    numbered = dict(enumerate(pages, 1))
    if unread := [number for number, page in numbered.items() if page.is_scan and not page.lines]:
        cause = f"No text could be {'copied from' if ocr_remedy else 'made out on'} {_named(unread)}."
        yield f"{cause} {ocr_remedy}" if ocr_remedy else cause
    if damaged := [number for number, page in numbered.items() if page.is_damaged]:
        yield f"Not read: {counted(len(damaged), 'damaged page')} ({_named(damaged)})."
    if recognised := [number for number, page in numbered.items() if page.is_recognised and page.lines]:
        yield f"The text of {_named(recognised)} was recognised by OCR: check its numbers and formulas."
    omitted = {number: _omitted(page, decorated) for number, page in numbered.items()}
    for kind, noun in _OMISSIONS.items():
        if counts := {number: found[kind] for number, found in omitted.items() if found[kind]}:
            yield f"Not read: {counted(sum(counts.values()), noun)} ({_named([*counts])})."


def _omitted(page: Page, decorated: set[tuple[int, ...]]) -> Counter[Omission]:
    if page.is_recognised or (page.is_scan and not page.lines):
        return page.omitted
    pictures = sum(
        min(picture.width, picture.height) >= _SMALLEST_PICTURE and place_of(picture) not in decorated
        for picture in page.pictures
    )
    return page.omitted | Counter[Omission]({"picture": pictures})


def _named(numbers: list[int]) -> str:
    """Such as "pages 2, 5–9"."""
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    ]
    ranges = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    others = f" and {sum(map(len, runs[_MOST_RANGES:])):,} more" if runs[_MOST_RANGES:] else ""
    return f"page{'s' if len(numbers) > 1 else ''} {', '.join(ranges[:_MOST_RANGES])}{others}"
