"""Puts what a release stored back in place, and runs today's Studybot on it."""

import json
import shutil
import sqlite3
import subprocess
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from typer.testing import CliRunner

from tests.programs import STUDYBOT, eventually, free_port, running
from tests.releases.internals import app

RELEASE_1, RELEASE_2 = (Path(__file__).parent / name for name in ("release_1", "release_2"))
CONTENTS = json.loads((RELEASE_1 / "contents.json").read_bytes())
# They open nothing but the stored records, of either release.
KEYS = {
    "site": "sb_site_a8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e",
    "admin": "sb_admin_85c924c3597164c4a6058a00581a22b22de50472",
    "revoked": "sb_admin_fed8b6b8357e44cd3129903ac1d45597a242fdf1",
    "other course": "sb_admin_39f3c3e693114351dcbed407e3e6b605b99e8306",
}


@contextmanager
def restored(root, model, postgres_url=None, release=RELEASE_1):
    """Into SQLite, unless there is a URL. The environment points at it for as long as this is open."""
    root = root.resolve()
    course = shutil.copytree(release / "course", root / "course")
    # The names of PostgreSQL's schemas are derived from this one.
    index = "tides" if postgres_url else str(root / "index")

    def dump(name):
        script = (release / name).read_text(encoding="utf-8")
        for placeholder, path in {"@COURSE@": str(course), "@INDEX@": index}.items():
            script = script.replace(placeholder, path.replace("'", "''"))
        return script

    # The stored questions must outlast any day on which the tests are run.
    settings = {"index": index, "data": root / "data", "model": model, "keep_questions_days": 36_500}
    if postgres_url:
        settings["database_url"] = _new_postgres_database(postgres_url, dump("postgres.sql"))
    else:
        _new_sqlite_file(root / "index/index.sqlite3", dump("sqlite-index.sql"))
        _new_sqlite_file(root / "data/records.sqlite3", dump("sqlite-records.sql"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        for name, value in settings.items():
            patch.setenv(f"STUDYBOT_{name.upper()}", str(value))
        yield SimpleNamespace(course=course, index=index)


def _new_sqlite_file(path, script):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"BEGIN; {script} COMMIT;")


def _new_postgres_database(url, script):
    """A database has one schema of records, so the one that other tests share won't do."""
    import psycopg

    name = f"release_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    own_url = f"{url.rpartition('/')[0]}/{name}"
    with psycopg.connect(own_url, client_encoding="utf8") as connection:
        connection.execute(script)
    return own_url


@contextmanager
def served(*flags):
    """A client with the admin key. The models may still be loading."""
    port = free_port()
    command = [*STUDYBOT, "serve", "--port", str(port), *flags]
    options = {"headers": bearer("admin"), "timeout": 120, "trust_env": False}
    with (
        running(command, stdout=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", **options) as http,
    ):

        def listens():
            assert process.poll() is None
            with suppress(httpx.ConnectError):
                return http.get("/healthz")

        eventually(listens)
        yield http
        process.kill()  # asked to stop, it would first finish loading the models


def bearer(key):
    return {"Authorization": f"Bearer {KEYS[key]}"}


def run(*arguments):
    """In this process, which has imported torch already."""
    result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def printed_json(*arguments):
    return json.loads(run(*arguments, "--json"))


def without_additions(found, recorded):
    """Leaves out the fields that the release didn't have, so that the rest can be compared."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {name: without_additions(found[name], recorded[name]) for name in recorded if name in found}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return [without_additions(*pair) for pair in zip(found, recorded, strict=True)]
    return found
