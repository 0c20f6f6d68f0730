import hashlib
import itertools
import os
import queue
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from studybot import Assistant, IndexReport, StudybotError
from studybot.indexing.sync import sync
from studybot.indexing.watching import watching
from studybot.search.vectors import VectorIndex
from studybot.settings import load_settings
from studybot.storage.databases.locations import INDEX_FILE
from studybot.storage.index.store import Store

NAMES = ["a.md", "b.txt", "week 1/a.md", "week 2/c.csv"]
PARTS = [
    "# Tides",
    "## Salt",
    "The Moon raises tides.",
    "Rivers carry salt.",
    "port,range\nBrest,6",
    "0:00 so\n0:05 yes",
]
EDITS = st.tuples(
    st.sampled_from(["write", "append", "rename", "copy", "delete", "ignore"]),
    st.sampled_from(NAMES),
    st.sampled_from(NAMES),
    st.lists(st.sampled_from(PARTS), max_size=4).map("\n\n".join),
    st.booleans(),
)


def hashed(_, texts):
    """Stands in for the embedder, so that hundreds of builds take seconds."""
    digests = (hashlib.sha256(text.encode()).digest() for text in texts)
    return [np.frombuffer(digest, np.uint8).astype("<f4").tobytes() for digest in digests]


def contents(index, vectors=None):
    """Everything that search can see, less the ids."""
    vectors = vectors or VectorIndex()
    with Store.of(load_settings(index=index)).reading() as view:

        def named(ids):
            return sorted(passage.model_dump_json() for passage in view.passages(list(ids)))

        vectors.catch_up(view)
        stored = view.vectors_after(0)
        size = len(stored[0][1]) // 4
        return (
            sorted((named([at]), vector) for at, vector in stored),
            named(vectors.nearest(np.ones(size, "<f4"), 1000, None)),
            named(view.keyword_matches("tides salt Brest yes kept", 1000, None)),
            view.skipped(),
            view.info().ignored,
        )


def apply(folder, action, name, other, text):
    path, target = folder / name, folder / other
    for one in (path, target):
        one.parent.mkdir(exist_ok=True)
    if action in ("write", "append"):
        with path.open(action[0], encoding="utf-8") as file:
            file.write(f"{text}\n\n")
    elif action == "ignore":
        (folder / ".studybotignore").write_text(name if text else "")
    elif action == "delete":
        path.unlink(missing_ok=True)
    elif path.exists() and path != target:
        (os.replace if action == "rename" else shutil.copyfile)(path, target)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EDITS, max_size=10))
def test_any_sequence_of_edits_ends_as_a_fresh_build_does(database, edits):
    with tempfile.TemporaryDirectory() as scratch:
        folder, kept, fresh = (Path(scratch, name) for name in ("course", "kept", "fresh"))
        folder.mkdir()
        (folder / "always.txt").write_text("This is kept.")
        follower = VectorIndex()

        def build(index, vectors=None):
            sync(load_settings(index=index), folder, hashed, False, lambda *_: None)
            return contents(index, vectors)

        build(kept, follower)
        for *edit, indexes in edits:
            apply(folder, *edit)
            if indexes:
                build(kept, follower)
        assert build(kept, follower) == build(fresh)


def lectures(word):
    return {
        f"{file}.md": "\n".join(
            f"## Part {part}\n\nThe {word} gauge {file} read {part}." for part in range(5)
        )
        for file in range(12)
    }


def indexer(folder, index, **options):
    command = [sys.executable, "-m", "studybot", "index", str(folder), "--index", str(index)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def kill_half_way(process):
    with process:
        next(line for line in process.stderr if "50%" in line)
        process.kill()
    assert process.returncode != 0


def versions(assistant):
    """For each file, the versions that its passages come from."""
    found = (
        assistant.search("gauge", k=50, sources=[source.source]) for source in assistant.status().sources
    )
    return [(len(results), *{result.text.split()[3] for result in results}) for results in found]


def test_a_killed_indexer_leaves_each_file_whole_and_loses_no_work(course, tmp_path, database):
    folder, index = course(lectures("old")), tmp_path / "index"
    assistant = Assistant(index)
    kill_half_way(indexer(folder, index))
    assert assistant.index(folder).embedded <= 30
    course(lectures("new"))
    kill_half_way(indexer(folder, index))
    assert set(versions(assistant)) == {(5, "old"), (5, "new")}
    assistant.index()
    assert versions(assistant) == [(5, "new")] * 12


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_explained_and_the_index_still_answers(course, tmp_path):
    import resource

    folder, index = course({"0.md": lectures("old")["0.md"]}), tmp_path / "index"
    assistant = Assistant(index)
    assistant.index(folder)
    room = (index / INDEX_FILE).stat().st_size + 30_000
    course(lectures("new"))
    process = indexer(
        folder, index, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    message = process.communicate()[1]
    assert (process.returncode, "disk has room" in message, "Traceback" in message) == (1, True, False)
    assert set(versions(assistant)) == {(5, "new")}
    assert assistant.index().passages == 60


def test_watching_follows_saves_renames_and_a_folder_that_comes_back(course, tmp_path):
    folder = course(
        {"sea.md": "# Sea\n\n## Tides\n\nThe Moon raises tides.\n\n## Salt\n\nRivers carry salt."}
    )
    assistant, news = Assistant(tmp_path / "index"), queue.SimpleQueue()
    assistant.index(folder)

    def next_change():
        told = (news.get(timeout=60) for _ in itertools.count())
        return next(n for n in told if not isinstance(n, IndexReport) or n.added + n.changed + n.removed)

    with watching(assistant, news.put):
        (folder / "sea.md.tmp").write_text((folder / "sea.md").read_text().replace("Rivers", "Streams"))
        (folder / "sea.md.tmp").replace(folder / "sea.md")
        report = next_change()
        assert (report.changed, report.embedded) == (1, 1)
        folder.rename(tmp_path / "away")
        assert isinstance(next_change(), StudybotError)
        assert "Streams" in assistant.search("salt")[0].text
        (tmp_path / "away/sea.md").rename(tmp_path / "away/ocean.md")
        (tmp_path / "away").rename(folder)
        report = next_change()
        assert (report.added, report.removed, report.embedded) == (1, 1, 0)
