"""What the study page shows: the course's outline, a source at its quote, and typeset formulas."""

import asyncio
import mimetypes
from pathlib import Path
from typing import Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from studybot.api.access import is_on_own_machine
from studybot.api.courses import ServedCourse
from studybot.api.failures import RefusalError
from studybot.api.schemas import CourseName, with_example
from studybot.api.service import Running, Service
from studybot.api.viewing.context import FoundQuote, ShownSentence, find_quote
from studybot.api.viewing.files import pdf_of, recording_of, slides_of
from studybot.api.viewing.formulas import TextPart, typeset
from studybot.api.viewing.outline import CourseOutline, outline_of
from studybot.api.viewing.pages import FigurePicture, PagePicture, Pages
from studybot.api.viewing.tickets import key_behind, ticket_for
from studybot.errors import InputError
from studybot.types import Location, Region

router = APIRouter(tags=["viewing"])
_MOST_AROUND, _MOST_QUOTE_CHARACTERS = 100, 20_000
_MOST_TEXTS, _MOST_TEXT_CHARACTERS = 200, 10_000
_EXAMPLE_QUOTE = {
    "source": "attention-explained.md",
    "quote": "Attention(Q, K, V) = softmax(QK^T / sqrt(d_k)) V",
}


class OutlineRequest(BaseModel):
    model_config = with_example()

    course: CourseName = None


class _Quoted(BaseModel):
    course: CourseName = None
    source: str
    quote: str = Field(
        max_length=_MOST_QUOTE_CHARACTERS, description="A citation's quote, or a result's excerpt or text."
    )
    location: Location = Location()


class ViewRequest(_Quoted):
    model_config = with_example(**_EXAMPLE_QUOTE)

    around: int = Field(3, ge=0, le=_MOST_AROUND, description="How many passages to give on either side.")
    shift: int = Field(0, description="Give the text that many passages further on, or back.")


class PageRequest(_Quoted):
    model_config = with_example(source="paper.pdf", quote="A sentence that stands in the paper.", page=1)

    page: int = Field(ge=1)


class FigureRequest(_Quoted):
    model_config = with_example(source="lecture.pptx", quote="[figure] The architecture")


class Recording(BaseModel):
    url: str = Field(description="Relative to the server. It needs no header, and works for 12 hours.")
    kind: Literal["audio", "video"]


class SourceView(BaseModel):
    sentences: list[ShownSentence]
    has_more: bool = Field(default=False, description="Whether a greater `around` would give more.")
    has_earlier: bool = False
    has_later: bool = False
    is_withheld: bool = Field(default=False, description="Whether it has more, which is not shared.")
    has_pages: bool = Field(default=False, description="Whether /v1/view/page can draw its pages.")
    has_figure: bool = Field(default=False, description="Whether /v1/view/figure can give its picture.")
    recording: Recording | None = None


class FormulasRequest(BaseModel):
    model_config = with_example(texts=[r"The scores are divided by $\sqrt{d_k}$."])

    course: CourseName = None
    texts: list[str] = Field(max_length=_MOST_TEXTS)


class Typeset(BaseModel):
    texts: list[list[TextPart]]


# Not a GET, with which a browser on plain HTTP says nothing of the page that it comes from.
@router.post("/v1/course")
async def outline(body: OutlineRequest, request: Request, service: Running) -> CourseOutline:
    """Name the course and its sources."""
    course = await _admit(request, service, body.course)
    return await asyncio.to_thread(lambda: outline_of(course, service.title_of(course)))


@router.post("/v1/view")
async def view(body: ViewRequest, request: Request, service: Running) -> SourceView:
    """Give the text round a quote. Without --share-files, another machine gets only the quote's passage."""
    course = await _admit(request, service, body.course)

    def work() -> SourceView:
        found = find_quote(course.store, body.source, body.quote, body.location)
        if not _may_open(request, service):
            return SourceView(sentences=found.with_context(0), is_withheld=len(found.passages) > 1)
        place = found.sentences[0].location
        recording = recording_of(course.store, body.source) if place.seconds is not None else None
        return SourceView(
            sentences=found.with_context(body.around, body.shift),
            has_more=body.around < min(_MOST_AROUND, max(found.at, len(found.passages) - 1 - found.at)),
            has_earlier=found.at + body.shift - body.around > 0,
            has_later=found.at + body.shift + body.around < len(found.passages) - 1,
            has_pages=bool(place.page and pdf_of(course.store, body.source)),
            has_figure=bool(_figure_of(found, body.location) and slides_of(course.store, body.source)),
            recording=_playable(request, course, body.source, recording) if recording else None,
        )

    return await asyncio.to_thread(work)


