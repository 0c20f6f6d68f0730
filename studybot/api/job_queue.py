"""The queue in front of the models. It takes work for as long as the wait stays bearable."""

import asyncio
import math
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, TypeVar

from starlette.requests import ClientDisconnect, Request

from studybot.api.access import caller_of, visitor_of
from studybot.api.failures import RefusalError
from studybot.api.fair_line import FairLine, Place, Ticket
from studybot.api.metrics import Metrics
from studybot.settings import Settings

KEEP_ALIVE_SECONDS = 10

Item = TypeVar("Item")


class Job(Ticket, Generic[Item]):
    """Gives what its work yields, with None after each long silence."""

    def __init__(
        self,
        request: Request,
        work: Iterator[Item],
        kind: str,
        turns: int,
        on_leaving: "Callable[[Job[Item]], None]",
    ) -> None:
        super().__init__(visitor_of(request), kind, turns, is_trusted=not caller_of(request).rate)
        self.place: Place | None = None  # while it waits
        self.moved = asyncio.Event()  # set when its place changes
        self.is_unwanted = False
        self._work, self._loop = work, asyncio.get_running_loop()
        self._outbox: asyncio.Queue[tuple[Item] | BaseException | None] = asyncio.Queue()
        self._watcher = self._loop.create_task(self._watch(request, on_leaving))

    async def __aiter__(self) -> AsyncIterator[Item | None]:
        while True:
            try:
                sent = await asyncio.wait_for(self._outbox.get(), KEEP_ALIVE_SECONDS)
            except TimeoutError:
                yield None
                continue
            if sent is None:
                return
            if isinstance(sent, BaseException):
                raise sent
            yield sent[0]

    def take_turn(self) -> None:
        """Gives one item, or on its last turn all that are left."""
        for item in self._work:
            if self.is_unwanted:
                raise ClientDisconnect
            self._on_its_loop(self._outbox.put_nowait, (item,))
            if self.turns:
                return
        self.turns = 0

    def move_to(self, place: Place | None) -> None:
        if place != self.place:
            self.place = place
            self._on_its_loop(self.moved.set)

    def end(self, fault: BaseException | None) -> None:
        self.move_to(None)
        self._on_its_loop(self._outbox.put_nowait, fault)
        self._on_its_loop(self._watcher.cancel)

    async def _watch(self, request: Request, on_leaving: "Callable[[Job[Item]], None]") -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        self.is_unwanted = True
        on_leaving(self)

    def _on_its_loop(self, call: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(call, *arguments)


class JobQueue:
    def __init__(self, name: str, workers: int, guess: float, settings: Settings, metrics: Metrics) -> None:
        """`guess` is the seconds that a job is taken to need, until some have been measured."""
        self._workers, self._settings, self._metrics = ThreadPoolExecutor(workers, name), settings, metrics
        self._line: FairLine[Job[Any]] = FairLine(workers, guess)
        self._lock, self._is_paused = threading.Lock(), False

    def __len__(self) -> int:
        with self._lock:
            return len(self._line)

    def take(self, request: Request, work: Iterator[Item], kind: str = "answer", turns: int = 1) -> Job[Item]:
        """Work of several `turns` lets others in after each item. If the client leaves, the work stops."""
        job = Job(request, work, kind, turns, self._drop)
        with self._lock:
            self._line.join(job)
            if refusal := self._refusal_of(job):
                self._line.leave(job)
                job.end(None)
                raise refusal
            self._move_on()
        return job

    def pause(self) -> None:
        """No turn begins until `resume`."""
        with self._lock:
            self._is_paused = True

    def resume(self) -> None:
        with self._lock:
            self._is_paused = False
            self._move_on()

    def close(self) -> None:
        self.pause()
        self._workers.shutdown()

    def _refusal_of(self, job: Job[Any]) -> RefusalError | None:
        wait = 0 if self._line.next_up() is job else self._line.places()[job].seconds
        if wait > self._settings.longest_wait:
            seconds = math.ceil(wait - self._settings.longest_wait)
        elif len(self._line) > (self._settings.queue_size or math.inf):
            seconds = math.ceil(wait / len(self._line)) or 1
        else:
            return None
        return RefusalError(
            503,
            "Too many questions are waiting.",
            f"Try again in {seconds} s.",
            {"Retry-After": str(seconds)},
        )

    def _move_on(self) -> None:
        while not self._is_paused and (job := self._line.next_up()):
            self._line.begin(job)
            job.move_to(None)
            self._workers.submit(self._run, job)
        for waiting, place in self._line.places().items():
            waiting.move_to(place)

    def _run(self, job: Job[Any]) -> None:
        fault = None
        try:
            job.take_turn()
        except BaseException as error:  # noqa: BLE001 (it is raised again where the job is read)
            fault = error
        with self._lock:
            if job.turns and job.is_unwanted:
                fault = fault or ClientDisconnect()
            if fault:
                job.turns = 0
            self._line.end_turn(job, was_whole=not fault)
            if not job.turns:
                self._end(job, fault)
            self._move_on()

    def _drop(self, job: Job[Any]) -> None:
        with self._lock:
            if self._line.leave(job):
                self._end(job, ClientDisconnect())
                self._move_on()

    def _end(self, job: Job[Any], fault: BaseException | None) -> None:
        self._metrics.abandoned.inc(isinstance(fault, ClientDisconnect))
        job.end(fault)
