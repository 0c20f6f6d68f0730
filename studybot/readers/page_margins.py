"""A word processor's page headers and footers, which may be all that gives an exam's date."""

import re
from collections.abc import Iterable

from studybot.types import Block, Document

PAGE_NUMBER = "\ufdd0"  # a noncharacter, which a reader puts in place of the number
_NUMBERING = re.compile(
    rf"(?:\b(?:page|pg?\.) ?)?{PAGE_NUMBER}+(?: ?(?:of|/) ?{PAGE_NUMBER}+)?(?: \| p ?a ?g ?e\b)?",
    re.IGNORECASE,
)


def with_margins(document: Document, headers: Iterable[Block], footers: Iterable[Block]) -> Document:
    """Each text is read once: the headers before the document, and the footers after it."""
    blocks = [*_worded(headers), *document.blocks, *_worded(footers)]
    return document.model_copy(update={"blocks": blocks})


def _worded(blocks: Iterable[Block]) -> list[Block]:
    texts = (
        _NUMBERING.sub("", block.text).strip(" |-–—·•") if PAGE_NUMBER in block.text else block.text
        for block in blocks
    )
    return [Block(text=text) for text in dict.fromkeys(texts) if any(map(str.isalnum, text))]
