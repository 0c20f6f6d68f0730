"""The worker process: it runs one parser after another. Its argument is the id of the process it serves."""

import os
import pickle
import pkgutil
import signal
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from typing import BinaryIO

import psutil

from studybot.errors import StudybotError
from studybot.readers.faults import explaining_reader_faults


def _reply(replies: BinaryIO, kind: str, content: object) -> None:
    replies.write(pickle.dumps((kind, content)))
    replies.flush()


def _stream(replies: BinaryIO, pieces: Generator[object, None, object]) -> object:
    while True:
        try:
            _reply(replies, "piece", next(pieces))
        except StopIteration as end:
            return end.value


def _end_with(served: int) -> None:
    """A parser that never returns must not outlive a killed Studybot."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(served).wait()
    os._exit(1)


def _serve() -> None:
    # Ctrl+C reaches the whole group of processes, and this one's end would be blamed on the file.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not pass for a reply

    def going_on(share: float, seconds: float) -> None:
        _reply(replies, "going on", (share, seconds))

    with suppress(EOFError):
        while True:
            name, *arguments = pickle.load(sys.stdin.buffer)
            parse = partial(pkgutil.resolve_name(name), going_on)
            going_on(0, 0)
            try:
                with explaining_reader_faults():
                    outcome = parse(*arguments)
                    if isinstance(outcome, Generator):
                        outcome = _stream(replies, outcome)
            except StudybotError as error:  # it is raised again in the process that asked
                outcome = error
            _reply(replies, "done", outcome)
            del arguments, outcome  # or they would count towards the next file's memory


if __name__ == "__main__":
    _serve()
