"""PowerPoint presentations (PPTX): each slide's text, tables, charts, SmartArt and speaker notes."""

import re
from collections.abc import Iterator
from typing import Any

from studybot.readers.blocks import on_slide
from studybot.readers.box_order import Box, in_reading_order
from studybot.readers.left_out import HIDDEN_SLIDE, LeftOut
from studybot.readers.list_numbers import labelled, numeral, whole_number
from studybot.readers.office.archive import is_on, local_name, opened
from studybot.readers.office.figures import figure_blocks, pictures_on, slide_parts, slide_size
from studybot.readers.office.graphics import graphic_blocks
from studybot.readers.office.package import main_part
from studybot.readers.office.runs import RunReader
from studybot.readers.office.shapes import placed_shapes
from studybot.readers.tables import Grid
from studybot.types import Block, Document

_FURNITURE = ("sldNum", "dt", "ftr", "hdr")  # placeholders that repeat on every slide
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read_slides(data: bytes) -> Document:
    blocks: list[Block] = []
    runs, textless = RunReader(LeftOut()), []
    with opened(data, "presentation") as file:
        deck = main_part(file)
        size = slide_size(deck)
        for number, part in enumerate(slide_parts(deck), 1):
            if part is None or not is_on((slide := part.xml()).get("show", "1")):
                runs.left_out[HIDDEN_SLIDE if part else "missing slide"] += 1
                continue
            boxes = [
                Box(*place, [*_blocks([shape], runs), *graphic_blocks(shape, part, runs)])
                for shape, place in placed_shapes(slide, part)
            ]
            notes = _blocks(part.related_xml("notesSlide"), runs)
            blocks += (found := on_slide(number, in_reading_order(boxes), notes))
            title = found[0].location.heading if found else None
            blocks += figure_blocks(pictures_on(slide, part, size), boxes, number, title)
            runs.left_out["comment"] += sum(map(len, part.related_xml("comments")))
            if not found and slide.find(".//{*}pic") is not None:
                textless.append(str(number))
    title = blocks[0].location.heading if blocks else None
    warnings = [f"Slides with only pictures were not read: {', '.join(textless)}."] if textless else []
    return Document(blocks=blocks, title=title, warnings=warnings + runs.left_out.warnings())


def _blocks(container: Any, runs: RunReader) -> Iterator[Block]:
    for element in container:
        name = local_name(element)
        if name == "sp":
            placeholder = element.find("{*}nvSpPr/{*}nvPr/{*}ph")
            role = None if placeholder is None else placeholder.get("type")
            if role in ("title", "ctrTitle"):
                yield Block(text=" ".join(_paragraphs(element, runs)), kind="heading")
            elif role not in _FURNITURE:
                yield from (Block(text=text) for text in _paragraphs(element, runs))
        elif name == "tbl":
            yield from _table(element, runs)
        elif name != "Fallback":
            yield from _blocks(element, runs)


def _table(table: Any, runs: RunReader) -> list[Block]:
    grid = Grid()
    for row, cells in enumerate(table.iterfind("{*}tr")):
        for column, cell in enumerate(cells.iterfind("{*}tc")):
            if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
                spans = (whole_number(cell.get(span), 1) for span in ("rowSpan", "gridSpan"))
                grid.put(row, column, " ".join(_paragraphs(cell, runs)), *spans)
    return grid.blocks()


def _paragraphs(element: Any, runs: RunReader) -> Iterator[str]:
    counts: dict[int, tuple[tuple[str, int], int]] = {}  # by level: its kind and start, and its last number
    for paragraph in element.iterfind("{*}txBody/{*}p"):
        text = runs.text(paragraph)
        if not text.strip() and paragraph.find("{*}r") is None:
            continue  # a blank line takes no number, but a struck-out item does
        level = whole_number(next((one.get("lvl") for one in paragraph.iterfind("{*}pPr")), None), 0)
        earlier = counts.get(level)
        counts = {above: count for above, count in counts.items() if above < level}
        if (numbering := paragraph.find("{*}pPr/{*}buAutoNum")) is not None:
            kind, start = scheme = numbering.get("type", ""), whole_number(numbering.get("startAt"), 1)
            counts[level] = scheme, earlier[1] + 1 if earlier and earlier[0] == scheme else start
            punctuation = _PUNCTUATION.get(re.sub(r"^[a-z]+(?:[LU]c)?", "", kind), "{}.")
            text = labelled(punctuation.format(numeral(counts[level][1], _NUMERALS.get(kind[:7], "1"))), text)
        yield text
