"""Pictures of PDF pages. They are drawn in another process, one at a time, and the latest are kept."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cachetools import TTLCache
from pydantic import Field

from studybot.api.failures import RefusalError
from studybot.errors import UnreadableFileError
from studybot.indexing.folder import state_of
from studybot.readers.pdf.worker import in_worker
from studybot.types import Value

_MOST_WAITING = 16
_KEPT_BYTES, _KEPT_SECONDS = 50_000_000, 3600
_KEPT_FAULTS = 1000


class Rectangle(Value):
    """In shares of the picture's width and height, from its top left."""

    left: float
    top: float
    right: float
    bottom: float


class PagePicture(Value):
    page: int
    pages: int
    picture: str = Field(description="WebP, in base64.")
    marks: list[Rectangle] = Field(description="The quote's lines. A scan has none.")


class Pages:
    """Is called from the event loop only. What it keeps is touched only by its own thread."""

    def __init__(self) -> None:
        # A thread of its own, so that a slow page holds up nothing but other pages.
        self.drawing = ThreadPoolExecutor(1, "pages")
        self._waiting = 0
        self._kept: TTLCache[object, PagePicture] = TTLCache(
            _KEPT_BYTES, _KEPT_SECONDS, getsizeof=lambda drawn: len(drawn.picture)
        )
        # Else each student who opened a page that hangs its reader would start that wait again.
        self._faults: TTLCache[object, bool] = TTLCache(_KEPT_FAULTS, _KEPT_SECONDS)

    async def picture(self, path: Path, number: int, sentences: list[str], before: str = "") -> PagePicture:
        if self._waiting >= _MOST_WAITING:
            raise RefusalError(503, "Too many pages are waiting.", "Try again in 5 s.", {"Retry-After": "5"})
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self.drawing.submit(self._draw, path, number, sentences, before))
        finally:
            self._waiting -= 1

    def _draw(self, path: Path, number: int, sentences: list[str], before: str) -> PagePicture:
        page = path, state_of(path), number
        if kept := self._kept.get((page, before, *sentences)):
            return kept
        if page not in self._faults:
            try:
                drawn: object = in_worker(
                    f"{__package__}.pdf_drawing:draw_page", path, number, sentences, before
                )
                assert isinstance(drawn, PagePicture)
                self._kept[page, before, *sentences] = drawn
                return drawn
            except UnreadableFileError:
                self._faults[page] = True
        raise RefusalError(409, "That page can't be drawn.", "Read its text instead.")
