"""Lets one thread at a time use the models: torch fills every core, and two threads on MPS kill it."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from studybot.runtime.torch_device import explaining_memory_faults

# One line for the process, since the cores and the GPU are the process's, whichever models use them.
_line: deque[int] = deque()
_moved = threading.Condition()


@contextmanager
def model_turn() -> Iterator[None]:
    """Hold it to load or run any model. A thread that has its turn may ask again.

    Turns come in order. With a plain lock, an answer would take it back at once and keep a search waiting.
    """
    thread = threading.get_ident()
    with _moved:
        is_held = bool(_line) and _line[0] == thread
    if is_held:
        yield
        return
    try:
        with _moved:
            _line.append(thread)
            _moved.wait_for(lambda: _line[0] == thread)
        with explaining_memory_faults():
            yield
    finally:
        with _moved:
            _line.remove(thread)
            _moved.notify_all()
