"""The servers and commands that a benchmark starts, all on loopback."""

import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from studybot.errors import ServerError

LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_START_SECONDS = 600


class Served(NamedTuple):
    url: str
    pid: int
    start_seconds: float


@contextmanager
def serving(
    command: list[str], ready_route: str, environment: dict[str, str] | None = None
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
            while not _replies(url + ready_route):
                if process.poll() is not None or time.perf_counter() - started > _START_SECONDS:
                    log.seek(0)
                    raise _failure(command, log.read())
                time.sleep(0.05)
            yield Served(url, process.pid, time.perf_counter() - started)
        finally:
            process.terminate()


def seconds_to_run(command: list[str], environment: dict[str, str]) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    if done.returncode:
        raise _failure(command, done.stderr)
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
