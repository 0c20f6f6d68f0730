"""Runs a parser in a process of its own, within limits, so that one bad file is one refusal.

The process is kept from one file to the next. It is not multiprocessing's, which would run the main script
of a program that imports Studybot a second time. The limits are watched from outside, since only Linux
enforces one on memory.
"""

import atexit
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import psutil

from studybot.errors import ModelError, StudybotError, UnreadableFileError
from studybot.types import Document

MAX_MEGABYTES = 2000
PATIENCE_SECONDS = 60  # each page that is read earns a little more, up to this
_LOOK_SECONDS = 0.1
_IDLE_SECONDS = 30
_REMEDY = "Save or export it again, or split it into smaller files."
_KILLED = -getattr(signal, "SIGKILL", signal.SIGTERM)  # as an exit status

# A parser's first argument. It takes the share that is done, and the seconds that the next step may need.
GoingOn = Callable[[float, float], None]

_Take = Callable[[Any], object]
_progress: ContextVar[Callable[[float], None]] = ContextVar("progress", default=lambda _: None)


class ReaderStoppedError(UnreadableFileError):
    """The file crashed its reader, or passed the limit of time or memory."""


@contextmanager
def progress_told_to(listener: Callable[[float], None]) -> Iterator[None]:
    """The listener gets the share of a file that is read. If it raises, the reading stops."""
    token = _progress.set(listener)
    try:
        yield
    finally:
        _progress.reset(token)


def progress_within(start: float, width: float) -> AbstractContextManager[None]:
    """For a file that is one part of a larger one."""
    listener = _progress.get()
    return progress_told_to(lambda share: listener(start + share * width))


class _Worker:
    def __init__(self) -> None:
        # With -P, a script in the current folder can't stand in for a module. Tesseract is slower on threads.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "studybot.readers.worker_main", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_THREAD_LIMIT": "1"},
        )

    def is_running(self) -> bool:
        return self._process.poll() is None

    def run(self, job: tuple[object, ...], take: _Take) -> object:
        replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._exchange, args=(job, replies), name="parser", daemon=True).start()
        # Counted down by looks and not by the clock, which also runs while a laptop sleeps.
        seconds_left, has_started = float(PATIENCE_SECONDS), False
        while seconds_left > 0:
            try:
                kind, content = replies.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                seconds_left -= _LOOK_SECONDS
                self._check_memory()
                continue
            if kind == "done":
                return content
            if kind == "gone":
                raise self._cause_of_end() if has_started else _failed_start()
            if kind == "piece":
                take(content)
                continue
            has_started, (share, earned) = True, content
            seconds_left = min(seconds_left + earned, max(PATIENCE_SECONDS, earned))
            _progress.get()(share)
        raise ReaderStoppedError("Reading the file took longer than the limit.", _REMEDY)

    def _cause_of_end(self) -> StudybotError:
        with suppress(subprocess.TimeoutExpired):
            if self._process.wait(5) == _KILLED:  # no fault of the file's, so that it is tried again
                return ModelError(
                    "The process that was reading the file was killed, as happens when memory runs out.",
                    "Free some memory, and try again.",
                )
        return ReaderStoppedError("The file crashed its reader.", _REMEDY)

    def stop(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _exchange(self, job: tuple[object, ...], replies: queue.SimpleQueue[tuple[str, Any]]) -> None:
        assert self._process.stdin
        assert self._process.stdout
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            while (reply := pickle.load(self._process.stdout))[0] != "done":
                replies.put(reply)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            reply = "gone", None
        replies.put(reply)

    def _check_memory(self) -> None:
        with suppress(psutil.Error):
            if sum(process.memory_info().rss for process in self._family()) > MAX_MEGABYTES * 1e6:
                raise ReaderStoppedError(
                    f"Reading the file took more than the limit of {MAX_MEGABYTES:,} MB of memory.", _REMEDY
                )

    def _family(self) -> list[psutil.Process]:
        """It may start Tesseract, and on Windows a virtual environment's Python only starts the real one."""
        with suppress(psutil.Error):
            if self.is_running():
                process = psutil.Process(self._process.pid)
                return [process, *process.children(recursive=True)]
        return []


class _Keeper:
    """Holds the one worker, and lets it go after a fault or when it has been idle for a while."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._worker: _Worker | None = None
        self._idling: threading.Timer | None = None

    def run(self, job: tuple[object, ...], take: _Take) -> object:
        with self._lock:
            if self._idling:
                self._idling.cancel()
            if self._worker and not self._worker.is_running():
                self.stop()
            try:
                self._worker = self._worker or _Worker()
            except OSError as error:
                raise _failed_start() from error
            try:
                outcome = self._worker.run(job, take)
            except BaseException:
                self.stop()
                raise
            self._idling = threading.Timer(_IDLE_SECONDS, self._stop_if_idle)
            self._idling.daemon = True
            self._idling.start()
            return outcome

    def stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def _stop_if_idle(self) -> None:
        with self._lock:
            self.stop()


_keeper = _Keeper()
atexit.register(_keeper.stop)


def in_worker(parser: str, *arguments: object) -> Document:
    """`parser` is a function's name, as module:function, so that only the worker imports what it needs."""
    document: Document = streamed_from_worker(parser, *arguments, take=lambda _: None)
    return document


def streamed_from_worker(parser: str, *arguments: object, take: _Take) -> Any:
    """For a result too large to hold. The parser is a generator, and `take` gets what it yields."""
    outcome = _keeper.run((parser, *arguments), take)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _failed_start() -> ModelError:
    """No fault of the file's, so that it is tried again."""
    return ModelError(
        "The process that reads files could not be started.",
        "Check that the machine has memory to spare, and that Studybot is wholly installed.",
    )
