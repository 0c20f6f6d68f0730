"""Keeps an index matching its folder while the files change.

It looks at the files' sizes and times a few times a second. Unlike the system's notifications, that also
works on network drives and container mounts, through links, and for a folder that vanishes and comes back.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

from studybot.errors import InputError, StudybotError
from studybot.indexing.folder import list_course, state_of
from studybot.indexing.origins import read_origins
from studybot.types import IndexReport, Status

_LOOK_SECONDS = 0.25
_REST_PER_LOOK = 10  # times as long as the look took, so that a huge folder doesn't occupy a core
_SETTLING_LOOKS = 4  # a file that never stops changing holds back the others no longer than this
_RETRY_SECONDS = 2.0

ChangeListener = Callable[[IndexReport | StudybotError], None]


class Indexer(Protocol):
    """What watching needs of an `Assistant`."""

    def status(self) -> Status: ...

    def index(self, *, progress: Callable[[str, float], None]) -> IndexReport: ...


class _StoppedError(Exception):
    pass


def watch(indexer: Indexer, tell: ChangeListener, stopping: threading.Event) -> None:
    """Indexes now and after each change, until `stopping` is set. A lasting fault is told once."""
    indexed, fault = None, None
    while not stopping.is_set():
        try:
            status = indexer.status()
            look = partial(_snapshot, Path(status.folder), Path(status.index))
            present = _wait_for_change(look, indexed, stopping)
            report = indexer.index(progress=lambda *_: _stop_if_told(stopping))
            indexed, fault = present, None
            tell(report)
        except _StoppedError:
            return
        except (StudybotError, OSError) as cause:
            error = _explained(cause)
            if str(error) != fault:
                tell(error)
            indexed, fault = None, str(error)
            stopping.wait(_RETRY_SECONDS)


class Watcher(threading.Thread):
    def __init__(self, indexer: Indexer, tell: ChangeListener) -> None:
        super().__init__(name="watcher")
        self._indexer, self._tell = indexer, tell
        self.stopping = threading.Event()
        self.is_retrying = False

    @property
    def has_stopped(self) -> bool:
        return not self.is_alive()

    def run(self) -> None:
        watch(self._indexer, self._note, self.stopping)

    def _note(self, outcome: IndexReport | StudybotError) -> None:
        self.is_retrying = isinstance(outcome, StudybotError)
        self._tell(outcome)


@contextmanager
def watching(indexer: Indexer, tell: ChangeListener) -> Iterator[Watcher]:
    """Watches on a thread of its own."""
    watcher = Watcher(indexer, tell)
    watcher.start()
    try:
        yield watcher
    finally:
        watcher.stopping.set()
        watcher.join()


def _explained(error: StudybotError | OSError) -> StudybotError:
    if isinstance(error, StudybotError):
        return error
    return InputError(
        f"Can't reach {error.filename or 'the course'}: {error.strerror or error}.",
        "Check its drive and its permissions, and those of the folders above it.",
    )


def _snapshot(folder: Path, index: Path) -> object:
    listing = list_course(folder, index)
    states = {source: state_of(path) for source, path in listing.files.items()}
    return states, listing.closed_folders, listing.ignored, read_origins(folder)


def _wait_for_change(look: Callable[[], object], indexed: object, stopping: threading.Event) -> object:
    """Waits too until two looks agree, since an editor saves in several steps."""
    previous, unsettled = indexed, 0
    while True:
        started = time.monotonic()
        present = look()
        if present != indexed and (present == previous or unsettled == _SETTLING_LOOKS):
            return present
        previous, unsettled = present, unsettled + 1 if present != indexed else 0
        stopping.wait(max(_LOOK_SECONDS, _REST_PER_LOOK * (time.monotonic() - started)))
        _stop_if_told(stopping)


def _stop_if_told(stopping: threading.Event) -> None:
    if stopping.is_set():
        raise _StoppedError
