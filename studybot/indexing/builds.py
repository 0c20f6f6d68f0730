"""Slides that build up step by step, each of which repeats the one before it."""

import itertools
from collections.abc import Iterator

from studybot.types import Block

_MOST_BLOCKS = 200  # on anything that could be a slide


def without_early_builds(blocks: list[Block]) -> list[Block]:
    """Of a slide that the next one holds whole, only its notes and highlights are kept."""
    kept = []
    for slide, following in itertools.pairwise([*_slides(blocks), []]):
        is_early = _is_held(slide, following)
        kept += [block for block in slide if not is_early or block.is_note or block.highlighted]
    return kept


def _slides(blocks: list[Block]) -> Iterator[list[Block]]:
    """Slides or pages, or the sections of a file that has neither, such as Beamer's source."""
    for place, group in itertools.groupby(blocks, lambda block: block.location.slide or block.location.page):
        slide: list[Block] = []
        for block in group:
            if slide and place is None and block.kind == "heading":
                yield slide
                slide = []
            slide.append(block)
        yield slide


def _is_held(slide: list[Block], following: list[Block]) -> bool:
    if not following or slide[0].text != following[0].text or len(following) > _MOST_BLOCKS:
        return False
    later = iter(block.text for block in following if not block.is_note)
    # In the same order, and from each block's start: "is stable" is also in "no sort is stable".
    return all(
        any(f"{text} ".startswith(f"{block.text} ") for text in later) for block in slide if not block.is_note
    )
