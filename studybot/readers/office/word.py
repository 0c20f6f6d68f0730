"""Word documents (DOCX): paragraphs under their headings, tables, equations, footnotes and comments."""

from collections.abc import Iterator
from typing import Any

from studybot.readers.blocks import under_headings
from studybot.readers.highlights.clippings import comment_block
from studybot.readers.office.archive import local_name, opened, text_of
from studybot.readers.tables import table_blocks
from studybot.types import Block, Document, Location

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MOST_SPAN = 63  # columns, which is Word's own limit


def read_word(data: bytes) -> Document:
    import docx

    with opened(data, "Word document") as file:
        document = docx.Document(file)
        # A style's id is in the author's language, but its name is stored in English.
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        reader = _Reader(styles, _notes(document.part))
        blocks = under_headings(reader.blocks(document.element.body))
    return Document(blocks=blocks, title=reader.title)


def _notes(part: Any) -> dict[tuple[str, str], str]:
    """Footnotes, endnotes and comments, by the name and id of the element that refers to each."""
    from docx.oxml.parser import parse_xml

    notes = {}
    for relation in part.rels.values():
        if relation.reltype.endswith(("/footnotes", "/endnotes", "/comments")) and not relation.is_external:
            for note in parse_xml(relation.target_part.blob):
                notes[f"{local_name(note)}Reference", str(note.get(f"{_WORD}id"))] = _all_text(note)
    return notes


def _all_text(element: Any) -> str:
    return " ".join(map(text_of, element.iter(f"{_WORD}p")))


def _setting(element: Any, path: str) -> str | None:
    found = element.find("/".join(_WORD + step for step in path.split("/")))
    return None if found is None else str(found.get(f"{_WORD}val", ""))


class _Reader:
    def __init__(self, styles: dict[str, str], notes: dict[tuple[str, str], str]) -> None:
        self._styles, self._notes = styles, notes
        self.title: str | None = None

    def blocks(self, container: Any) -> Iterator[Block]:
        for element in container:
            name = local_name(element)
            if name == "p":
                yield self._paragraph(element)
                for box in element.iter(f"{_WORD}txbxContent"):
                    if next(box.iterancestors("{*}Fallback", f"{_WORD}txbxContent"), None) is None:
                        yield Block(text=_all_text(box))
            elif name == "tbl":
                yield from table_blocks((cells, Location()) for cells in _rows(element))
            else:  # such as a content control
                yield from self.blocks(element)
                continue
            yield from self._notes_of(element)

    def _paragraph(self, element: Any) -> Block:
        text, style = text_of(element), self._styles.get(_setting(element, "pPr/pStyle") or "", "")
        if style.startswith("toc "):
            return Block(text="")
        if style == "title":
            self.title = self.title or text
        is_heading = style == "title" or style.startswith("heading ")
        marks = (_setting(run, "rPr/highlight") for run in element.iter(f"{_WORD}r"))
        highlighted = any(mark not in (None, "none", "white") for mark in marks)
        return Block(text=text, kind="heading" if is_heading else "prose", highlighted=highlighted)

    def _notes_of(self, element: Any) -> Iterator[Block]:
        for mark in element.iter(*(f"{_WORD}{kind}Reference" for kind in ("footnote", "endnote", "comment"))):
            text = self._notes.pop((local_name(mark), mark.get(f"{_WORD}id")), "")
            yield (
                comment_block(text, Location())
                if local_name(mark) == "commentReference"
                else Block(text=text)
            )


def _rows(table: Any) -> Iterator[list[str]]:
    """A merged cell's text stands in each of its rows, and in the first of its columns."""
    above: list[str] = []
    for row in table.iter(f"{_WORD}tr"):
        if next(row.iterancestors(f"{_WORD}tbl")) is not table:
            continue  # a nested table is read with its cell
        cells: list[str] = []
        for cell in row.iterfind(f"{_WORD}tc"):
            is_merged = _setting(cell, "tcPr/vMerge") in ("", "continue") and len(cells) < len(above)
            cells.append(above[len(cells)] if is_merged else _all_text(cell))
            cells += [""] * (min(int(_setting(cell, "tcPr/gridSpan") or 1), _MOST_SPAN) - 1)
        above = cells
        yield cells
