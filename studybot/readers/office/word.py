"""Word documents (DOCX): paragraphs under their headings, tables, equations, charts, notes and comments."""

from collections.abc import Iterator
from typing import Any

from studybot.readers.blocks import under_headings
from studybot.readers.highlights.clippings import comment_block
from studybot.readers.left_out import EMBEDDED, STRUCK_OUT, LeftOut
from studybot.readers.list_numbers import labelled, whole_number
from studybot.readers.office.archive import attribute, local_name, opened, setting
from studybot.readers.office.graphics import graphic_blocks
from studybot.readers.office.package import Part, main_part
from studybot.readers.office.runs import RunReader
from studybot.readers.office.word_margins import shown_margins
from studybot.readers.office.word_styles import Numbering, Styles
from studybot.readers.page_margins import with_margins
from studybot.readers.speech.timed_text import as_transcript
from studybot.readers.tables import Grid
from studybot.types import Block, Document, Location

_NOTE_KINDS = ("footnote", "endnote", "comment")


def read_word(data: bytes) -> Document:
    with opened(data, "Word document") as file:
        part = main_part(file)
        reader, body = _Reader(part), part.xml().find("{*}body")
        document = as_transcript(
            Document(blocks=under_headings(reader.blocks(body, part)), title=reader.title)
        )
        headers, footers = (
            [block for margin, xml in shown_margins(part, body, kind) for block in reader.blocks(xml, margin)]
            for kind in ("header", "footer")
        )
    return with_margins(document, headers, footers).model_copy(
        update={"warnings": reader.left_out.warnings()}
    )


class _Reader:
    def __init__(self, part: Part) -> None:
        self.title: str | None = None
        self.left_out = LeftOut()
        self._styles = styles = Styles(next(part.related_xml("styles"), None))
        self._runs = RunReader(self.left_out, styles.run_formats)
        self._numbering = Numbering(next(part.related_xml("numbering"), None), styles)
        # By the name and id of the element that refers to each.
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in _NOTE_KINDS
            for notes in part.related_xml(f"{kind}s")
            for note in notes
        }

    def blocks(self, container: Any, part: Part) -> Iterator[Block]:
        for element in container:
            name = local_name(element)
            if name == "p":
                yield self._paragraph(element)
                for box in element.iter("{*}txbxContent"):
                    if _nearest(box, "Fallback", "del", "txbxContent") is None:
                        yield from self._inner_blocks(box)
            elif name == "tbl":
                yield from self._table(element)
            else:  # such as a content control
                self.left_out[EMBEDDED] += name == "altChunk"
                yield from self.blocks(element, part)
                continue
            yield from graphic_blocks(element, part, self._runs)
            yield from self._notes_of(element)

    def _inner_blocks(self, container: Any) -> Iterator[Block]:
        """Of a text box, whose graphics and notes are read with the paragraph that holds it."""
        for element in container:
            if local_name(element) == "tbl":
                yield from self._table(element)
            else:
                yield from (Block(text=self._text(one)) for one in _paragraphs(element))

    def _text(self, paragraph: Any) -> str:
        return labelled(self._numbering.label(paragraph), self._runs.text(paragraph))

    def _paragraph(self, element: Any) -> Block:
        text, style = self._text(element), self._styles.name(element)
        if style.startswith("toc "):
            return Block(text="")
        if style == "title":
            self.title = self.title or text
        is_heading = style == "title" or style.startswith("heading ")
        marks = (setting(run, "rPr/highlight") for run in element.iter("{*}r"))
        highlighted = any(mark not in (None, "none", "white") for mark in marks)
        return Block(text=text, kind="heading" if is_heading else "prose", highlighted=highlighted)

    def _notes_of(self, element: Any) -> Iterator[Block]:
        for mark in element.iter(*(f"{{*}}{kind}Reference" for kind in _NOTE_KINDS)):
            note = self._notes.pop((local_name(mark), attribute(mark, "id")), None)
            if note is not None and _nearest(mark, "del") is None:
                text, is_comment = self._runs.all_text(note), local_name(mark) == "commentReference"
                yield comment_block(text, Location()) if is_comment else Block(text=text)

    def _table(self, table: Any) -> list[Block]:
        """A nested table is read with its cell."""
        grid = Grid()
        rows = [row for row in table.iter("{*}tr") if _nearest(row, "tbl") is table]
        kept = [row for row in rows if setting(row, "trPr/del") is None]
        self.left_out[STRUCK_OUT] += len(rows) - len(kept)
        for number, row in enumerate(kept):
            column = whole_number(setting(row, "trPr/gridBefore"), 0)
            for cell in (cell for cell in row.iter("{*}tc") if _nearest(cell, "tr") is row):
                width = whole_number(setting(cell, "tcPr/gridSpan"), 1)
                if setting(cell, "tcPr/vMerge") in ("", "continue"):
                    grid.merge_up(number, column, width)
                grid.put(number, column, " ".join(map(self._text, _paragraphs(cell))), columns=width)
                column += width
        return grid.blocks()


def _nearest(element: Any, *names: str) -> Any:
    return next(element.iterancestors(*("{*}" + name for name in names)), None)


def _paragraphs(element: Any) -> list[Any]:
    return [one for one in element.iter("{*}p") if _nearest(one, "Fallback") is None]
