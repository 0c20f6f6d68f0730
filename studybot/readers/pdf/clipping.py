"""How much of a page's object can be seen through the paths that crop it."""

import ctypes
import math
from typing import Any

from pypdfium2 import raw

from studybot.readers.pdf.geometry import Box, Matrix

EVERYWHERE = Box(-math.inf, -math.inf, math.inf, math.inf)


class Windows:
    """Of one page. Many objects share a path, which is measured once."""

    def __init__(self) -> None:
        self._measured: dict[tuple[bytes, Matrix, Box], Box] = {}

    def of(self, item: Any, outer: Matrix, window: Box) -> Box:
        """`window` is that of the drawing which holds the item. A path counts as the box round it."""
        clip = raw.FPDFPageObj_GetClipPath(item)
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            if first := raw.FPDFClipPath_GetPathSegment(clip, path, 0):
                if (key := (bytes(first), outer, window)) not in self._measured:  # by the path's address
                    self._measured[key] = window.shared_with(outer.box(*_extent(clip, path)))
                window = self._measured[key]
        return window


def _extent(clip: Any, path: int) -> Box:
    x, y, xs, ys = ctypes.c_float(), ctypes.c_float(), [], []
    for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
        xs.append(x.value)
        ys.append(y.value)
    return Box(min(xs), min(ys), max(xs), max(ys))
