"""Gives every failure one shape, and refuses oversized bodies before they are read."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from studybot.errors import InputError, StudybotError
from studybot.types import ErrorReply

MOST_BODY_BYTES = 64 * 1024
_SEE_DOCS = "The routes and their bodies are described at /docs."


def error_response(status: int, message: str, remedy: str) -> JSONResponse:
    return JSONResponse(ErrorReply.of(message, remedy).model_dump(), status)


def handle_failures(app: FastAPI) -> None:
    app.add_middleware(_BodyLimit)

    @app.exception_handler(StudybotError)
    async def ours(_: Request, error: StudybotError) -> JSONResponse:
        return error_response(422 if isinstance(error, InputError) else 503, error.problem, error.remedy)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        return error_response(422, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.", _SEE_DOCS)

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        response = error_response(error.status_code, f"{error.detail}.", _SEE_DOCS)
        response.headers.update(error.headers or {})
        return response


class _BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MOST_BODY_BYTES:
                raise HTTPException(413, f"The body is over {MOST_BODY_BYTES:,} bytes")
            return message

        await self._app(scope, counting, send)
