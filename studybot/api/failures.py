"""Gives every failure one shape."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from studybot.errors import InputError, StudybotError
from studybot.types import ErrorReply

CLIENT_LEFT = 499  # as nginx counts it; nobody receives it
FAILURES: dict[int | str, dict[str, Any]] = {kind: {"model": ErrorReply} for kind in ("4XX", 422, 503)}
_SEE_DOCS = "The routes and their bodies are described at /docs."
_TEACHERS_PAGES = ("/console", "/report")
_RETRY_SECONDS = 5


class RefusalError(StudybotError):
    def __init__(self, status: int, problem: str, remedy: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(problem, remedy)
        self.status, self.headers = status, headers or {}


@contextmanager
def explaining_disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RefusalError(
            409,
            f"The course folder can't be changed: {error.strerror}.",
            "Check that the server may write to it, and that the disk has room.",
        ) from error


def response_to(error: StudybotError) -> JSONResponse:
    if isinstance(error, RefusalError):
        status, headers = error.status, error.headers
    elif isinstance(error, InputError):
        status, headers = 422, {}
    else:
        status, headers = 503, {"Retry-After": str(_RETRY_SECONDS)}
    problem, remedy = (text.encode(errors="replace").decode() for text in (error.problem, error.remedy))
    return JSONResponse(ErrorReply.of(problem, remedy).model_dump(), status, headers)


def malformed_error(request: Request, error: RequestValidationError) -> InputError:
    fault = error.errors()[0]
    if _is_a_teachers(request):
        problem = f"The {fault['loc'][-1]} can't be used. {fault['msg']}."
        return InputError(problem, "Correct it, or load the page again.")
    return InputError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.", _SEE_DOCS)


def _is_a_teachers(request: Request) -> bool:
    return str(request.scope["path"]).startswith(_TEACHERS_PAGES)


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(StudybotError)
    async def ours(_: Request, error: StudybotError) -> JSONResponse:
        return response_to(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return response_to(malformed_error(request, error))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        remedy = _SEE_DOCS
        if _is_a_teachers(request):
            remedy = "Shorten it." if error.status_code == 413 else "Go back to the console."
        return response_to(
            RefusalError(error.status_code, f"{error.detail}.", remedy, {**(error.headers or {})})
        )

    @app.exception_handler(ClientDisconnect)
    async def left(_: Request, error: ClientDisconnect) -> JSONResponse:
        return response_to(RefusalError(CLIENT_LEFT, "The client left.", "Ask again."))

    @app.exception_handler(Exception)
    async def unforeseen(_: Request, error: Exception) -> JSONResponse:
        return response_to(RefusalError(500, "Studybot failed.", "The server's log has the cause."))
