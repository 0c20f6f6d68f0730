"""Pictures of PDF pages and from slides. Another process draws one at a time, and the latest are kept."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cachetools import TTLCache
from pydantic import Field

from studybot.api.failures import RefusalError
from studybot.errors import UnreadableFileError
from studybot.indexing.folder import state_of
from studybot.readers.worker import in_worker
from studybot.types import Region, Value

_MOST_WAITING = 16
_KEPT_BYTES, _KEPT_SECONDS = 50_000_000, 3600
_KEPT_FAULTS = 1000
_Place = tuple[Path, int] | tuple[Path, int, Region]


class Rectangle(Value):
    """In shares of the picture's width and height, from its top left."""

    left: float
    top: float
    right: float
    bottom: float


class QuoteOnPage(Value):
    sentences: tuple[str, ...] = ()  # those that start on the page
    before: str = ""  # the text that leads up to them
    after: str = ""
    carried: str = ""  # a quoted sentence from the page before, which may end on this one


class PagePicture(Value):
    page: int
    pages: int
    picture: str = Field(description="WebP, in base64.")
    marks: list[Rectangle] = Field(description="The quote's lines. A scan has none.")
    goes_on: bool = Field(default=False, description="Whether the quote ends on a later page.")


class FigurePicture(Value):
    picture: str = Field(description="WebP, in base64.")


class Pages:
    """Is called from the event loop only. What it keeps is touched only by its own thread."""

    def __init__(self) -> None:
        # A thread of its own, so that a slow page holds up nothing but other pages.
        self.drawing = ThreadPoolExecutor(1, "pages")
        self._waiting = 0
        self._kept: TTLCache[object, PagePicture | FigurePicture] = TTLCache(
            _KEPT_BYTES, _KEPT_SECONDS, getsizeof=lambda drawn: len(drawn.picture)
        )
        # Else each student who opened a page that hangs its reader would start that wait again.
        self._faults: TTLCache[object, bool] = TTLCache(_KEPT_FAULTS, _KEPT_SECONDS)

    async def picture(self, path: Path, number: int, quote: QuoteOnPage) -> PagePicture:
        drawn = await self._in_turn("pdf_drawing:draw_page", (path, number), quote)
        if not isinstance(drawn, PagePicture):
            raise RefusalError(409, "That page can't be drawn.", "Read its text instead.")
        return drawn

    async def figure(self, path: Path, slide: int, region: Region) -> FigurePicture:
        drawn = await self._in_turn("slide_pictures:draw_figure", (path, slide, region))
        if not isinstance(drawn, FigurePicture):
            raise RefusalError(409, "That picture can't be drawn.", "Open the slides instead.")
        return drawn

    async def _in_turn(self, drawer: str, place: _Place, *marked: object) -> object:
        if self._waiting >= _MOST_WAITING:
            raise RefusalError(503, "Too many pages are waiting.", "Try again in 5 s.", {"Retry-After": "5"})
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self.drawing.submit(self._draw, drawer, place, *marked))
        finally:
            self._waiting -= 1

    def _draw(self, drawer: str, place: _Place, *marked: object) -> object:
        """None if it can't be drawn."""
        page = state_of(place[0]), *place
        if (page, *marked) not in self._kept and page not in self._faults:
            try:
                drawn: object = in_worker(f"{__package__}.{drawer}", *place, *marked)
                assert isinstance(drawn, PagePicture | FigurePicture)
                self._kept[page, *marked] = drawn
            except UnreadableFileError:
                self._faults[page] = True
        return self._kept.get((page, *marked))
