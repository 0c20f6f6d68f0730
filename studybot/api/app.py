"""The routes."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.responses import RedirectResponse, Response, StreamingResponse

from studybot.api.failures import error_response, handle_failures
from studybot.api.schemas import AskRequest, Health, SearchRequest
from studybot.assistant import Assistant
from studybot.discovery import INSTANCE_HEADER
from studybot.errors import StudybotError
from studybot.types import EVENT_TYPES, Answer, AnswerEvent, ErrorReply, SearchResults

_KEEP_ALIVE_SECONDS = 10
_EVENT_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}
_STREAM_HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
_FAILURES: dict[int | str, dict[str, Any]] = {status: {"model": ErrorReply} for status in (413, 422, 503)}


def create_app(
    assistant: Assistant, worker: Executor, is_loaded: Callable[[], bool], instance: str
) -> FastAPI:
    """All model work runs on `worker`, which should have one thread: torch uses every core already."""
    app = FastAPI(
        title="Studybot", version=version("studybot"), summary="Cited answers from course material."
    )
    handle_failures(app)
    turn = asyncio.Lock()

    async def server_sent(events: Iterator[AnswerEvent]) -> AsyncIterator[str]:
        async def following() -> AnswerEvent | None:
            return await asyncio.wrap_future(worker.submit(next, events, None))

        # One stream at a time, so that a crowd of them doesn't each hold a KV cache.
        async with turn:
            while True:
                pending = asyncio.ensure_future(following())
                try:
                    while not (await asyncio.wait([pending], timeout=_KEEP_ALIVE_SECONDS))[0]:
                        yield ": waiting\n\n"
                    if (event := pending.result()) is None:
                        return
                    yield _framed(event)
                except StudybotError as error:
                    yield _framed(ErrorReply.of(error.problem, error.remedy))
                    return
                finally:
                    pending.cancel()

    @app.post(
        "/v1/ask", response_model=Answer, responses={200: {"content": {"text/event-stream": {}}}} | _FAILURES
    )
    async def ask(request: AskRequest) -> Answer | Response:
        """Answer a question from the course, or decline it."""
        arguments = request.model_dump(exclude={"stream"})
        if request.stream:
            events = await asyncio.to_thread(partial(assistant.stream, **arguments))
            return StreamingResponse(
                server_sent(events), media_type="text/event-stream", headers=_STREAM_HEADERS
            )
        return await asyncio.wrap_future(worker.submit(assistant.ask, **arguments))

    @app.post("/v1/search", responses=_FAILURES)
    async def search(request: SearchRequest) -> SearchResults:
        """List the passages that best fit a query."""
        return SearchResults(
            results=await asyncio.wrap_future(worker.submit(assistant.search, **request.model_dump()))
        )

    @app.get("/healthz")
    async def healthz(response: Response) -> Health:
        """200 while the process runs."""
        response.headers[INSTANCE_HEADER] = instance
        return Health(status="ok")

    @app.get("/readyz", response_model=Health, responses={503: {"model": ErrorReply}})
    def readyz() -> Health | Response:
        """200 once the models are loaded and the index opens."""
        if not is_loaded():
            return error_response(503, "The models are still loading.", "Try again in a few seconds.")
        assistant.status()
        return Health(status="ready")

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("docs")

    return app


def _framed(event: AnswerEvent | ErrorReply) -> str:
    return f"event: {_EVENT_NAMES[type(event)]}\ndata: {event.model_dump_json()}\n\n"
