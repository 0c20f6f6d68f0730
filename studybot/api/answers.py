"""Gets a question answered: from the cache or by way of the queue, and into the question log."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from starlette.requests import ClientDisconnect, Request
from starlette.responses import StreamingResponse

from studybot.api.answer_cache import AnswerCache
from studybot.api.courses import ServedCourse
from studybot.api.job_queue import JobQueue
from studybot.api.metrics import Metrics
from studybot.api.schemas import AskRequest, Queued
from studybot.api.searches import Searches
from studybot.api.waiting import with_news_of_the_wait
from studybot.errors import StudybotError
from studybot.settings import Settings
from studybot.storage.records.question_log import QuestionLog
from studybot.text.questions import checked_question
from studybot.text.small_talk import small_talk_reply
from studybot.types import Answer, AnswerEvent, ErrorReply, PassagesFound

ANSWER_ID_HEADER = "X-Studybot-Answer"
_STREAM_HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
_MOST_UNLOGGED = 100  # past this, answers wait for the log

_logger = logging.getLogger(__name__)

Event = AnswerEvent | Queued


@dataclass(frozen=True)
class Reply:
    id: str
    headers: dict[str, str]
    events: AsyncIterable[Event | None]  # None after a long silence

    @classmethod
    def of(cls, events: list[AnswerEvent]) -> "Reply":
        """One that needs no model, and is no question for the report."""
        return cls(secrets.token_hex(16), {}, _replayed(events))

    async def whole(self) -> Answer:
        *_, answer = [event async for event in self.events if event]
        assert isinstance(answer, Answer)
        return answer

    def streamed(self, frame: Callable[[Event | ErrorReply], str]) -> StreamingResponse:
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
    def __init__(
        self, settings: Settings, queue: JobQueue, searches: Searches, log: QuestionLog, metrics: Metrics
    ) -> None:
        self._queue, self._searches, self._log, self._metrics = queue, searches, log, metrics
        self._cache = AnswerCache(settings, metrics)
        # One thread, so that a rating never overtakes its answer.
        self.logging = ThreadPoolExecutor(1, "log")
        self._unlogged = asyncio.Semaphore(_MOST_UNLOGGED)

    async def reply(
        self, request: Request, course: ServedCourse, asked: AskRequest, is_logged: bool = True
    ) -> Reply:
        started, answer_id = time.perf_counter(), secrets.token_hex(16)

        def look_up() -> tuple[Iterator[AnswerEvent], list[AnswerEvent] | None]:
            # The assistant refuses a bad question at the call, and starts no work until it is iterated.
            unstarted = course.assistant.stream(
                asked.question,
                history=asked.history,
                strictness=asked.strictness,
                sources=asked.sources,
                highlights=asked.highlights,
                detail=asked.detail,
            )
            return unstarted, self._cache.find(course, asked)

        unstarted, cached = await asyncio.to_thread(look_up)
        if small_talk_reply(asked.question):
            return Reply.of(list(unstarted))
        typed = checked_question(asked.question)
        events: AsyncIterable[Event | None]
        if cached:
            events = _replayed(cached)
        else:
            events = job = self._queue.take(request, self._cache.keeping(course, asked, unstarted))
            if asked.stream and asked.queue_events:
                events = with_news_of_the_wait(job, self._searches, request, course, asked)
        if not is_logged:
            return Reply(answer_id, {}, events)
        headers = {ANSWER_ID_HEADER: answer_id} if self._log.keep_days else {}
        return Reply(answer_id, headers, self._recorded(events, answer_id, course, typed, started))

    async def _recorded(
        self,
        events: AsyncIterable[Event | None],
        answer_id: str,
        course: ServedCourse,
        typed: str,
        started: float,
    ) -> AsyncIterator[Event | None]:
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
                        self._log.add, answer_id, course.index_name, typed, question, event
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
