"""Cuts blocks into sentences, rows and lines, each with the place where it starts."""

import bisect
import itertools
import re
from collections.abc import Iterator

from studybot.text.sentences import sentence_starts
from studybot.text.spans import CODE_KINDS, spans, tidy
from studybot.types import Block, Location, Sentence

MOST_WORDS = 70  # so that any one of them fits an answer whole
_PIECE_WORDS = 35  # for text that has no full stops to go by
_WORD = re.compile(r"\S{1,40}")  # an unspaced script or a long token counts as many words
_LINE_END = re.compile(r"\n{1,9}")  # with the blank lines after it, which belong to the line above
_ENDLESS_GAP = re.compile(r"(?<![ \t])([ \t]{200})[ \t]+")
_MOST_CHARACTERS = 600
_MOST_SECONDS = 120  # between the time that is cited and any words under it
_ITEM_LABEL = re.compile(
    r"(?:[A-Z][a-z]{0,11} ?)?\d{1,3}(?:\.\d{1,3}){0,5}\. |(?:[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})\. "
)


def are_far_apart(first: Location, second: Location) -> bool:
    if first.seconds is None or second.seconds is None:
        return False
    return abs(second.seconds - first.seconds) > _MOST_SECONDS


def paragraphs(blocks: list[Block], url: str | None) -> Iterator[list[Sentence]]:
    """The sentences of each block, or of each run of blocks that continue one another."""
    run: list[Block] = []
    for block in blocks:
        if run and not (block.continues and block.kind == run[-1].kind):
            yield _split(run, url)
            run = []
        run.append(block)
    if run:
        yield _split(run, url)


def _split(run: list[Block], url: str | None) -> list[Sentence]:
    kind = run[0].kind
    by_line = kind in CODE_KINDS
    text = ("\n" if by_line else " ").join(block.text for block in run)
    block_starts = list(itertools.accumulate((len(block.text) + 1 for block in run[:-1]), initial=0))
    if by_line:
        starts = [0, *(line_end.end() for line_end in _LINE_END.finditer(text))]
    else:
        starts = sentence_starts(text) if kind in ("prose", "speech") else [0]
    if kind == "prose" and len(starts) > 1 and _ITEM_LABEL.fullmatch(text, 0, starts[1]):
        del starts[1]  # "Question 3." belongs to what it numbers
    starts = [
        cut for start, end in itertools.pairwise([*starts, len(text)]) for cut in _cuts(text, start, end)
    ]
    starts = sorted({*starts, *_after_silences(run, block_starts, starts)})
    line_ends = [line_end.start() for line_end in re.finditer("\n", text)] if by_line else []
    sentences = []
    for start, end in itertools.pairwise([*starts, len(text)]):
        if text[start:end].strip():
            first = bisect.bisect_right(block_starts, start) - 1
            covered = run[first : bisect.bisect_left(block_starts, end)]
            above = bisect.bisect_left(line_ends, start) - bisect.bisect_left(line_ends, block_starts[first])
            sentences.append(
                Sentence(
                    text=_as_line(text[start:end]) if by_line else tidy(text[start:end]),
                    location=_lower(covered[0].location, above),
                    highlighted=any(block.highlighted for block in covered),
                    kind=kind,
                    url=covered[0].url or url,
                )
            )
    return sentences


def _as_line(text: str) -> str:
    return _ENDLESS_GAP.sub(r"\1", text.removesuffix("\n").rstrip(" "))


def _lower(location: Location, lines: int) -> Location:
    return (
        location.model_copy(update={"line": location.line + lines}) if location.line and lines else location
    )


def _after_silences(run: list[Block], block_starts: list[int], starts: list[int]) -> Iterator[int]:
    """The starts of blocks that are spoken long after their sentence began."""
    began, cut = run[0].location, 0
    for block, offset in zip(run, block_starts, strict=True):
        start = starts[bisect.bisect_right(starts, offset) - 1]
        if start > cut:
            began = run[bisect.bisect_right(block_starts, start) - 1].location
        if are_far_apart(began, block.location):
            began, cut = block.location, offset
            yield offset


def _cuts(text: str, start: int, end: int) -> Iterator[int]:
    """`start`, then the places where an overlong sentence is broken.

    That is after punctuation if there is any, and within code or a formula only if it is itself too long.
    """
    yield start
    words = list(_WORD.finditer(text, start, end))
    first, within = 0, None
    while words and (len(words) - first > MOST_WORDS or end - words[first].start() > _MOST_CHARACTERS):
        room = words[first].start() + _MOST_CHARACTERS
        fitting = [
            at
            for at in range(first + 1, min(len(words), first + MOST_WORDS + 1))
            if words[at].start() <= room
        ]
        if not fitting:
            fitting = [first + 1]
        if fitting[0] >= len(words):
            return
        within = _within_spans(text, start, end) if within is None else within
        fitting = [at for at in fitting if words[at].start() not in within] or fitting
        near = [at for at in fitting if at < first + 50]
        pauses = [at for at in near[len(near) // 3 :] if words[at - 1][0][-1] in ",;:.?!"]
        aim = first + _PIECE_WORDS
        first = min(pauses or fitting, key=lambda at: abs(at - aim))
        yield words[first].start()


def _within_spans(text: str, start: int, end: int) -> set[int]:
    return {start + at for span in spans(text[start:end]) for at in range(span.start + 1, span.end)}
