"""The console's front door and its page of files. Uploading and removing use the routes of the API."""

import asyncio
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from studybot.api.console.frame import Frame
from studybot.api.console.rendering import HEADERS, PageRoute
from studybot.api.failures import RefusalError
from studybot.api.service import Running
from studybot.errors import InputError
from studybot.indexing.uploads import source_for, source_replacing
from studybot.readers import MAX_MEGABYTES
from studybot.storage.records.served import give_title
from studybot.text.cleaning import clean_text, one_line
from studybot.types import Status

router = APIRouter(route_class=PageRoute)
_MOST_NAMESAKES, _MOST_TITLE_CHARACTERS = 5, 80


class Arrival(BaseModel):
    path: str = Field(max_length=4000)  # as the teacher's computer has it
    replaces: str = ""


class Placing(BaseModel):
    source: str | None  # None for a file that is no course material
    is_present: bool = False
    namesakes: list[str] = []  # in other folders


class Title(BaseModel):
    title: str


class _File(NamedTuple):
    source: str
    passages: int
    problem: str | None
    warnings: list[str]


@router.get("/console")
async def front_door(request: Request, service: Running, course: str | None = None) -> Response:
    frame = await Frame.admitted(request, service, course, "change")
    route = "report" if frame.status.sources and frame.has_site_key else "console/files"
    return RedirectResponse(f"{route}?{urlencode({'course': frame.course.name})}", 303, HEADERS)


@router.get("/console/files")
async def page(request: Request, service: Running, course: str | None = None) -> Response:
    frame = await Frame.admitted(request, service, course, "change")
    return frame.page("files.html", files=_files(frame.status), most_megabytes=MAX_MEGABYTES)


@router.post("/console/files/place")
async def place(body: Arrival, request: Request, service: Running, course: str | None = None) -> Placing:
    """Where an upload should go, and what it may be a new version of."""
    frame = await Frame.admitted(request, service, course, "change")
    present = [file.source for file in _files(frame.status)]
    if not (source := source_for(body.path)):
        return Placing(source=None)
    if body.replaces:
        if body.replaces not in present:
            raise RefusalError(404, f"{body.replaces} is no longer in the course.", "Add this as a new file.")
        source = source_replacing(body.replaces, source.rpartition("/")[2])
        return Placing(source=source, is_present=source in present)
    if same := next((one for one in (body.path, source) if one in present), None):
        return Placing(source=same, is_present=True)
    # Each week's folder may have its own slides.pdf, so only a file that comes alone is matched by its name.
    namesakes = [one for one in present if _name_of(one) == source.casefold()]
    return Placing(source=source, namesakes=namesakes[:_MOST_NAMESAKES])


@router.post("/console/title", status_code=204)
async def rename(body: Title, request: Request, service: Running, course: str | None = None) -> None:
    """An empty title gives the course its first one back. Its keys and addresses stay as they are."""
    frame, title = await Frame.admitted(request, service, course, "change"), one_line(clean_text(body.title))
    if len(title) > _MOST_TITLE_CHARACTERS:
        raise InputError("That name is too long.", f"Keep to {_MOST_TITLE_CHARACTERS} characters.")

    def work() -> None:
        frame.course.custody.check_served(frame.status.folder)
        frame.course.custody.note_served(frame.status.folder)
        give_title(service.records, frame.course.index_name, title or None)

    await asyncio.to_thread(work)


def _name_of(source: str) -> str:
    return (source_for(source.rpartition("/")[2]) or "").casefold()


def _files(status: Status) -> list[_File]:
    """Those that were refused come first."""
    passages = {one.source: one.passages for one in status.sources}
    problems = {one.source: one.reason for one in status.skipped}
    warnings = defaultdict(list)
    for warning in status.warnings:
        warnings[warning.source].append(warning.reason)
    sources = sorted(
        passages.keys() | problems, key=lambda source: (source not in problems, source.casefold())
    )
    return [_File(one, passages.get(one, 0), problems.get(one), warnings[one]) for one in sources]
