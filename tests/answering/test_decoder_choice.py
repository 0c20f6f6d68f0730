import json
from pathlib import Path

import pytest
from huggingface_hub import constants

from studybot import Assistant, StudybotError
from studybot.answering.decoder_choice import (
    LARGE_BASE,
    SHIPPED_ADAPTERS,
    SMALL_BASE,
    choose_decoder,
    decoder_for,
    device_for,
)
from studybot.client import Client
from studybot.runtime import hub, machine_capacity
from studybot.settings import load_settings


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    """A machine with no model named. Call it to set its gigabytes of memory."""
    monkeypatch.delenv("STUDYBOT_MODEL")
    monkeypatch.setenv("STUDYBOT_DEVICE", "cpu")
    return lambda gigabytes: monkeypatch.setattr(machine_capacity, "total_memory", lambda: gigabytes * 1e9)


@pytest.mark.parametrize(
    ("gigabytes", "given", "base", "says_why"),
    [
        (8, {}, LARGE_BASE, False),
        (8, {"adapter": "none"}, LARGE_BASE, False),
        (4, {}, SMALL_BASE, True),
        (8, {"full_precision": True}, SMALL_BASE, True),
        (16, {"device": "mps"}, LARGE_BASE, False),
        (8, {"device": "mps"}, SMALL_BASE, True),
        (4, {"model": "Large"}, LARGE_BASE, False),
        (32, {"model": "small"}, SMALL_BASE, False),
        (32, {"decoder_url": "localhost:8081"}, SMALL_BASE, False),
    ],
)
def test_the_large_decoder_is_the_default_where_it_fits(machine, gigabytes, given, base, says_why):
    machine(gigabytes)
    choice = decoder_for(load_settings(**given))
    assert (choice.base, bool(choice.note)) == (base, says_why)
    assert choice.adapter == (None if "adapter" in given else SHIPPED_ADAPTERS[base])


@pytest.mark.parametrize(
    ("card", "memory", "device", "base"),
    [(6, 16, "auto", LARGE_BASE), (4, 16, "cpu", LARGE_BASE), (4, 4, "auto", SMALL_BASE)],
)
def test_the_device_and_the_decoder_are_chosen_together(machine, monkeypatch, card, memory, device, base):
    machine(memory)
    monkeypatch.setattr(machine_capacity, "expected_device", lambda: "cuda")
    monkeypatch.setattr(machine_capacity, "_gpu_memory", lambda _: card * 2**30)
    settings = load_settings(device="auto")
    assert (device_for(settings), decoder_for(settings).base) == (device, base)
    assert device_for(load_settings(device="auto", model="small")) == "auto"


@pytest.mark.parametrize(("gibibytes", "device"), [(8, "cpu"), (16, "auto")])
def test_a_mac_with_little_memory_runs_the_large_decoder_on_its_cpu(machine, monkeypatch, gibibytes, device):
    machine(gibibytes * 2**30 / 1e9)
    monkeypatch.setattr(machine_capacity, "expected_device", lambda: "mps")
    settings = load_settings(device="auto")
    assert (device_for(settings), decoder_for(settings).base) == (device, LARGE_BASE)


def test_the_user_is_told_why_the_small_one_answers(machine, sample_index):
    machine(4)
    assert "needs 7.0 GB of memory, and this machine has 4.0" in Client(index=sample_index).note()
    assert Assistant(sample_index).status().decoder.note == Client(index=sample_index).note()


@pytest.mark.parametrize(("stated", "is_limited"), [("1000000\n", True), ("max\n", False)])
def test_a_containers_limit_counts_as_its_memory(stated, is_limited, monkeypatch):
    Path("memory.max").write_text(stated)
    monkeypatch.setattr(machine_capacity, "_CONTAINER_LIMITS", [Path("memory.max")])
    assert (machine_capacity.total_memory() == 1_000_000) == is_limited


def test_an_adapter_of_format_1_still_brings_its_base(machine):
    machine(32)
    Path("mine").mkdir()
    weights = {"decline": -0.5, "relevance": 0.4, "topic": -0.2, "unmet_name": -0.2, "bias": 0.1}
    card = {"format_version": 1, "base": SMALL_BASE, "calibration": weights}
    Path("mine/adapter.json").write_text(json.dumps(card))
    for given in ({}, {"model": "small"}):
        choice = decoder_for(load_settings(adapter="mine", **given))
        assert (choice.base, choice.tuning, choice.heads) == (SMALL_BASE, Path("mine"), None)
        assert choice.calibration.model_dump() == weights
    with pytest.raises(StudybotError, match="doesn't fit"):
        choose_decoder("large", "mine")


def test_a_shipped_adapter_serves_its_own_base_only():
    assert choose_decoder("HuggingFaceTB/SmolLM2-135M-Instruct", None).adapter is None
    large = choose_decoder("large", None)
    assert large.heads.is_file()
    assert large.reply_adapter.is_file()
    assert choose_decoder("small", None).is_tuned
    sizes = [file.stat().st_size for folder in SHIPPED_ADAPTERS.values() for file in folder.iterdir()]
    assert sum(sizes) <= 15_000_000


def test_half_a_sharded_model_is_downloaded_again(monkeypatch, tmp_path):
    repository = tmp_path / "models--owner--model"
    snapshot = repository / "snapshots" / "abc"
    snapshot.mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("abc")
    for name in ("config.json", "tokenizer.json", "model-00002-of-00002.safetensors"):
        (snapshot / name).touch()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "_downloaded", lambda name: "downloaded")
    assert hub.model_folder("owner/model") == "downloaded"
    (snapshot / "model-00001-of-00002.safetensors").touch()
    assert hub.model_folder("owner/model") == snapshot
