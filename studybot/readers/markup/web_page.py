"""HTML: the text that a reader sees, under its headings. Nothing is run or fetched."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import under_headings
from studybot.readers.tables import table_blocks
from studybot.text.links import web_url
from studybot.types import Block, Document, Location

_OPENING = re.compile(
    r"\s*+(?:<\?xml[^>]{0,200}>\s*+|<!--.{0,2000}?-->\s*+){0,9}<(?:!doctype html|(?:html|head|body)[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_UNSEEN = """//title | //script | //style | //svg | //template | //noscript | //nav | //footer | //button
    | //select | //iframe | //*[@hidden] | //*[@aria-hidden='true'] | //*[@role='navigation'] | //annotation
    | //*[contains(translate(@style, ' ', ''), 'display:none')]"""
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_CONTAINERS = """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure form header hr li main ol p pre section summary table tbody td th tr ul"""
_BLOCKS = _HEADINGS | set(_CONTAINERS.split())
_MOST_SPAN = 100


def is_web_page(text: str, name: str) -> bool:
    is_named = PurePath(name).suffix.lower() in (".html", ".htm", ".xhtml")
    return bool(_OPENING.match(text)) or (is_named and text.lstrip().startswith("<"))


def read_web_page(text: str) -> Document:
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page: Any = html.document_fromstring(text.encode() + b"<p>", parser)  # the parser refuses an empty page
    if any("depth" in error.message for error in parser.error_log):
        raise RecursionError
    title = page.findtext("head/title")
    url = next(iter(page.xpath("//link[@rel='canonical']/@href")), "")
    for element in page.xpath(
        "//*[local-name()='math'][@alttext] | //script[starts-with(@type, 'math/tex')]"
    ):
        formula = f"${element.get('alttext') or element.text or ''}$"
        element.clear(keep_tail=True)
        element.tag, element.text = "span", formula
    for element in page.xpath(_UNSEEN):
        if element.tag not in ("html", "body"):  # some are hidden until a script has run
            element.drop_tree()
    blocks = under_headings(_blocks(page))
    if not blocks:
        raise UnreadableFileError(
            "The web page holds no text, or makes it with scripts.", "Print it to a PDF from your browser."
        )
    first_heading = page.find(".//h1")
    return Document(
        blocks=blocks, title=title if first_heading is None else _text(first_heading), url=web_url(url)
    )


def _blocks(container: Any) -> Iterator[Block]:
    running = container.text or ""
    for element in container:
        if element.tag in _BLOCKS or next(element.iter(*_BLOCKS), None) is not None:
            yield Block(text=running)
            yield from _block(element)
            running = ""
        else:
            running += _text(element)
        running += element.tail or ""
    yield Block(text=running)


def _block(element: Any) -> Iterator[Block]:
    if element.tag in _HEADINGS:
        yield Block(text=_text(element).strip().rstrip("¶"), kind="heading")
    elif element.tag == "pre":
        yield Block(text=_text(element), kind="code")
    # A table that holds tables or headings lays out the page.
    elif element.tag == "table" and next(element.iterdescendants("table", *_HEADINGS), None) is None:
        yield from (Block(text=_text(caption)) for caption in element.iter("caption"))
        yield from table_blocks((cells, Location()) for cells in _rows(element))
    else:
        yield from _blocks(element)


def _text(element: Any) -> str:
    text = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    if element.tag == "sup" and text.lstrip("-−").isdigit():
        return f"^{text}"
    return f"\n{text}" if element.tag == "br" or element.tag in _BLOCKS else text


def _rows(table: Any) -> Iterator[list[str]]:
    """A cell that spans rows stands in each of them."""
    pending: dict[int, tuple[str, int]] = {}  # by column: the text, and the last row that it reaches
    for number, row in enumerate(table.iter("tr")):
        cells: list[str] = []
        for cell in (*row.iter("td", "th"), None):
            while pending.get(len(cells), ("", -1))[1] >= number:
                cells.append(pending[len(cells)][0])
            if cell is not None:
                pending[len(cells)] = (text := _text(cell), number + _span(cell, "rowspan") - 1)
                cells += [text] + [""] * (_span(cell, "colspan") - 1)
        yield cells


def _span(cell: Any, direction: str) -> int:
    stated = re.fullmatch(r"\s*([1-9]\d{0,3})\s*", cell.get(direction, ""))
    return min(int(stated[1]), _MOST_SPAN) if stated else 1
