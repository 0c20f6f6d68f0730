"""Damage, interruptions and folders that go out of reach."""

import os
import queue
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from studybot import IndexReport, StudybotError
from studybot.cli import app
from studybot.indexing.staging import staging
from studybot.indexing.sync import sync
from studybot.indexing.watching import watching
from studybot.settings import load_settings
from studybot.storage.index.store import Store
from tests.indexing.test_live_index import hashed

BEES = {"bees.md": "# Hives\n\nBees dance for 45 seconds to show the way."}
BOOK = {"book.md": "\n\n".join(f"## Part {n}\n\nThe gauge read {n}." for n in range(100))}


@pytest.fixture
def settings(tmp_path):
    return load_settings(index=tmp_path / "index")


def index(settings, folder=None, rebuild=False, embed=hashed, progress=lambda *_: None):
    return sync(settings, folder, embed, rebuild, progress)


def stopping_after(batches):
    left = iter(range(batches))

    def embed(name, texts):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return hashed(name, texts)

    return embed


@pytest.mark.parametrize("size", [0, 100, 5000])
def test_a_truncated_index_is_never_rebuilt_from_the_default_folder(course, settings, tmp_path, size):
    folder = course(BEES)
    index(settings, folder)
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/other.txt").write_text("Wasps sting.")
    os.truncate(tmp_path / "index/index.sqlite3", size)
    with pytest.raises(StudybotError, match=r"damaged.*index FOLDER --rebuild"):
        index(settings, rebuild=True)
    assert index(settings, folder, rebuild=True).folder == str(folder)


@pytest.mark.parametrize("is_first_build", [True, False])
def test_an_interrupted_file_goes_on_where_it_stopped(course, database, tmp_path, is_first_build):
    settings = load_settings(index=tmp_path / "index")
    if not is_first_build:
        index(settings, course(BEES))
    with pytest.raises(KeyboardInterrupt):
        index(settings, course(BOOK), embed=stopping_after(6))
    assert index(settings).embedded == 100 - 6 * 16
    store = Store.of(settings)
    assert not store.database.scratch().exists()
    with store.reading() as view:
        passage_id, vector = max(view.vectors_after(0))
        (passage,) = view.passages([passage_id])
    assert [vector] == hashed("", [f"{passage.context}\n{passage.text}"])


def test_unfinished_work_that_is_damaged_or_another_embedders_is_done_again(course, settings, tmp_path):
    def interrupted():
        with pytest.raises(KeyboardInterrupt):
            index(settings, course(BOOK), rebuild=True, embed=stopping_after(2))

    interrupted()
    (tmp_path / "index/scratch-index.sqlite3").write_bytes(bytes(range(256)) * 8)
    assert index(settings, course(BOOK)).embedded == 100
    interrupted()
    assert index(settings.model_copy(update={"embedder": "another"})).embedded == 100


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [
        (b'"text": "Bees', b'"text": "\0\0\0\0'),
        (b'"text": "Bees', b'"text": "\xff\xfe\xff\xfe'),
        (b'"text": "Bees', b'"tuxt": "Bees'),
        (b'45 seconds to show the way."', b'95 seconds to show the way."'),
        (b"Hives[{", b"Hi\0\0\0[{"),
    ],
)
def test_a_damaged_passage_is_named_with_the_remedy(course, settings, tmp_path, sound, damaged):
    index(settings, course(BEES))
    file = tmp_path / "index/index.sqlite3"
    assert sound in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(sound, damaged))
    with pytest.raises(StudybotError, match=r"damaged.*--rebuild"), Store.of(settings).reading() as view:
        view.passages(list(view.passage_ids()))
    status = partial(CliRunner().invoke, app, ["status", "--index", str(settings.index)])
    assert "damaged" in str(status().exception)
    index(settings, rebuild=True)
    assert status().exit_code == 0


def test_the_watcher_goes_on_after_the_course_was_out_of_reach(course, settings, monkeypatch):
    folder = course(BEES)
    index(settings, folder)
    closed, news, is_dir = threading.Event(), queue.SimpleQueue(), Path.is_dir

    def is_dir_unless_closed(path):  # file modes don't stop the root user
        if closed.is_set() and path == folder:
            raise PermissionError(13, "Permission denied", str(path))
        return is_dir(path)

    monkeypatch.setattr(Path, "is_dir", is_dir_unless_closed)
    monkeypatch.setattr("studybot.indexing.watching._RETRY_SECONDS", 0.01)
    indexer = SimpleNamespace(
        status=lambda: SimpleNamespace(folder=folder, index=settings.index), index=partial(index, settings)
    )
    closed.set()
    with watching(indexer, news.put) as watcher:
        assert "Permission denied" in str(news.get(timeout=60))
        assert (watcher.is_retrying, watcher.has_stopped) == (True, False)
        (folder / "wasps.txt").write_text("Wasps sting.")
        closed.clear()
        report = news.get(timeout=60)
        assert (type(report), report.added, watcher.is_retrying) == (IndexReport, 1, False)


def test_what_a_killed_upload_left_is_cleared_and_one_in_progress_is_not(course, settings):
    folder = course(BEES | {".adding-up": "The student's own."})
    script = (
        "import os, pathlib, sys; from studybot.indexing.staging import staging\n"
        "with staging(pathlib.Path(sys.argv[1])) as scratch: (scratch / 'half.pdf').touch(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, folder], check=True)
    assert len(list(folder.glob(".adding-*/half.pdf"))) == 1
    with staging(folder) as arriving:
        index(settings, folder)
        assert set(folder.glob(".adding-*")) == {arriving, folder / ".adding-up"}


@pytest.mark.parametrize("command", [["extract"], ["index"], ["add", "--to", "."]], ids=str)
def test_escape_codes_in_a_name_are_spelled_out(command):
    error = CliRunner().invoke(app, [*command, "a\x1b]0;title\x07\x9b2J.txt"]).exception
    assert r"a\x1b]0;title\x07\x9b2J.txt" in error.problem
