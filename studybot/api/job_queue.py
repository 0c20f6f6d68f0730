"""The bounded queue in front of the models."""

import asyncio
import math
import threading
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

from studybot.api.failures import RefusalError
from studybot.api.metrics import Metrics

_KEEP_ALIVE_SECONDS = 10
_NEWEST_SHARE = 0.1  # of the running mean of a job's seconds

Item = TypeVar("Item")


class JobQueue:
    """Is called from the event loop only."""

    def __init__(self, workers: int, size: int, metrics: Metrics) -> None:
        self.workers = ThreadPoolExecutor(workers, "models")
        self._parallel, self._size, self._metrics = workers, size, metrics
        self._taken, self._job_seconds = 0, 1.0
        self._watchers: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly
        metrics.queued.set_function(lambda: self._taken)

    def take(self, request: Request, work: Iterator[Item]) -> AsyncIterator[Item | None]:
        """What `work` yields, with None after each long silence. If the client leaves, the work stops."""
        self._refuse_if_full()
        loop, left = asyncio.get_running_loop(), threading.Event()
        outbox: asyncio.Queue[tuple[Item] | None] = asyncio.Queue()

        def run() -> None:
            started = time.perf_counter()
            for item in work:
                if left.is_set():
                    raise ClientDisconnect
                loop.call_soon_threadsafe(outbox.put_nowait, (item,))
            self._job_seconds += _NEWEST_SHARE * (time.perf_counter() - started - self._job_seconds)

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            left.set()
            job.cancel()

        def finish() -> None:
            self._taken -= 1
            self._metrics.abandoned.inc(job.cancelled() or isinstance(job.exception(), ClientDisconnect))
            watcher.cancel()
            outbox.put_nowait(None)

        async def results() -> AsyncIterator[Item | None]:
            while True:
                try:
                    sent = await asyncio.wait_for(outbox.get(), _KEEP_ALIVE_SECONDS)
                except TimeoutError:
                    yield None
                    continue
                if sent is None:
                    break
                yield sent[0]
            if job.cancelled():
                raise ClientDisconnect
            job.result()

        self._taken += 1
        job, watcher = self.workers.submit(run), loop.create_task(watch())
        self._watchers.add(watcher)
        watcher.add_done_callback(self._watchers.discard)
        job.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(finish))
        return results()

    def _refuse_if_full(self) -> None:
        if self._taken >= self._size:
            seconds = max(1, math.ceil(self._taken * self._job_seconds / self._parallel / 2))
            raise RefusalError(
                503,
                "Too many questions are waiting.",
                f"Try again in {seconds} s.",
                {"Retry-After": str(seconds)},
            )
