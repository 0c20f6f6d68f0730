"""The course's files: listing, downloading, uploading and deleting them, and indexing again."""

import asyncio
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse

from studybot.api.courses import ServedCourse
from studybot.api.failures import RefusalError, explaining_disk_faults
from studybot.api.schemas import CourseName
from studybot.api.service import Running
from studybot.indexing.folder import list_course
from studybot.indexing.staging import staging
from studybot.indexing.uploads import place_in, put_if_readable
from studybot.types import IndexReport, Library, Status

router = APIRouter(tags=["sources"])
_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@router.get("/v1/sources")
async def sources(request: Request, service: Running, course: CourseName = None) -> Library:
    """List the files that are indexed, and those that were left out."""
    status = await _status(await service.access.admit(request, course, "inspect"))
    return Library.model_validate(status, from_attributes=True)


@router.get("/v1/sources/{source:path}", response_class=FileResponse, responses={200: {"content": _BINARY}})
async def download(
    source: str, request: Request, service: Running, course: CourseName = None
) -> FileResponse:
    """Download a file, if the server was started with --share-files."""
    status = await _status(await service.access.admit(request, course, "ask"))
    if not service.settings.share_files:
        raise RefusalError(
            403, "This server doesn't hand out the course's files.", "Ask the teacher for them."
        )
    path = Path(status.folder, source)
    if all(source != indexed.source for indexed in status.sources) or not path.is_file():
        raise _no_such_source()
    return FileResponse(path, media_type="application/octet-stream", filename=path.name)


@router.put(
    "/v1/sources/{source:path}", openapi_extra={"requestBody": {"required": True, "content": _BINARY}}
)
async def upload(source: str, request: Request, service: Running, course: CourseName = None) -> IndexReport:
    """Add or replace a file, whose bytes are the body, and index it. An unreadable one changes nothing."""
    chosen = await service.access.admit(request, course, "change")
    status, loop = await _status(chosen), asyncio.get_running_loop()
    with explaining_disk_faults():
        target = place_in(Path(status.folder), Path(status.index), source)
        with staging(Path(status.folder)) as scratch:
            staged = scratch / target.name
            with staged.open("wb") as file:
                async for piece in request.stream():
                    await asyncio.to_thread(file.write, piece)
            await loop.run_in_executor(service.changing, put_if_readable, staged, target)
            return await loop.run_in_executor(service.changing, chosen.assistant.index)


@router.delete("/v1/sources/{source:path}")
async def delete(source: str, request: Request, service: Running, course: CourseName = None) -> IndexReport:
    """Delete a file from the course folder and the index."""
    chosen = await service.access.admit(request, course, "change")
    status = await _status(chosen)

    def work() -> IndexReport:
        files = list_course(folder := Path(status.folder), Path(status.index)).files
        if source not in files:
            raise _no_such_source()
        if not files[source].parent.resolve().is_relative_to(folder):
            raise RefusalError(409, "That file is in a linked folder.", "Delete it where it really stands.")
        if len(files) == 1:
            raise RefusalError(409, "That is the course's last file.", "Upload another before deleting it.")
        with explaining_disk_faults(), staging(folder):
            files[source].unlink()
            return chosen.assistant.index()

    return await asyncio.wrap_future(service.changing.submit(work))


@router.post("/v1/reindex")
async def reindex(
    request: Request, service: Running, course: CourseName = None, rebuild: bool = False
) -> IndexReport:
    """Make the index match the course folder."""
    chosen = await service.access.admit(request, course, "change")

    def work() -> IndexReport:
        chosen.store.require()  # with no index to name the course, the default folder would take its place
        return chosen.assistant.index(rebuild=rebuild)

    return await asyncio.wrap_future(service.changing.submit(work))


async def _status(course: ServedCourse) -> Status:
    return await asyncio.to_thread(course.assistant.status)


def _no_such_source() -> RefusalError:
    return RefusalError(
        404, "The course has no such file.", "It may have been removed. Load the list of files again."
    )
