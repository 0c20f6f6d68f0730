"""What a server does when its files or its watcher fail under it. It runs in this process, with no models."""

import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from studybot.api.app import create_app
from studybot.api.service import Service
from studybot.indexing.sync import sync
from studybot.indexing.watching import watching
from studybot.settings import load_settings
from studybot.storage.databases.locations import index_name
from studybot.storage.records.database import Records
from studybot.storage.records.keys import create_key
from tests.indexing.test_live_index import hashed


@pytest.fixture
def served(course, tmp_path):
    settings = load_settings(index=tmp_path / "index", allow_keyless=True, allow_host=["testserver"])
    sync(settings, course({"bees.txt": "Bees dance."}), hashed, False, lambda *_: None)
    _, key = create_key(Records(settings), index_name(settings), "teacher", True, [], 0)
    with ExitStack() as closing:
        service = Service(settings, closing)
        service.is_loaded = True
        http = TestClient(create_app(service, "test"), headers={"Authorization": f"Bearer {key}"})
        assert http.get("/readyz").json() == {"status": "ready"}
        yield SimpleNamespace(http=http, service=service, settings=settings)


def refusal(reply):
    assert reply.status_code == 503
    return " ".join(reply.json()["error"].values())


def test_moved_records_are_not_made_again_and_never_open_the_server(served, tmp_path):
    records, http = tmp_path / "data/records.sqlite3", served.http
    moved = records.rename(tmp_path / "moved")
    assert "moved or deleted" in refusal(http.get("/readyz"))
    assert "moved or deleted" in refusal(http.get("/v1/sources"))
    assert not records.exists()

    with Records(served.settings).writing():  # as another command would
        pass
    assert "keys are gone" in refusal(http.get("/readyz"))
    assert "keys are gone" in refusal(http.post("/v1/search", json={}, headers={"Authorization": ""}))

    moved.replace(records)
    assert [http.get(path).status_code for path in ("/readyz", "/v1/sources")] == [200, 200]


@pytest.mark.parametrize("ruin", [os.unlink, lambda file: os.truncate(file, 0)], ids=["deleted", "truncated"])
def test_reindexing_never_takes_the_default_folder_for_the_course(served, tmp_path, ruin):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/other.txt").write_text("Wasps sting.")
    ruin(tmp_path / "index/index.sqlite3")
    assert "studybot index FOLDER" in refusal(served.http.post("/v1/reindex?rebuild=true"))


def test_readiness_shows_the_watcher(served):
    with watching(served.service.courses["studybot"].assistant, lambda _: None) as watcher:
        served.service.watchers.append(watcher)
        assert served.http.get("/readyz").json() == {"status": "ready", "watcher": "watching"}
    assert "watcher has stopped" in refusal(served.http.get("/readyz"))
