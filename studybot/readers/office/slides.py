"""PowerPoint presentations (PPTX): each slide's text, tables and speaker notes."""

from collections.abc import Iterator
from typing import Any

from studybot.readers.office.archive import local_name, opened, text_of
from studybot.readers.tables import table_blocks
from studybot.text.cleaning import one_line
from studybot.types import Block, Document, Location

_FURNITURE = ("sldNum", "dt", "ftr", "hdr")  # placeholders that repeat on every slide


def read_slides(data: bytes) -> Document:
    import pptx

    blocks: list[Block] = []
    textless = []
    with opened(data, "presentation") as file:
        for number, slide in enumerate(pptx.Presentation(file).slides, 1):
            parts = [slide, slide.notes_slide] if slide.has_notes_slide else [slide]
            found = [block for part in parts for block in _blocks(part.element) if block.text.strip()]
            found.sort(key=lambda block: block.kind != "heading")
            heading = one_line(found[0].text) if found and found[0].kind == "heading" else None
            location = Location(slide=number, heading=heading)
            blocks += [block.model_copy(update={"location": location}) for block in found]
            if not found and slide.element.find(".//{*}pic") is not None:
                textless.append(str(number))
    title = blocks[0].location.heading if blocks else None
    warnings = [f"Slides with only pictures were not read: {', '.join(textless)}."] if textless else []
    return Document(blocks=blocks, title=title, warnings=warnings)


def _blocks(container: Any) -> Iterator[Block]:
    """From the XML, since the library's shapes leave out any that holds an equation."""
    for element in container:
        name = local_name(element)
        if name == "sp":
            placeholder = element.find("{*}nvSpPr/{*}nvPr/{*}ph")
            role = None if placeholder is None else placeholder.get("type")
            if role in ("title", "ctrTitle"):
                yield Block(text=" ".join(_paragraphs(element)), kind="heading")
            elif role not in _FURNITURE:
                yield from (Block(text=text) for text in _paragraphs(element))
        elif name == "tbl":
            rows = (row.iterfind("{*}tc") for row in element.iterfind("{*}tr"))
            yield from table_blocks(
                ([" ".join(_paragraphs(cell)) for cell in row], Location()) for row in rows
            )
        elif name != "Fallback":
            yield from _blocks(element)


def _paragraphs(element: Any) -> list[str]:
    return [text_of(paragraph) for paragraph in element.iterfind("{*}txBody/{*}p")]
