"""Gives torch only as many threads as other programs have left cores.

Its threads wait for each other after every operation. When one must share a core, all stand still until it
runs again, so a busy machine would slow an answer far more than in proportion.
"""

import time
from typing import NamedTuple

import torch

_WINDOW_SECONDS = 0.25  # the system counts idle time in steps of 10 to 16 ms
_SLACK = 0.4  # a core is still used if others take less of it than this; two busy threads get half each


class Usage(NamedTuple):
    """Running totals, in seconds."""

    clock: float
    own: float
    idle: float  # over the cores that this process may use


def threads_for(before: Usage, after: Usage, most: int) -> int:
    cores = (after.own - before.own + after.idle - before.idle) / (after.clock - before.clock)
    return max(1, min(most, int(cores + _SLACK)))


class _Share:
    def __init__(self) -> None:
        self.most = self._threads = torch.get_num_threads()  # the cores, or OMP_NUM_THREADS
        self._last: Usage | None = None

    def fit(self) -> None:
        """Call it often during long work on the CPU."""
        if self.most == 1:
            return
        if self._last is None or time.monotonic() - self._last.clock >= _WINDOW_SECONDS:
            last, self._last = self._last, _usage()
            if last and self._last:
                self._threads = threads_for(last, self._last, self.most)
        if torch.get_num_threads() != self._threads:  # each calling thread has its own count
            torch.set_num_threads(self._threads)


def _usage() -> Usage | None:
    try:
        import psutil
    except ImportError:  # the decoder can be timed where only torch is installed
        return None
    cores = psutil.cpu_times(percpu=True)
    allowed = psutil.Process().cpu_affinity() if hasattr(psutil.Process, "cpu_affinity") else None
    usable = (times for number, times in enumerate(cores) if not allowed or number in allowed)
    idle = sum(times.idle + getattr(times, "iowait", 0) for times in usable)
    return Usage(time.monotonic(), time.process_time(), idle)


_share = _Share()
MOST_THREADS, fit_threads_to_load = _share.most, _share.fit
