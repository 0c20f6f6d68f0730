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


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(StudybotError)
    async def ours(_: Request, error: StudybotError) -> JSONResponse:
        return response_to(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        return response_to(InputError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.", _SEE_DOCS))

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        return response_to(
            RefusalError(error.status_code, f"{error.detail}.", _SEE_DOCS, {**(error.headers or {})})
        )

    @app.exception_handler(ClientDisconnect)
    async def left(_: Request, error: ClientDisconnect) -> JSONResponse:
        return response_to(RefusalError(CLIENT_LEFT, "The client left.", "Ask again."))

    @app.exception_handler(Exception)
    async def unforeseen(_: Request, error: Exception) -> JSONResponse:
        return response_to(RefusalError(500, "Studybot failed.", "The server's log has the cause."))
