import pytest
import torch

from studybot import Assistant
from studybot.errors import ModelError
from studybot.runtime import machine_capacity, torch_device
from studybot.runtime.torch_device import choose_device, choose_device_for_training

needs_no_card = pytest.mark.skipif(torch.cuda.is_available(), reason="this machine's card works")


@pytest.fixture
def claiming(monkeypatch):
    """Makes torch call these devices available."""

    def claim(*names):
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
