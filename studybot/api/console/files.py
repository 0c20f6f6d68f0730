"""The console's front door and its page of files. Uploading and removing use the routes of the API."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from studybot.api.console.frame import Frame
from studybot.api.console.rendering import HEADERS, PageRoute
from studybot.api.service import Running
from studybot.readers import MAX_MEGABYTES
from studybot.types import Status

router = APIRouter(route_class=PageRoute)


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
