"""What needs no key: the widget and its page, the health checks and the metrics."""

import asyncio
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from studybot.api.failures import RefusalError
from studybot.api.schemas import Health
from studybot.api.service import Running
from studybot.errors import ModelError

router = APIRouter(tags=["site"])
_WEB = Path(__file__).parent.parent / "web"
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:"
)


class Readiness(Health):
    watcher: Literal["watching", "retrying"] | None = None  # only under --watch


@router.get("/", include_in_schema=False)
async def home() -> Response:
    return FileResponse(_WEB / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY})


@router.get("/widget.js", include_in_schema=False)
async def widget() -> Response:
    headers = {"Cache-Control": "max-age=300", "Cross-Origin-Resource-Policy": "cross-origin"}
    return FileResponse(_WEB / "widget.js", media_type="text/javascript", headers=headers)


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
