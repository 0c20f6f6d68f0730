"""Where each shape stands on a PowerPoint slide."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from studybot.readers.list_numbers import whole_number
from studybot.readers.office.archive import local_name
from studybot.readers.office.package import Part

_HOLDERS = ("cSld", "spTree", "AlternateContent", "Choice")


class Place(NamedTuple):
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0


def placed_shapes(slide: Any, part: Part) -> Iterator[tuple[Any, Place]]:
    """Groups are taken apart. A placeholder that was never moved stands where its layout or master has it."""

    @cache
    def patterns() -> list[tuple[str, Any]]:
        """With what tells their placeholders apart."""
        layouts = [*part.related("slideLayout")]
        masters = (master for layout in layouts for master in layout.related_xml("slideMaster"))
        return [*(("idx", layout.xml()) for layout in layouts), *(("type", master) for master in masters)]

    def inherited(shape: Any) -> Iterator[Place | None]:
        own = _role(shape)
        for key, pattern in patterns() if own else ():
            for other in pattern.iter("{*}sp"):
                if own and (role := _role(other)) and role[key] == own[key]:
                    yield _place(other)

    def within(group: Any) -> Iterator[tuple[Any, Place]]:
        for shape in group:
            if (name := local_name(shape)) in _HOLDERS:
                yield from within(shape)
            elif name == "grpSp":
                outer, inner = _place(shape), _place(shape, "chOff", "chExt")
                yield from ((member, _moved(place, inner, outer)) for member, place in within(shape))
            elif name != "Fallback":
                yield shape, _place(shape) or next(filter(None, inherited(shape)), Place())

    return within(slide)


def _role(shape: Any) -> dict[str, str] | None:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    if placeholder is None:
        return None
    return {"idx": placeholder.get("idx", "0"), "type": placeholder.get("type", "body")}


def _place(shape: Any, offset: str = "off", extent: str = "ext") -> Place | None:
    for form in (
        *shape.iterfind("{*}xfrm"),
        *shape.iterfind("{*}spPr/{*}xfrm"),
        *shape.iterfind("{*}grpSpPr/{*}xfrm"),
    ):
        corner, size = form.find("{*}" + offset), form.find("{*}" + extent)
        if corner is not None and size is not None:
            stated = corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy")
            return Place(*(whole_number(number, 0) for number in stated))
    return None


def _moved(place: Place, inner: Place | None, outer: Place | None) -> Place:
    """From a group's own coordinates to those around it."""
    if not (inner and outer):
        return place
    across, down = outer.width / (inner.width or 1), outer.height / (inner.height or 1)
    left, top = outer.left + (place.left - inner.left) * across, outer.top + (place.top - inner.top) * down
    return Place(left, top, place.width * across, place.height * down)
