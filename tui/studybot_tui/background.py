"""Runs slow calls off the event loop, on threads that never hold up quitting."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_NAME = "studybot background"

Result = TypeVar("Result")


class StoppedError(Exception):
    """Raised inside a slow call, from its progress function, to end it."""


async def in_background(work: Callable[[], Result]) -> Result:
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:  # noqa: BLE001 - raised again for whoever awaits it
            outcome.set_exception(error)

    threading.Thread(target=run, name=_NAME, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def has_stopped(patience_seconds: float) -> bool:
    """Also of the client's reading ahead, which Python would wait for however long it took."""
    others = (thread for thread in threading.enumerate() if thread is not threading.current_thread())
    threads = [thread for thread in others if thread.name == _NAME or not thread.daemon]
    for thread in threads:
        thread.join(patience_seconds / len(threads))
    return not any(thread.is_alive() for thread in threads)
