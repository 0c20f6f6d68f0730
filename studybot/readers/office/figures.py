"""The pictures on a PowerPoint slide. Each is found by its description and the words on or under it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from studybot.readers.box_order import Box
from studybot.readers.list_numbers import whole_number
from studybot.readers.office.archive import attribute, local_name
from studybot.readers.office.package import Part
from studybot.readers.office.shapes import Place, placed_shapes
from studybot.text.cleaning import one_line
from studybot.types import Block, Location, Region

_LEAST_SHARE = 0.03  # of the slide: a smaller picture is an icon or a logo
_FARTHEST_CAPTION = 0.2  # of the picture's height
_LONGEST_LABEL = 20  # words
# PowerPoint fills the description with the file's name, or with its own guess at what the picture shows.
_NOT_THE_AUTHORS = re.compile(r"automatically generated|AI-generated|\.\w{3,4}$|://", re.I)


class Picture(NamedTuple):
    place: Place
    region: Region
    description: str
    file: Part
    kept: Region  # what is left of the file by cropping


def slide_parts(deck: Part) -> Iterator[Part | None]:
    for entry in deck.xml().iterfind("{*}sldIdLst/{*}sldId"):
        yield deck.linked(next((key for name, key in entry.items() if name.endswith("}id")), None))


def slide_size(deck: Part) -> tuple[int, int]:
    stated = deck.xml().find("{*}sldSz")
    width, height = (whole_number(None if stated is None else stated.get(side), 0) for side in ("cx", "cy"))
    return width or 9_144_000, height or 6_858_000


def pictures_on(slide: Any, part: Part, size: tuple[int, int]) -> Iterator[Picture]:
    for shape, place in placed_shapes(slide, part) if slide.find(".//{*}pic") is not None else ():
        fill = shape.find("{*}blipFill/{*}blip") if local_name(shape) == "pic" else None
        if fill is None or not (file := part.linked(attribute(fill, "embed"))):
            continue
        corners = place.left, place.top, place.left + place.width, place.top + place.height
        left, top, right, bottom = (
            round(min(max(at / whole, 0), 1), 3) for at, whole in zip(corners, size * 2, strict=True)
        )
        if (right - left) * (bottom - top) >= _LEAST_SHARE:
            stated = next((one.get("descr", "") for one in shape.iter("{*}cNvPr")), "").strip()
            description = "" if _NOT_THE_AUTHORS.search(stated) else one_line(stated)
            yield Picture(place, (left, top, right, bottom), description, file, _kept(shape))


def _kept(shape: Any) -> Region:
    crop = shape.find("{*}blipFill/{*}srcRect")
    left, top, right, bottom = (
        max(whole_number(None if crop is None else crop.get(side), 0), 0) / 100_000 for side in "ltrb"
    )
    return left, top, 1 - right, 1 - bottom


def figure_blocks(
    pictures: Iterator[Picture], boxes: list[Box], number: int, title: str | None
) -> Iterator[Block]:
    for picture in pictures:
        labels = [text for box in boxes if (text := _label(box, picture.place))]
        if names := [*filter(None, [title, picture.description, *labels])]:
            location = Location(slide=number, heading=title, figure=picture.region)
            yield Block(text=f"[figure] {' · '.join(names)}", location=location)


def _label(box: Box, picture: Place) -> str:
    across, down = box.left + box.width / 2 - picture.left, box.top - picture.top
    if not (0 <= across <= picture.width and 0 <= down <= (1 + _FARTHEST_CAPTION) * picture.height):
        return ""
    text = one_line(" ".join(block.text for block in box.blocks if block.kind == "prose"))
    return text if text.count(" ") < _LONGEST_LABEL else ""
