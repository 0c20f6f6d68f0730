"""Frees what torch keeps on a Mac's GPU: a compiled graph for each shape, and a block for each size."""

import time

import torch

_INTERVAL_SECONDS = 30  # the graphs that are still wanted must be compiled again

_freed_at = time.monotonic()


def can_be_freed() -> bool:
    """Before 2.13 nothing frees the graphs (pytorch#181213), and nearly every pass has a new shape."""
    return bool(torch.__version__ >= "2.13")  # torch's string compares as a version


def free_now_and_then() -> None:
    """Only in the models' turn, since it deletes graphs that another thread could be running."""
    global _freed_at
    if time.monotonic() - _freed_at < _INTERVAL_SECONDS:
        return
    if torch.backends.mps.is_available() and torch.mps.current_allocated_memory():
        torch.mps.synchronize()
        torch.mps.empty_cache()
    _freed_at = time.monotonic()
