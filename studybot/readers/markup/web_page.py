"""HTML: the text that a reader sees, under its headings. Nothing is run or fetched."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import under_headings
from studybot.readers.left_out import LeftOut
from studybot.readers.list_numbers import whole_number
from studybot.readers.markup.page_tree import FORMULA_TAG, is_unpublished, keep_what_is_seen, parse_page
from studybot.readers.speech.timed_text import as_transcript
from studybot.readers.tables import Grid
from studybot.text.links import web_url
from studybot.text.notation import Term, TermKind, running_text
from studybot.types import Block, Document

_OPENING = re.compile(
    r"\s*+(?:<\?xml[^>]{0,200}>\s*+|<!--.{0,2000}?-->\s*+){0,9}<(?:!doctype html|(?:html|head|body)[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_CONTAINERS = """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure form header hr li main ol p pre section summary table tbody td th tr ul"""
_BLOCKS = _HEADINGS | set(_CONTAINERS.split())
_TERM_KINDS: dict[str, TermKind] = {"sup": "raised", "sub": "lowered", FORMULA_TAG: "word"}


def is_web_page(text: str, name: str) -> bool:
    is_named = PurePath(name).suffix.lower() in (".html", ".htm", ".xhtml")
    return bool(_OPENING.match(text)) or (is_named and text.lstrip().startswith("<"))


def read_web_page(text: str) -> Document:
    page, left_out = parse_page(text), LeftOut()
    if is_unpublished(page):
        raise UnreadableFileError(
            "The file is an unpublished page of a course site, so it is left out.",
            "Publish it, and export it again.",
        )
    title = page.findtext("head/title")
    url = next(iter(page.xpath("//link[@rel='canonical']/@href")), "")
    keep_what_is_seen(page, left_out)
    blocks = under_headings(_blocks(page))
    if not blocks:
        raise UnreadableFileError(
            "The web page holds no text, or makes it with scripts.", "Print it to a PDF from your browser."
        )
    if (first_heading := page.find(".//h1")) is not None:
        title = _text(first_heading)
    return as_transcript(Document(blocks=blocks, title=title, url=web_url(url), warnings=left_out.warnings()))


def html_blocks(text: str, left_out: LeftOut) -> list[Block]:
    """Of a chapter of a book, or of HTML inside Markdown."""
    page = parse_page(text)
    keep_what_is_seen(page, left_out)
    return [block for block in _blocks(page) if block.text.strip()]


def _blocks(container: Any) -> Iterator[Block]:
    running = [Term(container.text or "")]
    for element in container:
        if element.tag in _BLOCKS or next(element.iter(*_BLOCKS), None) is not None:
            yield Block(text=running_text(running))
            yield from _block(element)
            running = []
        else:
            running += _terms(element)
        running.append(Term(element.tail or ""))
    yield Block(text=running_text(running))


def _block(element: Any) -> Iterator[Block]:
    if element.tag in _HEADINGS:
        yield Block(text=_text(element).strip().rstrip("¶"), kind="heading")
    elif element.tag == "pre":
        yield Block(text=_text(element), kind="code")
    # A table that holds tables or headings lays out the page.
    elif element.tag == "table" and next(element.iterdescendants("table", *_HEADINGS), None) is None:
        yield from (Block(text=_text(caption)) for caption in element.iter("caption"))
        yield from _table(element)
    else:
        yield from _blocks(element)


def _text(element: Any) -> str:
    return running_text(_terms(element))


def _terms(element: Any) -> list[Term]:
    terms = [Term(element.text or "")]
    for child in element:
        terms += [*_terms(child), Term(child.tail or "")]
    if element.tag in _TERM_KINDS:
        return [Term(running_text(terms), _TERM_KINDS[element.tag])]
    if element.tag in _BLOCKS:
        return [Term("\n"), *terms, Term("\n")]
    return [Term("\n"), *terms] if element.tag == "br" else terms


def _table(table: Any) -> list[Block]:
    grid, rows = Grid(), [[*row.iter("td", "th")] for row in table.iter("tr")]
    for number, cells in enumerate(rows):
        column = 0
        for cell in cells:
            column = grid.first_free(number, column)
            left = len(rows) - number
            height = min(whole_number(cell.get("rowspan"), 1) or left, left)  # 0 reaches the table's end
            grid.put(number, column, _text(cell), height, whole_number(cell.get("colspan"), 1))
    has_only_row_labels = all([cell.tag for cell in cells] == ["th", "td"] for cells in rows)
    return grid.blocks(has_header=not has_only_row_labels)
