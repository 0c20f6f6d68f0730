"""Lets one thread at a time use the models: torch fills every core, and two threads on MPS kill it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from studybot.runtime import mps_memory
from studybot.runtime.torch_device import explaining_memory_faults, release_helper_threads


class GaveWay(BaseException):
    """Ends spare work. It is no `Exception`, so that nothing on its way out takes it for a result."""


class _Line:
    """One for the process, since the cores and the GPU are the process's, whichever models use them."""

    def __init__(self) -> None:
        self.moved = threading.Condition()
        self.threads: list[int] = []  # the first has the turn
        self.ranks: dict[int, float] = {}  # of the urgent; the others' is 0
        self.spare: dict[int, threading.Event] = {}  # each with what tells it to stop
        self.last_wanted = time.monotonic()

    def is_held_by(self, thread: int) -> bool:
        return self.threads[:1] == [thread]

    def waiting_ranks(self) -> list[float]:
        """The highest stand first."""
        return [self.ranks.get(thread, 0) for thread in self.threads[1:]]

    def note_use(self, thread: int) -> None:
        if thread not in self.spare:
            self.last_wanted = time.monotonic()
            for stop in self.spare.values():
                stop.set()

    def end_if_in_the_way(self, thread: int) -> None:
        if thread in self.spare and self.spare[thread].is_set():
            raise GaveWay


_line = _Line()


@contextmanager
def model_turn() -> Iterator[None]:
    """Hold it to load or run any model. A thread that has its turn may ask again.

    Turns come in order. With a plain lock, an answer would take it back at once and keep the others waiting.
    """
    thread = threading.get_ident()
    with _line.moved:
        _line.end_if_in_the_way(thread)
        is_held = _line.is_held_by(thread)
    if is_held:
        yield
        return
    try:
        with _line.moved:
            _line.note_use(thread)
            ahead = sum(rank >= _line.ranks.get(thread, 0) for rank in _line.waiting_ranks())
            _line.threads.insert(1 + ahead, thread)
            _line.moved.wait_for(lambda: _line.is_held_by(thread))
        with explaining_memory_faults():
            yield
        mps_memory.free_now_and_then()
    finally:
        release_helper_threads()
        with _line.moved:
            _line.note_use(thread)
            _line.threads.remove(thread)
            _line.moved.notify_all()


def give_way() -> None:
    """Call it wherever a long turn can pause. A pass of the decoder takes seconds, and a layer far less."""
    thread = threading.get_ident()
    with _line.moved:
        _line.end_if_in_the_way(thread)
        ahead = sum(rank > _line.ranks.get(thread, 0) for rank in _line.waiting_ranks())
        if ahead and _line.is_held_by(thread):
            _line.threads.insert(ahead, _line.threads.pop(0))
            _line.moved.notify_all()
            _line.moved.wait_for(lambda: _line.is_held_by(thread))


@contextmanager
def urgently(rank: float = 1) -> Iterator[None]:
    """This thread's turns come before those of lower rank, even within them. It must run no decoder."""
    thread = threading.get_ident()
    with _line.moved:
        _line.ranks[thread] = rank
    try:
        yield
    finally:
        with _line.moved:
            del _line.ranks[thread]


@contextmanager
def as_spare_work(stop: threading.Event) -> Iterator[None]:
    """Any other thread that wants a turn sets `stop`. This one's next turn, or layer, then raises GaveWay."""
    thread = threading.get_ident()
    with _line.moved:
        _line.spare[thread] = stop
        if _line.threads:
            stop.set()
    try:
        yield
    finally:
        with _line.moved:
            del _line.spare[thread]


def seconds_unwanted() -> float:
    """Since any but spare work used the models."""
    with _line.moved:
        is_wanted = any(thread not in _line.spare for thread in _line.threads)
        return 0 if is_wanted else time.monotonic() - _line.last_wanted
