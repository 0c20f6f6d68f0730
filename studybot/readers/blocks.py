"""What is done to the blocks of every format: placing them under headings, cleaning and limiting them."""

from collections.abc import Iterable

from studybot.errors import UnreadableFileError
from studybot.text.cleaning import clean_text, one_line
from studybot.types import Block, Document

MAX_CHARACTERS = 20_000_000  # a textbook of 1,000 pages has about 4 million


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


def clean_document(document: Document) -> Document:
    """Runs on every reader's result, since JSON escapes and entities can spell any character."""
    if sum(len(block.text) for block in document.blocks) > MAX_CHARACTERS:
        raise too_much_text()
    blocks = [block for block in map(_clean_block, document.blocks) if block.text]
    return document.model_copy(update={"blocks": blocks, "title": _clean_label(document.title)})


def _clean_block(block: Block) -> Block:
    text = clean_text(block.text)
    if block.kind in ("lines", "code"):
        text = "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")
    else:
        text = one_line(text)
    where = block.location
    labels = {"heading": _clean_label(where.heading), "speaker": _clean_label(where.speaker)}
    return block.model_copy(update={"text": text, "location": where.model_copy(update=labels)})


def _clean_label(label: str | None) -> str | None:
    # A label is repeated on every block under it, so an endless one would multiply the file's size.
    return one_line(clean_text(label[:300])) or None if label else None
