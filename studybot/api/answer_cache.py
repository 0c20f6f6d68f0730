"""Keeps the events of recent answers, until their index changes."""

import hashlib
import threading
from collections.abc import Iterator

from cachetools import LRUCache

from studybot.api.courses import ServedCourse
from studybot.api.metrics import Metrics
from studybot.api.schemas import AskRequest
from studybot.settings import Settings
from studybot.types import Answer, AnswerEvent


class AnswerCache:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        # The other settings that shape an answer are fixed for as long as the cache lives.
        is_repeatable = settings.seed is not None or not (
            settings.temperature or settings.top_k or settings.top_p
        )
        self._answers: LRUCache[bytes, list[AnswerEvent]] = LRUCache(settings.cache_size * is_repeatable)
        self._lock, self._metrics = threading.Lock(), metrics

    def find(self, course: ServedCourse, asked: AskRequest) -> list[AnswerEvent] | None:
        return self._under(_key(course, asked))

    def keeping(
        self, course: ServedCourse, asked: AskRequest, unstarted: Iterator[AnswerEvent]
    ) -> Iterator[AnswerEvent]:
        """Passes the events on and keeps them. A classmate's answer that came meanwhile is given instead."""
        key = _key(course, asked)
        if cached := self._under(key):
            yield from cached
            return
        events = []
        for event in unstarted:
            events.append(event)
            if isinstance(event, Answer) and self._answers.maxsize:
                with self._lock:
                    self._answers[key] = events
            yield event

    def _under(self, key: bytes) -> list[AnswerEvent] | None:
        with self._lock:
            events = self._answers.get(key)
        self._metrics.cached.inc(events is not None)
        return events


def _key(course: ServedCourse, asked: AskRequest) -> bytes:
    shaping = (
        course.index_name,
        course.store.state(),
        asked.model_dump(exclude={"stream", "queue_events", "course"}),
    )
    return hashlib.sha256(repr(shaping).encode()).digest()
