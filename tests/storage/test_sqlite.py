"""Replacing a file that is open, which Windows refuses to do by renaming."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from studybot.errors import IndexUnavailableError
from studybot.storage.databases import sqlite
from studybot.storage.index.store import Store


@pytest.fixture
def live(tmp_path):
    store = Store.in_file(tmp_path / "index.sqlite3")
    store.create("old", "embedder")
    Store(store.database.aside()).create("new", "embedder")
    return store


@pytest.fixture
def windows(monkeypatch):
    """Renaming fails until `closed` is set."""
    refused, closed, replace = threading.Event(), threading.Event(), Path.replace

    def replace_unless_open(path, target):
        if not closed.is_set():
            refused.set()
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    return refused, closed


def folder_of(store):
    with store.reading() as view:
        return view.info().folder


def replace(store):
    store.database.aside().move_over(store.database)


def test_a_reader_keeps_the_old_index_and_the_next_gets_the_new(live, windows):
    with (
        ThreadPoolExecutor(1) as beside,
        closing(sqlite3.connect(live.database.path, isolation_level=None)) as reader,
    ):
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM source")
        replacing = beside.submit(replace, live)
        assert windows[0].wait(60)
        assert reader.execute("SELECT folder FROM index_info").fetchall() == [("old",)]
        assert not replacing.done()
        reader.execute("COMMIT")
        replacing.result()  # though the file is still open
    assert (folder_of(live), live.database.aside().exists()) == ("new", False)


def test_damaged_pages_are_overwritten_while_the_file_is_open(live, windows):
    whole = live.database.path.read_bytes()
    live.database.path.write_bytes(whole[:100] + b"\xff" * (len(whole) - 100))
    replace(live)
    assert folder_of(live) == "new"


def test_a_file_that_is_no_database_is_replaced_once_it_is_closed(live, windows):
    refused, closed = windows
    live.database.path.write_bytes(bytes(range(256)) * 8)
    with ThreadPoolExecutor(1) as beside:
        replacing = beside.submit(replace, live)
        assert refused.wait(60)
        closed.set()
        replacing.result()
    assert folder_of(live) == "new"


def test_a_reader_that_never_lets_go_is_explained_and_both_files_are_kept(live, windows, monkeypatch):
    monkeypatch.setattr(sqlite, "_BUSY_SECONDS", 0.05)
    with live.reading() as view:
        view.info()
        with pytest.raises(IndexUnavailableError, match="holds it open"):
            replace(live)
    assert (folder_of(live), folder_of(Store(live.database.aside()))) == ("old", "new")
