"""The teacher's console: its pages, and the routes that they call. They are no part of the public API."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

from studybot.api.console import files, gaps, keys, signing_in

router = APIRouter(include_in_schema=False)
_static = StaticFiles(directory=Path(__file__).parent.parent / "web/console/static")
# Stated, since Windows' registry may call a script plain text, which a browser then won't run.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript"}

for routes in (signing_in, files, gaps, keys):
    router.include_router(routes.router)


@router.get("/console/static/{name}")
async def static(name: str, request: Request) -> Response:
    reply = await _static.get_response(name, request.scope)
    reply.headers.update({"Cache-Control": "no-cache", "Content-Type": _MEDIA_TYPES[Path(name).suffix]})
    return reply
