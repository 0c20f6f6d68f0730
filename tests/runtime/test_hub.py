import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from huggingface_hub import scan_cache_dir

from studybot.answering.decoder_choice import SIZES
from studybot.errors import ModelError
from studybot.runtime import hub, hub_download
from studybot.runtime.download_progress import downloads_shown_by
from tests.mock_hub import MAIN, serving_as_the_hub

NAME, PIN = "owner/model", "b" * 40
FILES = {
    "model-00001-of-00002.safetensors": random.Random(1).randbytes(1_000_000),
    "model-00002-of-00002.safetensors": random.Random(2).randbytes(1_000_000),
    "config.json": b"{}",
    "tokenizer.json": b"[]",
    "1_Pooling/config.json": b"{ }",
}
SIZE = sum(map(len, FILES.values()))


@pytest.fixture
def served(monkeypatch, tmp_path):
    monkeypatch.setattr(hub_download, "_PAUSE_SECONDS", 0)
    with serving_as_the_hub(monkeypatch, tmp_path / "cache") as mock:
        mock.commits[NAME, MAIN] = FILES | {"onnx/config.json": b"unwanted", "pytorch_model.bin": b"unwanted"}
        yield mock


@pytest.fixture
def shown():
    """Each display that was opened: its announcement, and the shares that it was given."""
    displays = []

    @contextmanager
    def display(announcement):
        displays.append((announcement, shares := []))
        yield lambda _, share: shares.append(share)

    with downloads_shown_by(display):
        yield displays


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def test_models_are_announced_together_and_then_need_no_network(served, shown, tmp_path):
    served.commits["owner/other", MAIN] = FILES
    hub.download_missing([NAME, "owner/other", NAME, str(tmp_path)])
    [(announcement, shares)] = shown
    assert announcement.startswith("Downloading 4.0 MB, once")
    assert announcement.splitlines()[1:] == [f"   2.0 MB  {NAME}", "   2.0 MB  owner/other"]
    assert (shares, shares[-1]) == (sorted(shares), 1)
    served.requests.clear()
    assert (contents(hub.model_folder(NAME)), served.requests) == (FILES, [])
    assert {found.repo_id for found in scan_cache_dir(tmp_path / "cache").repos} == {NAME, "owner/other"}


@pytest.mark.parametrize("heeds_ranges", [True, False])
def test_a_later_run_goes_on_from_the_cut_and_half_a_model_is_not_whole(served, shown, heeds_ranges):
    hub.tokenizer_folder(NAME)
    served.allowance, served.heeds_ranges = 1_500_000, True
    with pytest.raises(ModelError, match="goes on from where it stopped"):
        hub.model_folder(NAME)
    assert hub.local_folder(NAME) is None
    served.allowance, served.heeds_ranges = None, heeds_ranges
    assert contents(hub.model_folder(NAME)) == FILES
    assert "1.0 MB, of which 0.5 MB is here already" in shown[-1][0]
    assert (served.sent == SIZE) == heeds_ranges


def test_a_connection_that_keeps_dropping_is_taken_up_again(served):
    served.most_at_once = 100_000
    assert (contents(hub.model_folder(NAME)), served.sent) == (FILES, SIZE)


def test_garbled_weights_are_not_kept(served):
    served.garbles = True
    with pytest.raises(ModelError, match="damaged"):
        hub.model_folder(NAME)
    served.garbles = False
    assert contents(hub.model_folder(NAME)) == FILES


def test_two_downloads_at_once_fetch_each_byte_once(served):
    with ThreadPoolExecutor() as pool:
        folders = list(pool.map(hub.model_folder, [NAME, NAME]))
    assert ([*map(contents, folders)], served.sent) == ([FILES, FILES], SIZE)


def test_a_tokenizer_brings_no_weights(served):
    assert "tokenizer.json" in contents(hub.tokenizer_folder(NAME))
    assert served.sent < 100


@pytest.mark.parametrize("is_served", [True, False])
def test_the_pinned_commit_is_taken_where_the_hub_serves_it(served, shown, monkeypatch, is_served):
    monkeypatch.setitem(hub.PINNED_COMMITS, NAME, PIN)
    if is_served:
        served.commits[NAME, PIN] = FILES
    assert hub.model_folder(NAME).name == (PIN if is_served else MAIN)
    assert ("lacks the tested revision" in shown[0][0]) != is_served


def test_a_copy_from_before_the_pin_needs_no_network(served, monkeypatch):
    before = hub.model_folder(NAME)
    monkeypatch.setitem(hub.PINNED_COMMITS, NAME, PIN)
    served.commits[NAME, PIN] = FILES
    served.requests.clear()
    assert (hub.model_folder(NAME), served.requests) == (before, [])


def test_every_default_is_pinned():
    defaults = {hub.DEFAULT_EMBEDDER, hub.DEFAULT_RERANKER, hub.DEFAULT_TRANSCRIBER, *SIZES.values()}
    assert defaults <= hub.PINNED_COMMITS.keys()


def test_refusals(served, monkeypatch):
    with pytest.raises(ModelError, match=r"owner/unknown.*check your connection and the name"):
        hub.model_folder("owner/unknown")
    served.commits["owner/pickled", MAIN] = {"config.json": b"{}", "tokenizer.json": b"[]"}
    with pytest.raises(ModelError, match="safetensors"):
        hub.model_folder("owner/pickled")
    served.commits["owner/astray", MAIN] = {"../../astray.json": b"{}"}
    with pytest.raises(ModelError, match="outside"):
        hub.model_folder("owner/astray")
    monkeypatch.setattr(hub_download, "free_disk_space", lambda _: 1_000_000)
    with pytest.raises(ModelError, match=r"need 2\.0 MB of disk, and 1\.0 MB is free"):
        hub.model_folder(NAME)


@pytest.mark.parametrize("place", ["api/models", "resolve"])
@pytest.mark.parametrize("header", [("Retry-After", "70"), ("RateLimit", '"api";r=0;t=70')])
def test_a_download_waits_as_long_as_the_hub_asks(served, shown, monkeypatch, place, header):
    waits, served.refusals = [], [(place, 429, [header])]
    monkeypatch.setattr(hub_download, "time", SimpleNamespace(sleep=waits.append, monotonic=time.monotonic))
    assert (contents(hub.model_folder(NAME)), waits) == (FILES, [70])


@pytest.mark.parametrize(
    ("status", "headers", "remedy"), [(401, [], "terms"), (429, [("Retry-After", "9000")], "limiting")]
)
def test_a_gated_model_and_a_long_limit_are_not_blamed_on_the_connection(
    served, shown, status, headers, remedy
):
    served.refusals = [("resolve", status, headers)]
    with pytest.raises(ModelError, match=remedy):
        hub.model_folder(NAME)


def test_a_pinned_model_has_a_reference_so_that_pruning_spares_it(served, shown, monkeypatch, tmp_path):
    monkeypatch.setitem(hub.PINNED_COMMITS, NAME, PIN)
    served.commits[NAME, PIN] = FILES

    def references():
        [repository] = scan_cache_dir(tmp_path / "cache").repos
        return [(one.commit_hash, set(one.refs)) for one in repository.revisions]

    hub.download_missing([NAME])
    assert references() == [(PIN, {"studybot"})]
    shutil.rmtree(tmp_path / "cache/models--owner--model/refs")  # as a download by commit leaves it
    hub.model_folder(NAME)
    assert references() == [(PIN, {"studybot"})]
