"""Which device runs the models, and what its processor can do."""

import ctypes
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import torch

from studybot.errors import ModelError
from studybot.runtime import mps_memory

_logger = logging.getLogger(__name__)
_SOFT_PAUSE = 1  # OpenMP's omp_pause_soft


def choose_device(requested: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if available["cuda"]:
        # On an H100 torch prefers cuDNN's attention, which plans again for each new length.
        torch.backends.cuda.enable_cudnn_sdp(False)
    if requested == "auto":
        available["mps"] &= mps_memory.can_be_freed()
        return _first_that_works(*(name for name, present in available.items() if present))
    kind, _, number = requested.partition(":")
    remedy = "Use --device cpu, or leave --device out."
    if not available.get(kind) or (number and int(number) >= torch.cuda.device_count()):
        raise ModelError(f"This machine has no {requested} device.", remedy)
    if fault := fault_of(requested):
        raise ModelError(f"The {requested} device doesn't work with this torch ({fault}).", remedy)
    return torch.device(requested)


def choose_device_for_training(requested: str = "auto") -> torch.device:
    """Gradients on MPS have been reported wrong (pytorch#177116), so it is used only if it is named."""
    device = choose_device(requested)
    return off_mps(device) if requested == "auto" else device


def off_mps(device: torch.device) -> torch.device:
    """For other libraries' models, whose biased linear layers take 3-D inputs (pytorch#188438)."""
    return torch.device("cpu") if device.type == "mps" else device


@cache  # so that it is said once
def _first_that_works(*names: str) -> torch.device:
    for name in names[:-1]:
        if (fault := fault_of(name)) is None:
            return torch.device(name)
        _logger.warning("Not using the %s device, which doesn't work with this torch (%s).", name, fault)
    return torch.device(names[-1])


def fault_of(device: str) -> str | None:
    """torch calls a card available even if this build of it has no kernels for that card."""
    try:
        ones = torch.ones(8, 8, device=device)
        return None if float((ones @ ones).sum()) == 8**3 else "it gives a wrong result"
    except (RuntimeError, AssertionError) as error:
        return str(error).strip().partition("\n")[0][:120]


def cpu_has_bfloat16() -> bool:
    """True only for native instructions: emulated bfloat16 is slower than float32."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()  # type: ignore[no-untyped-call]


def cpu_has_vnni() -> bool:
    """The instructions that sum products of 8 bits in 32: AVX-512's, or those of Intel's laptops."""
    stated = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return bool(stated.get("avx_vnni")) or torch.cpu._is_vnni_supported()


def working_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where it is native. On MPS, half precision has leaked future tokens."""
    if device.type == "cuda":
        halves = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        halves = device.type == "cpu" and cpu_has_bfloat16()
    return torch.bfloat16 if halves else torch.float32


@contextmanager
def explaining_memory_faults() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # MPS, and CUDA outside torch's allocator, raise no OutOfMemoryError.
        if not re.search("out of memory|ALLOC_FAILED", str(error)):
            raise
        raise ModelError(
            "The GPU has run out of memory.", "Close other programs that use it, or add --device cpu."
        ) from error


def keep_freed_memory() -> None:
    """glibc maps each large block afresh, page fault by page fault, until it has seen a larger one freed."""
    torch.empty(30 << 20, dtype=torch.uint8)  # it heeds none over 32 MiB


def release_helper_threads() -> None:
    """Each calling thread keeps helpers of its own. With more than cores, libgomp has them all sleep between
    operations, and waking them makes an answer take a third longer. Starting them again takes a millisecond.
    """
    if pause := _openmp_pause():
        pause(_SOFT_PAUSE)


@cache
def _openmp_pause() -> Callable[[int], int] | None:
    return getattr(ctypes.CDLL(None), "omp_pause_resource_all", None) if sys.platform == "linux" else None


def release_freed_memory() -> None:
    """After an answer. glibc would keep the holes in its heap, which come to over half a gigabyte."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
