"""Places on a page. Lengths are in points, and heights grow up the page."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self

Point = tuple[float, float]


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

    def shared_with(self, other: "Box") -> "Box":
        """Its width or height is negative if they don't meet."""
        left, bottom, right, top = other
        return Box(max(self.left, left), max(self.bottom, bottom), min(self.right, right), min(self.top, top))

    def grown(self, across: float, up_and_down: float) -> "Box":
        return Box(self.left - across, self.bottom - up_and_down, self.right + across, self.top + up_and_down)


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def around_points(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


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
        if outer == QUARTER_TURNS[0]:
            return self
        turning = Matrix(*outer[:4])
        across, up = turning.point(self.a, self.b), turning.point(self.c, self.d)
        return type(self)(*across, *up, *outer.point(self.e, self.f))


# Clockwise, as a page's own rotation is.
QUARTER_TURNS = (Matrix(), Matrix(0, -1, 1, 0), Matrix(-1, 0, 0, -1), Matrix(0, 1, -1, 0))
