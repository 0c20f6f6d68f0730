"""What the exports of Kindle, Readwise and Hypothesis share: marked passages, with the reader's comments."""

from collections import defaultdict
from dataclasses import dataclass

from studybot.types import Block, Document, Location


@dataclass
class Clipping:
    work: str | None  # the title of the book or page
    text: str = ""
    comment: str = ""
    page: int | None = None
    line: int | None = None
    url: str | None = None


def comment_block(comment: str, location: Location, url: str | None = None) -> Block:
    """Labelled, so that the reader's words don't pass for the author's."""
    text = f"Comment: {comment}" if comment.strip() else ""
    return Block(text=text, location=location, highlighted=True, url=url)


def clippings_document(clippings: list[Clipping]) -> Document:
    by_work: dict[str | None, list[Block]] = defaultdict(list)
    for clipping in clippings:
        location = Location(page=clipping.page, line=clipping.line, heading=clipping.work)
        by_work[clipping.work] += [
            Block(text=clipping.text, location=location, highlighted=True, url=clipping.url),
            comment_block(clipping.comment, location, clipping.url),
        ]
    title = next(iter(by_work)) if len(by_work) == 1 else None
    return Document(blocks=[block for blocks in by_work.values() for block in blocks], title=title)
