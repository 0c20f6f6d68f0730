"""Counts for Prometheus. They name no course, key or question."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SECONDS = (0.02, 0.1, 0.5, 1, 2, 5, 10, 30, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("studybot_requests", "Replies.", ["route", "status"], registry=registry)
        self.answers = Counter("studybot_answers", "Answers and declines.", ["status"], registry=registry)
        self.cached = Counter("studybot_cached_answers", "Answers from the cache.", registry=registry)
        self.abandoned = Counter("studybot_abandoned", "Work stopped as its client left.", registry=registry)
        self.queued = Gauge(
            "studybot_queued", "Requests waiting for the models or on them.", registry=registry
        )
        self.seconds = Histogram(
            "studybot_answer_seconds", "From a question to its answer.", buckets=_SECONDS, registry=registry
        )


class Observer:
    """Counts each reply, and adds the headers that all of them carry."""

    def __init__(self, app: ASGIApp, metrics: Metrics, headers: dict[str, str]) -> None:
        self._app, self._metrics = app, metrics
        self._headers = [(name.lower().encode(), value.encode()) for name, value in headers.items()]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self._headers]
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(route, message["status"]).inc()
            await send(message)

        await self._app(scope, receive, observed)
