"""Kept summaries and quiz questions last as long as what made them, wherever that stands."""

import json
import shutil
from pathlib import Path

import pytest

from studybot import Assistant, Turn
from studybot.indexing.sync import sync
from studybot.settings import load_settings
from studybot.tutoring import work_cache
from tests.indexing.test_live_index import hashed
from tests.releases.installation import RELEASE_2

MADE = Turn(question="Why?", answer="So.")


@pytest.fixture(autouse=True)
def _kept_once(course, monkeypatch):
    monkeypatch.delenv("STUDYBOT_MODEL")
    sync(load_settings(), course({"bees.txt": "Bees dance."}), hashed, False, lambda *_: None)
    for name in ("base/config.json", "base/model.safetensors", "reranker/model.safetensors", "code/a/b.py"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("first")
    card = shutil.copytree(RELEASE_2 / "adapter", Path("adapter")) / "adapter.json"
    card.write_text(card.read_text().replace('"@BASE@"', json.dumps("base")))
    monkeypatch.setattr(work_cache, "_PACKAGE", Path("code").resolve())
    kept().keep("origin", MADE)


def kept(**settings):
    """As a new process finds it."""
    work_cache._code_digest.cache_clear()
    return Assistant(**{"adapter": "adapter", "reranker": "reranker"} | settings)._kept


@pytest.mark.parametrize(
    "file",
    ["adapter/reply.safetensors", "base/model.safetensors", "reranker/model.safetensors", "code/a/b.py"],
)
def test_they_are_made_again_when_a_file_changes_in_its_place(file):
    assert kept().find("origin", Turn) == MADE
    Path(file).write_text("later")
    assert kept().find("origin", Turn) is None


def test_weights_that_are_too_large_to_read_go_by_their_size_and_time(monkeypatch):
    monkeypatch.setattr(work_cache, "_MOST_READ_BYTES", 1)
    kept().keep("origin", MADE)
    assert kept().find("origin", Turn) == MADE
    Path("base/model.safetensors").write_text("trained again")
    assert kept().find("origin", Turn) is None


def test_they_outlast_a_move_but_not_another_way_of_sampling():
    for name in ("adapter", "reranker"):
        Path(name).rename(f"moved {name}")
    moved = {"adapter": "moved adapter", "reranker": "moved reranker"}
    assert kept(**moved).find("origin", Turn) == MADE
    assert kept(**moved, temperature=1).find("origin", Turn) is None
