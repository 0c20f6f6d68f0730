"""Starts the programs that tests need, on loopback.

A test whose program is missing is skipped, or fails if REQUIRE_PROGRAMS is set, as it is in CI.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

STUDYBOT = [sys.executable, "-m", "studybot"]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def program(*names):
    path = os.pathsep.join(
        [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"], "/usr/sbin"]
    )
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or missing(names[0])


def missing(name):
    (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(f"{name} isn't installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def running_postgres():
    initdb, port = Path(program("initdb")), free_port()
    with tempfile.TemporaryDirectory() as folder:
        if IS_ROOT:  # which PostgreSQL refuses to run as
            shutil.chown(folder, "nobody")

        def run(name, *arguments):
            command = [initdb.with_name(name), "-D", f"{folder}/data", *arguments]
            subprocess.run(
                command, check=True, capture_output=True, cwd=folder, user="nobody" if IS_ROOT else None
            )

        run("initdb", "--username=studybot", "--auth=trust", "--encoding=UTF8", "--no-sync")
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F")
        try:
            yield f"postgresql://studybot:hunter2@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
