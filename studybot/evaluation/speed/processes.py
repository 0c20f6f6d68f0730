"""The servers and commands that a benchmark starts, all on loopback."""

import socket
import subprocess
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

from studybot.errors import ServerError

LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_START_SECONDS = 600


class Served(NamedTuple):
    url: str
    pid: int
    start_seconds: float


class PeakMemory:
    """The most resident memory that a process held, mapped files included, looked at 20 times a second."""

    most_bytes = 0

    def follow(self, process: "subprocess.Popen[bytes]") -> None:
        def look() -> None:
            with suppress(psutil.Error):
                followed = psutil.Process(process.pid)
                while process.returncode is None:
                    self.most_bytes = max(self.most_bytes, followed.memory_info().rss)
                    time.sleep(0.05)

        threading.Thread(target=look, daemon=True).start()


@contextmanager
def serving(
    command: list[str],
    ready_route: str,
    environment: dict[str, str] | None = None,
    memory: PeakMemory | None = None,
) -> Iterator[Served]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, started = f"http://127.0.0.1:{port}", time.perf_counter()
    command = [*command, "--host", "127.0.0.1", "--port", str(port)]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process,
    ):
        try:
            if memory:
                memory.follow(process)
            while not _replies(url + ready_route):
                if process.poll() is not None or time.perf_counter() - started > _START_SECONDS:
                    log.seek(0)
                    raise _failure(command, log.read())
                time.sleep(0.05)
            yield Served(url, process.pid, time.perf_counter() - started)
        finally:
            process.terminate()


def seconds_to_run(
    command: list[str], environment: dict[str, str] | None = None, memory: PeakMemory | None = None
) -> float:
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment
    ) as process:
        if memory:
            memory.follow(process)
        _, log = process.communicate()
    if process.returncode:
        raise _failure(command, log)
    return time.perf_counter() - started


def _replies(url: str) -> bool:
    with suppress(OSError), LOOPBACK.open(url, timeout=5):
        return True
    return False


def _failure(command: list[str], log: bytes) -> ServerError:
    return ServerError(
        f"`{' '.join(command)}` failed: {log.decode(errors='replace').strip()[-300:]}",
        "Put that right, or add --no-peers if it is another engine.",
    )
