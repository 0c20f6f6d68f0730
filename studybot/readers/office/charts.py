"""A chart as its titles and a table of the values that it draws."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from studybot.readers.list_numbers import whole_number
from studybot.readers.office.archive import local_name
from studybot.readers.office.number_formats import shown_number
from studybot.readers.office.runs import RunReader
from studybot.readers.tables import table_blocks
from studybot.types import Block, Location

_Points = dict[int, str]


def chart_blocks(chart: Any, runs: RunReader) -> list[Block]:
    titles: dict[str, list[str]] = defaultdict(list)  # by what they name: the chart, or a kind of axis
    for title in chart.iter("{*}title"):
        text = runs.all_text(title).strip() or " ".join(_points(title).values())
        titles[local_name(title.getparent())].append(text)
    across = " ".join([*titles.pop("catAx", []), *titles.pop("dateAx", [])])
    blocks = [Block(text=text) for texts in titles.values() for text in texts]
    # Series share a table only if they share their categories, as those of a scatter plot need not.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, _Points]]] = defaultdict(list)
    for series in chart.iter("{*}ser"):
        name = " ".join(_part(series, "tx").values()) or series.findtext("{*}tx/{*}v") or "Value"
        labels = tuple(_part(series, "cat", "xVal").items())
        for column, values in ((name, _part(series, "val", "yVal")), ("Size", _part(series, "bubbleSize"))):
            if values:
                tables[labels].append((column, values))
    for labels, columns in tables.items():
        names = dict(labels)
        rows = [[across or "Category", *(name for name, _ in columns)]]
        for at in sorted({at for _, values in columns for at in values}):
            rows.append(
                [names.get(at, "" if names else str(at + 1)), *(one.get(at, "") for _, one in columns)]
            )
        blocks += table_blocks((cells, Location()) for cells in rows)
    runs.left_out["chart"] += not tables
    return blocks


def _part(series: Any, *names: str) -> _Points:
    part = next(series.iterchildren(*("{*}" + name for name in names)), None)
    if part is None:
        return {}
    inner, *outer = [*map(_points, part.iter("{*}lvl"))] or [_points(part)]
    for groups in outer:  # a group is named only at its first category
        group = ""
        for at in sorted(inner):
            group = groups.get(at, group)
            inner[at] = f"{group} {inner[at]}"
    return inner


def _points(element: Any) -> _Points:
    code = element.findtext(".//{*}formatCode")
    is_1904 = any(flag.get("val") in ("1", None) for flag in element.getroottree().iterfind("{*}date1904"))
    points = {}
    for point in element.iter("{*}pt"):
        text = point.findtext("{*}v") or ""
        if code is not None:
            with suppress(ValueError):  # such as #N/A
                text = shown_number(float(text), point.get("formatCode", code), is_1904)
        points[whole_number(point.get("idx"), 0)] = text
    return points
