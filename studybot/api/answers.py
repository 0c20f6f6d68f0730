"""Gets a question answered: from the cache or by way of the queue, and into the question log."""

import asyncio
import hashlib
import logging
import secrets
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cachetools import LRUCache
from starlette.requests import ClientDisconnect, Request
from starlette.responses import StreamingResponse

from studybot.api.courses import Course
from studybot.api.desk import Desk
from studybot.api.metrics import Metrics
from studybot.api.schemas import AskRequest
from studybot.errors import StudybotError
from studybot.records.question_log import QuestionLog
from studybot.settings import Settings
from studybot.types import Answer, AnswerEvent, ErrorReply, PassagesFound

ANSWER_ID_HEADER = "X-Studybot-Answer"
_STREAM_HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
_MOST_UNLOGGED = 100  # past this, answers wait for the log

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    id: str
    headers: dict[str, str]
    events: AsyncIterator[AnswerEvent | None]  # None after a long silence

    async def whole(self) -> Answer:
        *_, answer = [event async for event in self.events if event]
        assert isinstance(answer, Answer)
        return answer

    def streamed(self, frame: Callable[[AnswerEvent | ErrorReply], str]) -> StreamingResponse:
        async def frames() -> AsyncIterator[str]:
            try:
                async for event in self.events:
                    yield frame(event) if event else ": waiting\n\n"
            except StudybotError as error:
                yield frame(ErrorReply.of(error.problem, error.remedy))
            except ClientDisconnect:
                return

        return StreamingResponse(
            frames(), media_type="text/event-stream", headers=self.headers | _STREAM_HEADERS
        )


class Answers:
    def __init__(self, settings: Settings, desk: Desk, log: QuestionLog, metrics: Metrics) -> None:
        self._desk, self._log, self._metrics = desk, log, metrics
        # The other settings that shape an answer are fixed for as long as the cache lives.
        is_repeatable = settings.seed is not None or not (
            settings.temperature or settings.top_k or settings.top_p
        )
        self._cache: LRUCache[bytes, list[AnswerEvent]] = LRUCache(settings.cache_size * is_repeatable)
        self._cache_lock = threading.Lock()
        # One thread, so that a rating never overtakes its answer.
        self.logging = ThreadPoolExecutor(1, "log")
        self._unlogged = asyncio.Semaphore(_MOST_UNLOGGED)

    async def reply(self, request: Request, course: Course, asked: AskRequest) -> Reply:
        started, answer_id = time.perf_counter(), secrets.token_hex(16)

        def look_up() -> tuple[Iterator[AnswerEvent], list[AnswerEvent] | None]:
            # The assistant refuses a bad question at the call, and starts no work until it is iterated.
            unstarted = course.assistant.stream(
                asked.question,
                history=asked.history,
                strictness=asked.strictness,
                sources=asked.sources,
                highlights=asked.highlights,
            )
            return unstarted, self._cached(self._key(course, asked))

        unstarted, cached = await asyncio.to_thread(look_up)
        events = (
            _replayed(cached)
            if cached
            else self._desk.take(request, lambda: self._work(course, asked, unstarted))
        )
        headers = {ANSWER_ID_HEADER: answer_id} if self._log.keep_days else {}
        return Reply(answer_id, headers, self._recorded(events, answer_id, course, started))

    def _work(
        self, course: Course, asked: AskRequest, unstarted: Iterator[AnswerEvent]
    ) -> Iterator[AnswerEvent]:
        key = self._key(course, asked)
        if cached := self._cached(key):  # a classmate may have asked it meanwhile
            yield from cached
            return
        events = []
        for event in unstarted:
            events.append(event)
            if isinstance(event, Answer) and self._cache.maxsize:
                with self._cache_lock:
                    self._cache[key] = events
            yield event

    def _key(self, course: Course, asked: AskRequest) -> bytes:
        shaping = course.index_name, course.store.state(), asked.model_dump(exclude={"stream", "course"})
        return hashlib.sha256(repr(shaping).encode()).digest()

    def _cached(self, key: bytes) -> list[AnswerEvent] | None:
        with self._cache_lock:
            events = self._cache.get(key)
        self._metrics.cached.inc(events is not None)
        return events

    async def _recorded(
        self, events: AsyncIterator[AnswerEvent | None], answer_id: str, course: Course, started: float
    ) -> AsyncIterator[AnswerEvent | None]:
        question = ""
        async for event in events:
            if isinstance(event, PassagesFound):
                question = event.question
            elif isinstance(event, Answer):
                self._metrics.answers.labels(event.status).inc()
                self._metrics.seconds.observe(time.perf_counter() - started)
                if self._log.keep_days:
                    await self._unlogged.acquire()
                    writing = self.logging.submit(
                        self._log.add, answer_id, course.index_name, question, event
                    )
                    asyncio.wrap_future(writing).add_done_callback(self._logged)
            yield event

    def _logged(self, writing: asyncio.Future[None]) -> None:
        self._unlogged.release()
        if error := writing.exception():
            _logger.warning("A question was answered but not logged. %s", error)


async def _replayed(events: list[AnswerEvent]) -> AsyncIterator[AnswerEvent | None]:
    for event in events:
        yield event
