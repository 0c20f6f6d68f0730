"""What is drawn in an Office file: charts and SmartArt give their text, and the rest is counted."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from studybot.readers.left_out import EMBEDDED, PICTURE
from studybot.readers.list_numbers import whole_number
from studybot.readers.office.archive import attribute, local_name
from studybot.readers.office.charts import chart_blocks
from studybot.readers.office.package import Part
from studybot.readers.office.runs import RunReader
from studybot.types import Block

_UNREAD = {
    **dict.fromkeys(("pic", "imagedata", "contentPart"), PICTURE),  # the last is handwriting
    **dict.fromkeys(("object", "oleObj", "videoFile", "audioFile", "model3d"), EMBEDDED),
}
_GRAPHICS = ["{*}" + name for name in ("chart", "relIds", *_UNREAD)]
# These hold a second copy, a preview, or something deleted.
_WRAPPERS = ["{*}" + name for name in ("Fallback", "object", "oleObj", "del")]


def graphic_blocks(container: Any, part: Part, runs: RunReader) -> Iterator[Block]:
    """`part` is the file in the archive that holds `container`."""
    for element in container.iter(*_GRAPHICS):
        name = local_name(element)
        if next(element.iterancestors(*_WRAPPERS), None) is not None:
            continue
        linked = part.linked(attribute(element, "id" if name == "chart" else "dm"))
        if name in _UNREAD or linked is None:
            runs.left_out[_UNREAD.get(name, EMBEDDED)] += 1
            continue
        content = linked.xml()
        yield from chart_blocks(content, runs) if name == "chart" else _smart_art(content, runs)


def _smart_art(model: Any, runs: RunReader) -> Iterator[Block]:
    """An item that has others under it is read with them: "Rocks: igneous; sedimentary"."""
    points = [point for point in model.iter("{*}pt") if point.get("type") != "pres"]
    texts = {point.get("modelId"): runs.all_text(point).strip() for point in points}
    children: dict[str, list[str]] = defaultdict(list)
    for link in sorted(model.iter("{*}cxn"), key=lambda link: whole_number(link.get("srcOrd"), 0)):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link.get("destId"))
    nested = {child for below in children.values() for child in below}
    waiting = [(key, False) for key in reversed(texts) if key not in nested]
    while waiting:
        key, is_stated = waiting.pop()
        text, below = texts.get(key, ""), children.pop(key, [])
        items = "; ".join(filter(None, (texts.get(child) for child in below)))
        if text and (items or not is_stated):
            yield Block(text=f"{text}: {items}" if items else text)
        waiting += [(child, bool(text)) for child in reversed(below)]
