"""What needs no key: the files of the box and the study page, the health checks and the metrics."""

import asyncio
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from studybot.api.failures import RefusalError
from studybot.api.schemas import Health
from studybot.api.service import Running
from studybot.errors import ModelError

router = APIRouter(tags=["site"])
_WEB = Path(__file__).parent.parent / "web"
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; media-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'"
)
_STATIC = StaticFiles(directory=_WEB / "student")
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # which Windows would take from its registry
# A browser asks each time whether they have changed, so that no page runs a mix of two releases.
_FOR_ANY_SITE = {
    "Cache-Control": "no-cache",
    "Access-Control-Allow-Origin": "*",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


class Readiness(Health):
    watcher: Literal["watching", "retrying"] | None = None  # only under --watch


@router.get("/", include_in_schema=False)
async def home() -> Response:
    return FileResponse(
        _WEB / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY, "Cache-Control": "no-cache"}
    )


@router.get("/widget.js", include_in_schema=False)
async def widget(request: Request) -> Response:
    return await static("widget.js", request)


@router.get("/static/{name}", include_in_schema=False)
async def static(name: str, request: Request) -> Response:
    if Path(name).suffix not in _TYPES:
        raise HTTPException(404)
    response = await _STATIC.get_response(name, request.scope)
    response.headers.update(_FOR_ANY_SITE | {"Content-Type": f"{_TYPES[Path(name).suffix]}; charset=utf-8"})
    return response


@router.get("/origin", include_in_schema=False)
async def origin(request: Request, service: Running) -> Response:
    """Lets the box tell a refusal of its site from a failed connection, which a browser reports alike."""
    listed = service.access.origins(await asyncio.to_thread(service.access.keys))
    is_listed = bool({request.headers.get("origin"), "*"} & {*listed})
    return JSONResponse({"is_listed": is_listed}, headers=_FOR_ANY_SITE | {"Cache-Control": "no-store"})


@router.get("/healthz")
async def healthz() -> Health:
    """200 while the process runs."""
    return Health(status="ok")


@router.get("/readyz", response_model_exclude_none=True)
async def readyz(service: Running) -> Readiness:
    """200 once the models are loaded, while every index and the records open and no watcher has stopped."""
    if not service.is_loaded:
        raise ModelError("The models are still loading.", "Try again in a few seconds.")
    for course in service.courses.values():
        await asyncio.to_thread(course.store.require)
    await asyncio.to_thread(service.access.keys)
    if not service.watchers:
        return Readiness(status="ready")
    if any(watcher.has_stopped for watcher in service.watchers):
        raise RefusalError(
            503,
            "The watcher has stopped, so changes to the course are not indexed.",
            "The server's log has the cause. Restart the server.",
        )
    is_retrying = any(watcher.is_retrying for watcher in service.watchers)
    return Readiness(status="ready", watcher="retrying" if is_retrying else "watching")


@router.get("/metrics", response_class=Response)
async def metrics(service: Running) -> Response:
    """Counts in Prometheus's format."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
