"""States a drawing's arrows as chains, such as "Tokens → Embedding → Encoder"."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass

from studybot.readers.drawings.scene import Binding, Element, Grid

_MAX_BOXES = 8
# How far, in pixels, an unattached arrow may stop short of the box that it points at.
_REACHES = (0, 10, 20, 30)


@dataclass(frozen=True)
class Link:
    arrow: str  # element ids
    source: str
    target: str
    symbol: str


def find_links(elements: list[Element], labels: dict[str, str], boxes: list[Element]) -> list[Link]:
    """The arrows that have one of `boxes` at each end."""
    grid, box_ids = Grid(boxes), {box.id for box in boxes}
    links = []
    for arrow in elements:
        if arrow.type != "arrow":
            continue
        source = _box_at_end(arrow, arrow.start_binding, arrow.points[:2], grid)
        target = _box_at_end(arrow, arrow.end_binding, arrow.points[:-3:-1], grid)
        if source is None or target is None or not {source, target} <= box_ids:
            continue
        if source == target and not (arrow.start_binding and arrow.end_binding):
            continue
        if arrow.start_arrowhead and not arrow.end_arrowhead:
            source, target = target, source
        head = ["—", "→", "↔"][bool(arrow.start_arrowhead) + bool(arrow.end_arrowhead)]
        symbol = f"—({labels[arrow.id]}){head}" if arrow.id in labels else head
        links.append(Link(arrow.id, source, target, symbol))
    return links


def _box_at_end(
    arrow: Element, binding: Binding | None, points: list[tuple[float, float]], grid: Grid
) -> str | None:
    if binding and binding.element_id:
        return binding.element_id
    if len(points) < 2:
        return None
    (x, y), (inner_x, inner_y) = points
    length = math.hypot(x - inner_x, y - inner_y) or 1
    # Looking only straight ahead keeps an arrow that passes by a box from being tied to it.
    for reach in _REACHES:
        ahead = arrow.x + x + (x - inner_x) / length * reach, arrow.y + y + (y - inner_y) / length * reach
        if box := min(grid.covering(*ahead), key=lambda box: box.area, default=None):
            return box.id
    return None


def state_chains(
    links: list[Link], labels: dict[str, str], groups: dict[str, str | None]
) -> list[tuple[str | None, str]]:
    """Each chain's group and text. `groups` gives the label of the group that a box lies in."""
    chains = []
    inside = []
    crossings = []
    for link in links:
        origin, destination = groups.get(link.source), groups.get(link.target)
        if origin and destination and origin != destination:
            text = f"{labels[link.source]} ({origin}) {link.symbol} {labels[link.target]}"
            crossings.append((groups[link.target], text))
        else:
            inside.append(link)
    for path in _paths(inside):
        for start in range(0, len(path), _MAX_BOXES - 1):
            part = path[start : start + _MAX_BOXES - 1]
            boxes = [part[0].source, *(link.target for link in part)]
            entered = {groups.get(box) for box in boxes} - {None}
            text = labels[boxes[0]] + "".join(f" {link.symbol} {labels[link.target]}" for link in part)
            chains.append((entered.pop() if len(entered) == 1 else None, text))
    return chains + crossings


def _paths(links: list[Link]) -> list[list[Link]]:
    """Covers every link once, starting where the flow starts."""
    unused: dict[str, deque[Link]] = defaultdict(deque)
    for link in links:
        unused[link.source].append(link)
    targets = {link.target for link in links}
    paths = []
    for start in sorted(unused, key=lambda box: box in targets):
        while unused[start]:
            path = [unused[start].popleft()]
            while onward := unused.get(path[-1].target):
                path.append(onward.popleft())
            paths.append(path)
    return paths
