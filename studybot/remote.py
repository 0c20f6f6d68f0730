"""Asks a Studybot server over HTTP."""

import json
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit

from studybot.discovery import INSTANCE_HEADER
from studybot.errors import ServerError
from studybot.types import (
    EVENT_TYPES,
    Answer,
    AnswerEvent,
    ErrorReply,
    IndexReport,
    Library,
    SearchResult,
    SearchResults,
    Turn,
)

_PATIENCE_SECONDS = 600  # a first start may still be downloading its models
_PROBE_SECONDS = 2
_REMEDY = "Check the address and that `studybot serve` is running there, or leave --server out."


class Remote:
    def __init__(self, url: str, key: str | None = None, course: str | None = None) -> None:
        self.url, self._course = url, course
        self._course_query = urlencode({"course": course or ""})
        self._headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}
        if key and not (key.isascii() and key.strip().isprintable()):
            raise ServerError("The key has characters that no key has.", "Copy it again.")
        is_local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None))

    def instance(self, patience_seconds: float = _PROBE_SECONDS) -> str:
        """Raises too if the server won't take our questions."""
        with self._calling("/v1/models", None, patience_seconds) as reply:
            if INSTANCE_HEADER not in reply.headers:
                raise ValueError("another program answered")
            return reply.headers[INSTANCE_HEADER]

    def library(self) -> Library:
        with self._calling(f"/v1/sources?{self._course_query}", None) as reply:
            return Library.model_validate_json(reply.read())

    def reindex(self) -> IndexReport:
        with self._calling(f"/v1/reindex?{self._course_query}", {}) as reply:
            return IndexReport.model_validate_json(reply.read())

    def search(self, query: str, *, k: int, sources: Sequence[str], highlights: bool) -> list[SearchResult]:
        body: dict[str, object] = {"query": query, "k": k, "sources": sources, "highlights": highlights}
        with self._calling("/v1/search", body) as reply:
            return SearchResults.model_validate_json(reply.read()).results

    def stream(
        self,
        question: str,
        *,
        history: Sequence[Turn] = (),
        strictness: float | None,
        sources: Sequence[str],
        highlights: bool,
    ) -> Iterator[AnswerEvent]:
        turns = [turn.model_dump() for turn in history]
        body: dict[str, object] = {
            "question": question,
            "strictness": strictness,
            "sources": sources,
            "highlights": highlights,
        }
        with self._calling("/v1/ask", body | {"stream": True, "history": turns}) as reply:
            name = ""
            for line in reply:
                field, _, value = line.decode().strip().partition(": ")
                if field == "event":
                    name = value
                elif field == "data" and name in EVENT_TYPES:
                    event = EVENT_TYPES[name].model_validate_json(value)
                    if isinstance(event, ErrorReply):
                        raise ServerError(event.error.message, event.error.remedy)
                    yield event
                    if isinstance(event, Answer):
                        return
            raise ValueError("the reply ended without an answer")

    @contextmanager
    def _calling(
        self, route: str, body: dict[str, object] | None, patience_seconds: float = _PATIENCE_SECONDS
    ) -> Iterator[HTTPResponse]:
        data = None if body is None else json.dumps(body | {"course": self._course}).encode()
        try:
            request = urllib.request.Request(self.url + route, data, {"Content-Type": "application/json"})
            for name, value in self._headers.items():
                request.add_unredirected_header(name, value)
            with self._opener.open(request, timeout=patience_seconds) as reply:
                yield reply
        except HTTPError as error:
            raise self._refusal(error) from error
        except (OSError, HTTPException, ValueError) as error:
            cause = str(getattr(error, "reason", error)).partition("\n")[0]
            raise ServerError(f"Can't get an answer from {self.url} ({cause}).", _REMEDY) from error

    def _refusal(self, error: HTTPError) -> ServerError:
        try:
            with error:
                detail = ErrorReply.model_validate_json(error.read()).error
        except (OSError, HTTPException, ValueError):
            return ServerError(f"{self.url} replied with status {error.code}.", _REMEDY)
        return ServerError(detail.message, detail.remedy)
