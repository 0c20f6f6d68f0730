"""Asks a Studybot server over HTTP."""

import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from urllib.parse import urlsplit

import httpx
from httpx_sse import EventSource

from studybot.client.discovery import INSTANCE_HEADER
from studybot.errors import ServerError
from studybot.revision.topics import CourseMap
from studybot.text.questions import MOST_EXCLUDED
from studybot.types import (
    EVENT_TYPES,
    Answer,
    AnswerEvent,
    Detail,
    ErrorReply,
    IndexReport,
    Library,
    Mark,
    Quiz,
    QuizQuestion,
    SearchResult,
    SearchResults,
    Turn,
)

_PATIENCE_SECONDS = 600  # a first start may still be downloading its models
_PROBE_SECONDS = 2
_REMEDY = "Check the address and that `studybot serve` is running there, or leave --server out."


@cache
def _system_trust() -> ssl.SSLContext:
    """httpx's own list of authorities would lack a school's private one."""
    return ssl.create_default_context()


class Remote:
    def __init__(self, url: str, key: str | None = None, course: str | None = None) -> None:
        self.url, self._course = url, course
        self._headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}
        if key and not (key.isascii() and key.strip().isprintable()):
            raise ServerError("The key has characters that no key has.", "Copy it again.")

    def instance(self, patience_seconds: float = _PROBE_SECONDS) -> str:
        """Raises too if the server won't take our questions."""
        with self._calling("/v1/models", None, patience_seconds) as reply:
            if INSTANCE_HEADER not in reply.headers:
                raise ValueError("another program answered")
            return reply.headers[INSTANCE_HEADER]

    def library(self) -> Library:
        with self._calling("/v1/sources", None) as reply:
            return Library.model_validate_json(reply.read())

    def course_map(self) -> CourseMap:
        with self._calling("/v1/map", {}) as reply:
            return CourseMap.model_validate_json(reply.read())

    def reindex(self) -> IndexReport:
        with self._calling("/v1/reindex", {}) as reply:
            return IndexReport.model_validate_json(reply.read())

    def search(self, query: str, *, k: int, sources: Sequence[str], highlights: bool) -> list[SearchResult]:
        body: dict[str, object] = {"query": query, "k": k, "sources": sources, "highlights": highlights}
        with self._calling("/v1/search", body) as reply:
            return SearchResults.model_validate_json(reply.read()).results

    def quiz(
        self,
        count: int,
        *,
        topic: str | None,
        sources: Sequence[str],
        highlights: bool,
        exclude: Sequence[str],
    ) -> Iterator[QuizQuestion]:
        """One in each request, so that the student can start on the first."""
        asked = list(exclude)
        for _ in range(count):
            body = {"count": 1, "topic": topic, "sources": sources, "highlights": highlights}
            with self._calling("/v1/quiz", {**body, "exclude": asked[-MOST_EXCLUDED:]}) as reply:
                items = Quiz.model_validate_json(reply.read()).questions
            if not items:
                return
            asked.append(items[0].question)
            yield items[0]

    def mark(self, question: str, reply: str) -> Mark:
        with self._calling("/v1/quiz/mark", {"question": question, "reply": reply}) as marked:
            return Mark.model_validate_json(marked.read())

    def stream(
        self,
        question: str,
        *,
        history: Sequence[Turn] = (),
        strictness: float | None,
        sources: Sequence[str],
        highlights: bool,
        detail: Detail = "brief",
    ) -> Iterator[AnswerEvent]:
        body: dict[str, object] = {
            "question": question,
            "history": [turn.model_dump() for turn in history],
            "strictness": strictness,
            "sources": sources,
            "highlights": highlights,
            "detail": detail,
            "stream": True,
        }
        with self._calling("/v1/ask", body) as reply:
            for sent in EventSource(reply).iter_sse():
                if sent.event not in EVENT_TYPES:  # a newer server may send other kinds
                    continue
                event = EVENT_TYPES[sent.event].model_validate_json(sent.data)
                if isinstance(event, ErrorReply):
                    raise ServerError(event.error.message, event.error.remedy)
                yield event
                if isinstance(event, Answer):
                    return
            raise ValueError("the reply ended without an answer")

    @contextmanager
    def _calling(
        self, route: str, body: dict[str, object] | None, patience_seconds: float = _PATIENCE_SECONDS
    ) -> Iterator[httpx.Response]:
        """Some routes read the course from the body and some from the query, so both name it."""
        try:
            with httpx.stream(
                "GET" if body is None else "POST",
                self.url + route,
                params={"course": self._course or ""},
                json=None if body is None else body | {"course": self._course},
                headers=self._headers,  # httpx drops the key when it is sent on to another host
                follow_redirects=True,
                timeout=patience_seconds,
                verify=_system_trust(),
                trust_env=urlsplit(self.url).hostname not in ("localhost", "127.0.0.1", "::1"),  # for proxies
            ) as reply:
                if not reply.is_success:
                    raise self._refusal(reply)
                yield reply
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ServerError(f"Can't get an answer from {self.url} ({cause}).", _REMEDY) from error

    def _refusal(self, reply: httpx.Response) -> ServerError:
        try:
            detail = ErrorReply.model_validate_json(reply.read()).error
        except ValueError:
            return ServerError(f"{self.url} replied with status {reply.status_code}.", _REMEDY)
        return ServerError(detail.message, detail.remedy)
