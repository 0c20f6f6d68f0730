"""The paragraphs, lists, tables and frames of an OpenDocument file, as blocks."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

from studybot.readers.highlights.clippings import comment_block
from studybot.readers.left_out import EMBEDDED, HIDDEN, PICTURE, STRUCK_OUT, LeftOut
from studybot.readers.list_numbers import labelled, whole_number
from studybot.readers.markup.mathml import mathml_formula
from studybot.readers.office.archive import attribute, local_name
from studybot.readers.open_document.styles import Styles
from studybot.readers.symbol_fonts import as_drawn
from studybot.readers.tables import Grid
from studybot.text.notation import Term, TermKind, running_text
from studybot.types import Block, Location

_UNSEEN = {"notes", "table-of-content", "forms", "title", "desc", "note-citation", "ruby-text", "number"}
_FURNITURE = ("page-number", "date-time", "footer", "header")  # frames that repeat on every slide
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"


class ContentReader:
    def __init__(self, styles: Styles, embedded: Callable[[str], Any]) -> None:
        """`embedded` gives the XML of an object by its link, or None."""
        self.left_out = LeftOut()
        self._styles, self._embedded = styles, embedded
        self._last_numbers: dict[tuple[str, int], int] = {}  # by a list's style and depth
        self._list: tuple[str, list[int]] = ("", [])  # the style in hand, and the numbers of the open items

    def blocks(self, container: Any, formats: dict[str, str] | None = None) -> Iterator[Block]:
        for element in container:
            yield from self._element(element, formats or {})

    def grid(self, table: Any) -> tuple[Grid, list[Block]]:
        """With what is attached to its cells, such as comments and charts. Rows count from 1."""
        grid, attached, row = Grid(), list[Block](), 1
        for cells in table.iter("{*}table-row"):
            if next(cells.iterancestors("{*}table")) is not table:
                continue  # a nested table is read with its cell
            column, times = 0, _count(cells, "number-rows-repeated")
            for cell in cells:
                width = _count(cell, "number-columns-repeated")
                if local_name(cell) == "table-cell" and (text := self._cell_text(cell, attached)):
                    spans = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
                    grid.repeat(range(row, row + times), range(column, column + width), text, spans)
                column += width
            row += times
        return grid, attached

    def _cell_text(self, cell: Any, attached: list[Block]) -> str:
        texts = []
        for element in cell:
            found = self._element(element, self._styles.of(cell))
            if local_name(element) in ("annotation", "frame"):
                attached += found
            else:
                texts += [block.text for block in found]
        return " ".join(texts).strip()

    def _element(self, element: Any, formats: dict[str, str]) -> Iterator[Block]:
        name, role = local_name(element), attribute(element, "class")
        if name in _UNSEEN or role in _FURNITURE:
            return
        if name in ("p", "h"):
            yield from self._paragraph(element, formats)
        elif name == "list":
            yield from self._items(element, formats)
        elif name == "table":
            grid, attached = self.grid(element)
            yield from (*grid.blocks(), *attached)
        elif name == "annotation":
            yield comment_block(self._text(element), Location())
        elif name == "tracked-changes":
            self.left_out[STRUCK_OUT] += len(element.findall(".//{*}deletion"))
        elif role == "title":
            yield Block(text=self._text(element), kind="heading")
        elif name == "frame":  # all but its first content are previews
            for content in itertools.islice(element, 1):
                yield from self._element(content, {})
        elif name == "object":
            yield from self._object(element)
        elif name in ("image", "object-ole", "plugin"):
            self.left_out[PICTURE if name == "image" else EMBEDDED] += 1
        else:
            yield from self.blocks(element, formats)

    def _text(self, element: Any) -> str:
        return " ".join(block.text for block in self.blocks(element))

    def _content_of(self, embedding: Any) -> Any:
        return self._embedded(attribute(embedding, "href") or "")

    def _object(self, element: Any) -> Iterator[Block]:
        content = self._content_of(element)
        if content is not None and local_name(content) == "math":
            yield Block(text=mathml_formula(content).text)
        elif content is not None and (data := content.find(".//{*}chart/{*}table")) is not None:
            yield from (Block(text=self._text(title)) for title in content.iter("{*}title", "{*}subtitle"))
            yield from self.grid(data)[0].blocks()
        else:
            self.left_out[EMBEDDED] += 1

    def _paragraph(self, element: Any, formats: dict[str, str]) -> Iterator[Block]:
        attached: list[Block] = []
        text = running_text(self._terms(element, formats, attached))
        colours = (self._styles.of(span).get("text:background-color") for span in element.iter("{*}span"))
        highlighted = any(colour not in (None, "transparent", "#ffffff") for colour in colours)
        is_heading = local_name(element) == "h" or attribute(element, "style-name") == "Title"
        yield Block(text=text, kind="heading" if is_heading else "prose", highlighted=highlighted)
        yield from attached

    def _terms(self, element: Any, formats: dict[str, str], attached: list[Block]) -> Iterator[Term]:
        formats = formats | self._styles.of(element)
        yield self._term(element.text, formats)
        for child in element:
            name = local_name(child)
            embedding = child.find("{*}object") if name == "frame" else None
            content = None if embedding is None else self._content_of(embedding)
            if content is not None and local_name(content) == "math":
                yield mathml_formula(content)
            elif name in _SPACES:
                yield Term(_SPACES[name])
            elif name in ("note", "annotation") or str(child.tag).startswith(_DRAWING):
                attached += self._element(child, {})
            elif name not in _UNSEEN or name == "title":
                yield from self._terms(child, formats, attached)
            yield self._term(child.tail, formats)

    def _term(self, text: str | None, formats: dict[str, str]) -> Term:
        is_struck = formats.get("text:text-line-through-style", "none") != "none"
        if not text or is_struck or formats.get("text:display") == "none":
            self.left_out[STRUCK_OUT if is_struck else HIDDEN] += bool(text)
            return Term("")
        position, font = (
            formats.get("text:text-position", "0"),
            formats.get("text:font-name", "").rstrip("0123456789"),
        )
        height: TermKind = "lowered" if position.startswith(("sub", "-")) else "raised"
        return Term(
            as_drawn(text, font, font, self.left_out), "plain" if position.startswith("0") else height
        )

    def _items(self, element: Any, formats: dict[str, str]) -> Iterator[Block]:
        outer_style, outer = enclosing = self._list
        style = attribute(element, "style-name") or outer_style
        key = style, len(outer) + 1
        goes_on = attribute(element, "continue-numbering") == "true" or attribute(element, "continue-list")
        if not (goes_on and key in self._last_numbers):
            self._last_numbers[key] = self._styles.first_number(*key) - 1
        for item in element:
            # An item that only holds a deeper list shows no number, and takes none.
            is_numbered = local_name(item) == "list-item" and any(
                local_name(one) != "list" for one in item[:1]
            )
            number = whole_number(attribute(item, "start-value"), self._last_numbers[key] + is_numbered)
            self._last_numbers[key], self._list = number, (style, [*outer, number])
            blocks = [*self.blocks(item, formats)]
            self._list = enclosing
            if blocks and is_numbered:
                text = labelled(self._styles.label(style, [*outer, number]), blocks[0].text)
                blocks[0] = blocks[0].model_copy(update={"text": text})
            yield from blocks


def _count(element: Any, name: str) -> int:
    return max(whole_number(attribute(element, name), 1), 1)
