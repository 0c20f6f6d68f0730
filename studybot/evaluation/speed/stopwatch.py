"""Collects named spans of time."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median


class Stopwatch:
    def __init__(self) -> None:
        self.spans: dict[str, list[float]] = defaultdict(list)  # seconds

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.spans[name].append(time.perf_counter() - started)

    def medians(self) -> dict[str, float]:
        return {name: median(spans) for name, spans in self.spans.items()}
