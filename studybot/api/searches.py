"""Searches have a queue of their own, and break into the decoder's work, so none waits behind an answer."""

import threading
import time
from collections.abc import Hashable, Iterator

from cachetools import TTLCache
from starlette.requests import Request

from studybot.api.access import visitor_of
from studybot.api.courses import ServedCourse
from studybot.api.job_queue import JobQueue
from studybot.api.metrics import Metrics
from studybot.api.schemas import SearchRequest
from studybot.settings import Settings
from studybot.text.questions import checked_question
from studybot.types import SearchResult, SearchResults

_WORKERS, _GUESSED_SECONDS = 2, 0.5
_LONGEST_REST = 2  # seconds; a first search may have waited minutes for the models to load
_REMEMBERED_SECONDS, _MOST_VISITORS = 10, 10_000


class Searches:
    def __init__(self, answers: JobQueue, settings: Settings, metrics: Metrics) -> None:
        self._answers = answers
        self.queue = JobQueue("searches", _WORKERS, _GUESSED_SECONDS, settings, metrics)
        self._in_a_row: TTLCache[Hashable, int] = TTLCache(_MOST_VISITORS, _REMEMBERED_SECONDS)
        self._rested_at: TTLCache[Hashable, float] = TTLCache(_MOST_VISITORS, _REMEMBERED_SECONDS)
        self._lock = threading.Lock()

    async def results(
        self, request: Request, course: ServedCourse, asked: SearchRequest
    ) -> list[SearchResult]:
        """Of two at once, the one whose visitor has sent fewer in a row goes first.

        While answers are being written, a visitor's next search waits as long as their last one took.
        A run of searches would otherwise stop every answer until it was over.
        """
        checked_question(asked.query)
        visitor = visitor_of(request)
        with self._lock:
            self._in_a_row[visitor] = self._in_a_row.get(visitor, 0) + 1

        def work() -> Iterator[SearchResults]:
            from studybot.runtime.turns import urgently  # which imports torch, after the server listens

            with self._lock:
                rank = 1 / self._in_a_row.get(visitor, 1)
                rested_at = self._rested_at.get(visitor, 0)
            if len(self._answers):
                time.sleep(max(0, rested_at - time.monotonic()))
            started = time.monotonic()
            with urgently(rank):
                results = course.assistant.search(**asked.model_dump(exclude={"course"}))
            with self._lock:
                self._rested_at[visitor] = time.monotonic() + min(time.monotonic() - started, _LONGEST_REST)
            yield SearchResults(results=results)

        (found,) = [found async for found in self.queue.take(request, work(), "search") if found]
        return found.results
