"""The checks that run torch. They get a process of their own, since a native library may abort it."""

import tempfile
import time
from pathlib import Path
from typing import Any

from studybot.answering.decoder_choice import device_for
from studybot.doctor.report import Finding
from studybot.runtime.machine_capacity import has_nvidia_card
from studybot.settings import Settings

_UPDATE = "Update the card's driver, or install a build of torch that supports this card."
_UPDATE_FOR_MPS = "Install torch 2.13 or later, which needs macOS 14, or use --device cpu."
_INSTALL_FOR_CUDA = (
    "Run `pip uninstall torch`, then the command for CUDA from pytorch.org/get-started/locally."
)
# A note of its own keeps the user's course out of the report, and needs no index.
_NOTE = "The lighthouse at Skerry Point was built in 1962. Its lamp is lit at dusk."
_QUESTION, _FACT = "When was the lighthouse at Skerry Point built?", "1962"


def try_device(settings: Settings) -> Finding:
    import torch

    from studybot.runtime import mps_memory
    from studybot.runtime.torch_device import choose_device

    requested = device_for(settings)
    device = choose_device(requested)
    name = f" ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else ""
    detail = f"{device}{name}, with {torch.backends.cpu.get_cpu_capability()} on the processor."
    if requested != settings.device:
        return Finding(status="ok", detail=f"{detail} The GPU has too little memory for the large decoder.")
    if requested != "cpu" and torch.backends.mps.is_available() and not mps_memory.can_be_freed():
        return Finding(
            status="warning",
            detail=f"{detail} On the Mac's GPU, this torch takes more memory with every answer.",
            remedy=_UPDATE_FOR_MPS,
        )
    if requested == "auto" and device.type != "cuda" and has_nvidia_card():
        cause = "torch can't use" if torch.version.cuda else "This is a CPU build of torch, which can't use"
        return Finding(
            status="warning",
            detail=f"{detail} {cause} this machine's NVIDIA card.",
            remedy=_UPDATE if torch.version.cuda else _INSTALL_FOR_CUDA,
        )
    return Finding(status="ok", detail=detail)


def try_a_question(given: dict[str, Any], embedder: str) -> Finding:
    from studybot.assistant import Assistant

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        course = Path(scratch, "course")
        course.mkdir()
        (course / "lighthouse.txt").write_text(_NOTE, encoding="utf-8")
        apart: dict[str, Any] = {"index": Path(scratch, "index"), "database_url": "", "embedder": embedder}
        began, assistant = time.perf_counter(), Assistant(**given | apart)
        assistant.index(course)
        assistant.load()
        loaded, answer = time.perf_counter(), assistant.ask(_QUESTION)
        times = f"Loaded in {loaded - began:.1f} s, and answered in {time.perf_counter() - loaded:.1f} s"
    detail = f"{times}: {answer.answer}"
    if _FACT in answer.answer and answer.citations:
        return Finding(status="ok", detail=detail)
    return Finding(
        status="failed",
        detail=f"{detail} The answer is {_FACT}.",
        remedy="Try --device cpu, and the default model and strictness. If it still fails, report this.",
    )