@router.post("/v1/view/page")
async def page(body: PageRequest, request: Request, service: Running) -> PagePicture:
    """Draw a page of a PDF, and say where the quote stands on it. Another machine needs --share-files."""
    course = await _admit(request, service, body.course)
    if not _may_open(request, service):
        raise _not_shared()
    found = await asyncio.to_thread(find_quote, course.store, body.source, body.quote, body.location)
    if not (path := await asyncio.to_thread(pdf_of, course.store, body.source)):
        raise RefusalError(404, "The course has no such PDF.", "Read the passage instead.")
    pages: Pages = request.app.state.pages
    drawn = await pages.picture(path, body.page, found.on_page(body.page))
    has_later = drawn.marks and (found.sentences[-1].location.page or 0) > body.page
    return drawn.model_copy(update={"goes_on": True}) if has_later else drawn


@router.post("/v1/view/figure")
async def figure(body: FigureRequest, request: Request, service: Running) -> FigurePicture:
    """Give the picture on a PowerPoint slide that a quote names. Another machine needs --share-files."""
    course = await _admit(request, service, body.course)
    if not _may_open(request, service):
        raise _not_shared()
    found = await asyncio.to_thread(find_quote, course.store, body.source, body.quote, body.location)
    path = await asyncio.to_thread(slides_of, course.store, body.source)
    if not (path and (place := _figure_of(found, body.location))):
        raise RefusalError(404, "The quote is of no picture on a slide.", "Read the passage instead.")
    pages: Pages = request.app.state.pages
    return await pages.figure(path, *place)


@router.get("/v1/recordings/{source:path}", include_in_schema=False)
async def recording(
    source: str, request: Request, service: Running, course: CourseName = None
) -> FileResponse:
    chosen = await _admit(request, service, course)
    if not _may_open(request, service):
        raise _not_shared()
    return await _played(chosen, source)


@router.get("/recordings/{source:path}", include_in_schema=False)
async def recording_by_ticket(source: str, service: Running, ticket: str = "") -> FileResponse:
    key = key_behind(ticket, source, await asyncio.to_thread(service.access.keys))
    if key is None:
        raise RefusalError(403, "This link to a recording no longer works.", "Open the citation again.")
    if not (service.settings.share_files or key.admin):  # whoever has a site key can make its tickets
        raise _not_shared()
    return await _played(next(c for c in service.courses.values() if c.index_name == key.index_name), source)


@router.post("/v1/formulas", response_model_exclude_none=True)
async def formulas(body: FormulasRequest, request: Request, service: Running) -> Typeset:
    """Split each text into words and formulas. A formula has `math` only if it can be shown faithfully."""
    await _admit(request, service, body.course)
    if sum(map(len, body.texts)) > _MOST_TEXT_CHARACTERS:
        raise InputError(f"The texts have over {_MOST_TEXT_CHARACTERS:,} characters.", "Send fewer at once.")
    return await asyncio.to_thread(lambda: Typeset(texts=[typeset(text) for text in body.texts]))


async def _admit(request: Request, service: Service, course: str | None) -> ServedCourse:
    return await service.access.admit(request, course, "ask", is_light=True)


def _figure_of(found: FoundQuote, cited: Location) -> tuple[int, Region] | None:
    """Two pictures on a slide may have the same words, and then the cited place decides."""
    places = [one.location for one in found.passages[found.at].sentences if one.location == cited]
    places += [one.location for one in found.sentences]
    return next(((place.slide, place.figure) for place in places if place.slide and place.figure), None)


def _may_open(request: Request, service: Service) -> bool:
    return service.settings.share_files or is_on_own_machine(request)


def _not_shared() -> RefusalError:
    return RefusalError(403, "This server doesn't hand out the course's files.", "Ask the teacher for them.")


def _playable(request: Request, course: ServedCourse, source: str, path: Path) -> Recording:
    if key := request.state.caller.key:
        url = f"recordings/{quote(source)}?ticket={ticket_for(key, source)}"
    else:
        url = f"v1/recordings/{quote(source)}?{urlencode({'course': course.name})}"
    return Recording(url=url, kind="video" if _media_type(path).startswith("video/") else "audio")


async def _played(course: ServedCourse, source: str) -> FileResponse:
    if not (path := await asyncio.to_thread(recording_of, course.store, source)):
        raise RefusalError(404, "The course has no such recording.", "Read the transcript instead.")
    headers = {"Cache-Control": "private, no-cache", "Cross-Origin-Resource-Policy": "cross-origin"}
    return FileResponse(path, media_type=_media_type(path), headers=headers)


def _media_type(path: Path) -> str:
    """Never a type that a browser would run, whatever the file is called."""
    guessed = mimetypes.guess_type(path)[0] or ""
    return guessed if guessed.startswith(("audio/", "video/")) else "application/octet-stream"
