"""What is done to the blocks of every format: placing them under headings, cleaning and limiting them."""

import bisect
import itertools
from collections.abc import Iterable, Iterator

from studybot.errors import UnreadableFileError
from studybot.text.cleaning import clean_text, one_line
from studybot.text.sentences import sentence_starts
from studybot.text.sizes import size_in_words
from studybot.text.spans import CODE_KINDS, tidy
from studybot.types import Block, Document, Location

MAX_CHARACTERS = 20_000_000  # a textbook of 1,000 pages has about 4 million
_TABLE_PART_WORDS = 95  # a header and the rows under it fit one quote
_MOST_UNPLACED_WORDS = 40  # in text that has no full stops


def unfenced(text: str) -> str:
    """Data copied from a chat or a README may be one code block. Its lines keep their numbers."""
    opening, _, rest = text.rstrip().partition("\n")
    inside, _, closing = rest.rpartition("\n")
    is_one_block = opening.startswith("```") and closing == "```" and "\n```" not in inside
    return f"\n{inside}" if is_one_block else text


def too_much_text() -> UnreadableFileError:
    return UnreadableFileError(
        f"The file holds more than the limit of {MAX_CHARACTERS:,} characters.",
        "Split it into smaller files.",
    )


def under_headings(blocks: Iterable[Block]) -> list[Block]:
    """The blocks that have text, each placed under the last heading before it."""
    placed, heading = [], None
    for block in blocks:
        if block.text.strip():
            heading = block.text if block.kind == "heading" else heading
            placed.append(block.under(heading))
    return placed


def on_slide(number: int, shown: Iterable[Block], notes: Iterable[Block]) -> list[Block]:
    """The blocks that have text: the slide's title, the rest of it, and then its speaker notes."""
    blocks = sorted(shown, key=lambda block: block.kind != "heading")
    blocks += [note.model_copy(update={"is_note": True}) for note in notes]
    blocks = [block for block in blocks if block.text.strip()]
    heading = one_line(blocks[0].text) if blocks and blocks[0].kind == "heading" else None
    location = Location(slide=number, heading=heading)
    return [block.model_copy(update={"location": location}) for block in blocks]


def placed_by_line(paragraph: Block, lines: list[tuple[int, str]]) -> list[Block]:
    """A paragraph as blocks that continue one another, so that a sentence has the line where it starts.

    Each line comes with its number, and ends with what joins it to the next.
    """
    text = "".join(line for _, line in lines)
    offsets = list(itertools.accumulate((len(line) for _, line in lines), initial=0))
    starts = sentence_starts(text) if len(lines) > 1 else [0]
    cuts: dict[int, int] = {}  # by the line's index
    words = 0
    for at, (_, line) in enumerate(lines):
        following = bisect.bisect_left(starts, offsets[at])
        if not line.strip():
            continue
        if not cuts:
            cuts[at] = 0
        elif following < len(starts) and starts[following] < offsets[at + 1]:
            cuts[at], words = starts[following], 0
        elif words > _MOST_UNPLACED_WORDS and text[offsets[at] - 1] == " ":
            cuts[at], words = offsets[at], 0
        words += len(line.split())
    return [
        paragraph.model_copy(
            update={
                "text": text[start:end],
                "location": paragraph.location.model_copy(update={"line": lines[at][0]}),
                "continues": number > 0,
            }
        )
        for number, (at, (start, end)) in enumerate(
            zip(cuts, itertools.pairwise([*cuts.values(), len(text)]), strict=True)
        )
    ]


def clean_document(document: Document) -> Document:
    """Runs on every reader's result, since JSON escapes and entities can spell any character."""
    if sum(len(block.text) for block in document.blocks) > MAX_CHARACTERS:
        raise too_much_text()
    blocks = [*_with_repeated_headers(block for block in map(_clean_block, document.blocks) if block.text)]
    return document.model_copy(update={"blocks": blocks, "title": _clean_label(document.title)})


def _with_repeated_headers(blocks: Iterable[Block]) -> Iterator[Block]:
    """As print does on each page. Any row can then be quoted, word for word, from a header above it."""
    header, header_size, size = None, 0.0, 0.0
    for block in blocks:
        own = size_in_words(block.text) if block.kind in ("columns", "row") else 0
        if block.kind != "row":
            header = block if block.kind == "columns" and own < _TABLE_PART_WORDS * 2 / 3 else None
            header_size, size = own, 0
        elif header and size > header_size and size + own > _TABLE_PART_WORDS:
            yield header.model_copy(update={"location": block.location})
            size = header_size
        size += own
        yield block


def _clean_block(block: Block) -> Block:
    text, where = clean_text(block.text), block.location
    line = where.line
    if block.kind in CODE_KINDS:
        lines = "\n".join(line.rstrip() for line in text.split("\n")).rstrip("\n")
        text = lines.lstrip("\n")
        line = line and line + len(lines) - len(text)
    else:
        text = tidy(text)
    place = {"heading": _clean_label(where.heading), "speaker": _clean_label(where.speaker), "line": line}
    return block.model_copy(update={"text": text, "location": where.model_copy(update=place)})


def _clean_label(label: str | None) -> str | None:
    # A label is repeated on every block under it, so an endless one would multiply the file's size.
    return one_line(clean_text(label[:300])) or None if label else None
