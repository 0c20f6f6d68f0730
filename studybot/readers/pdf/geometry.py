"""Places on a page. Lengths are in points, and heights grow up the page."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self


class Extent(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def right(self) -> float: ...


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def grown(self, across: float, up_and_down: float) -> "Box":
        return Box(self.left - across, self.bottom - up_and_down, self.right + across, self.top + up_and_down)


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def overlap(one: Extent, other: Extent) -> float:
    """Across the page. It is negative by the width of a gap."""
    return min(one.right, other.right) - max(one.left, other.left)


class Matrix(NamedTuple):
    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x1, y1), (x2, y2) = self.point(left, bottom), self.point(right, top)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))

    def then(self, outer: "Matrix") -> Self:
        turning = outer._replace(e=0, f=0)
        across, up = turning.point(self.a, self.b), turning.point(self.c, self.d)
        return type(self)(*across, *up, *outer.point(self.e, self.f))


# Clockwise, as a page's own rotation is.
QUARTER_TURNS = (Matrix(), Matrix(0, -1, 1, 0), Matrix(-1, 0, 0, -1), Matrix(0, 1, -1, 0))
