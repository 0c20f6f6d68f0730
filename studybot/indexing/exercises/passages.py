"""A document's passages, without what its exercises offer as possibly false."""

import bisect
from collections.abc import Iterator

from studybot.indexing.builds import without_early_builds
from studybot.indexing.chunking import chunk
from studybot.indexing.exercises.multiple_choice import option_cuts
from studybot.indexing.exercises.sheet import Cut, Sheet
from studybot.indexing.exercises.true_or_false import statement_cuts
from studybot.text.counts import counted
from studybot.types import Block, Document, Passage

_MOST_PLACES = 5


def searchable_passages(document: Document, source: str) -> tuple[list[Passage], list[str]]:
    """With a warning if anything was taken out. No passage spans a gap, so every quote stands in the file."""
    blocks = without_early_builds(document.blocks)
    sheet = Sheet(blocks)
    options, statements = option_cuts(sheet, f"{source} {document.title or ''}"), statement_cuts(sheet)
    if not (options or statements):
        return chunk(document, source), []
    cuts = sorted(options + statements)
    # A statement may be a slide's title, which every passage under it would repeat.
    unsure = {
        line.text
        for cut in statements
        if (line := sheet.lines[sheet.number_at(cut.start)]).block.kind == "heading"
    }
    title = None if document.title in unsure else document.title
    passages = []
    for part in _parts(blocks, sheet, cuts):
        sound = [block.under(None) if _heading(block) in unsure else block for block in part]
        passages += chunk(document.model_copy(update={"blocks": sound, "title": title}), source)
    return passages, [_warning(sheet, options, statements)]


def _heading(block: Block) -> str:
    """Without the title of its file in an archive."""
    return (block.location.heading or "").rpartition(" › ")[2]


def _parts(blocks: list[Block], sheet: Sheet, cuts: list[Cut]) -> Iterator[list[Block]]:
    def between(start: int, end: int) -> list[Block]:
        numbers = range(
            max(bisect.bisect_right(sheet.starts, start) - 1, 0), bisect.bisect_left(sheet.starts, end)
        )
        pieces = (
            (blocks[at], slice(max(start - sheet.starts[at], 0), end - sheet.starts[at])) for at in numbers
        )
        return [
            block
            if block.text[kept] == block.text
            else block.model_copy(update={"text": block.text[kept].strip()})
            for block, kept in pieces
            if block.text[kept] == block.text or any(map(str.isalnum, block.text[kept]))
        ]

    done = 0
    for cut in cuts:
        if cut.start >= done:
            yield between(done, cut.start)
            # Its question is all that gives an option a meaning.
            yield from (
                [block.under(cut.question[-300:]) for block in between(*right)] for right in cut.right
            )
        done = max(done, cut.end)
    yield between(done, len(sheet.text))


def _warning(sheet: Sheet, options: list[Cut], statements: list[Cut]) -> str:
    kinds = [f"the options of {counted(len(options), 'multiple-choice question')}"] * bool(options)
    kinds += [counted(len({cut.end for cut in statements}), "true-or-false statement")] * bool(statements)
    locations = (
        sheet.lines[sheet.number_at(cut.start)].block.location for cut in sorted(options + statements)
    )
    places = [
        *filter(None, dict.fromkeys(str(one.model_copy(update={"heading": None})) for one in locations))
    ]
    where = "; ".join(places[:_MOST_PLACES]) + "; …" * (len(places) > _MOST_PLACES)
    return f"Not searched, since they may be false: {' and '.join(kinds)}{f' ({where})' * bool(where)}."
