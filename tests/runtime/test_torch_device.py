import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch.torch_version import TorchVersion

from studybot import Assistant
from studybot.errors import ModelError
from studybot.runtime import machine_capacity, mps_memory, torch_device
from studybot.runtime.torch_device import choose_device, choose_device_for_training
from studybot.runtime.turns import model_turn

needs_no_card = pytest.mark.skipif(torch.cuda.is_available(), reason="this machine's card works")


@pytest.fixture
def claiming(monkeypatch):
    """Makes torch call these devices available."""

    def claim(*names, version="2.13.0+cpu"):
        monkeypatch.setattr(torch, "__version__", TorchVersion(version))
        monkeypatch.setattr(torch.cuda, "is_available", lambda: "cuda" in names)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: "mps" in names)
        torch_device._first_that_works.cache_clear()

    yield claim
    torch_device._first_that_works.cache_clear()


@pytest.mark.parametrize(
    ("names", "answers", "trains"),
    [(["cuda", "mps"], "cuda", "cuda"), (["mps"], "mps", "cpu"), ([], "cpu", "cpu")],
)
def test_the_best_device_is_chosen_unless_one_is_named(claiming, monkeypatch, names, answers, trains):
    claiming(*names)
    monkeypatch.setattr(torch_device, "fault_of", lambda _: None)
    assert (choose_device().type, choose_device_for_training().type) == (answers, trains)
    assert choose_device_for_training(answers).type == answers
    assert choose_device("cpu").type == "cpu"
    if "cuda" not in names:
        with pytest.raises(ModelError, match="--device cpu"):
            choose_device("cuda")


@pytest.mark.parametrize(("version", "chosen"), [("2.6.0", "cpu"), ("2.12.1", "cpu"), ("2.14.0", "mps")])
def test_mps_is_chosen_only_where_its_graphs_can_be_freed(claiming, monkeypatch, version, chosen):
    claiming("mps", version=version)
    monkeypatch.setattr(torch_device, "fault_of", lambda _: None)
    assert (choose_device().type, choose_device("mps").type) == (chosen, "mps")


@pytest.mark.parametrize("requested", ["auto", "cuda"])
def test_a_card_does_without_cudnns_attention(claiming, monkeypatch, requested):
    claiming("cuda")
    monkeypatch.setattr(torch_device, "fault_of", lambda _: None)
    torch.backends.cuda.enable_cudnn_sdp(True)
    choose_device(requested)
    assert not torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize(("allocated", "expected"), [(4096, ["wait", "free"]), (0, [])])
def test_mps_is_freed_now_and_then_and_only_between_turns(claiming, monkeypatch, allocated, expected):
    claiming("mps")
    done = []
    monkeypatch.setattr(torch.mps, "current_allocated_memory", lambda: allocated)
    monkeypatch.setattr(torch.mps, "synchronize", lambda: done.append("wait"))
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: done.append("free"))
    monkeypatch.setattr(mps_memory, "_INTERVAL_SECONDS", 3600)
    monkeypatch.setattr(mps_memory, "_freed_at", time.monotonic() - 3601)
    with model_turn(), ThreadPoolExecutor() as other:
        other.submit(torch_device.release_freed_memory).result()
        with model_turn():
            assert not done
        assert not done
    assert done == expected
    with model_turn():
        pass
    assert done == expected


@needs_no_card
def test_a_card_that_cannot_compute_gives_way_to_the_cpu_and_status_says_so(
    claiming, monkeypatch, caplog, sample_index
):
    claiming("cuda")
    monkeypatch.setattr(machine_capacity, "_torch_has_cuda", lambda: True)
    monkeypatch.setattr(machine_capacity, "_cuda_driver", lambda: True)
    assert Assistant(sample_index).status().device == choose_device().type == "cpu"
    assert caplog.text.count("Not using the cuda device") == 1
    assert Assistant(sample_index, device="cuda").status().device.startswith("none. The cuda device doesn't")
