"""Which device runs the models, and what its processor can do."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from studybot.errors import ModelError

# One for the process, since the cores and the GPU are the process's, whichever set of models uses them.
_TURN = threading.RLock()


def choose_device(requested: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if requested == "auto":
        return torch.device(next(name for name, present in available.items() if present))
    kind, _, number = requested.partition(":")
    if not available.get(kind) or (number and int(number) >= torch.cuda.device_count()):
        raise ModelError(
            f"This machine has no {requested} device.", "Use --device cpu, or leave --device out."
        )
    return torch.device(requested)


def cpu_has_bfloat16() -> bool:
    """True only for native instructions: emulated bfloat16 is slower than float32."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()  # type: ignore[no-untyped-call]


def cpu_has_vnni() -> bool:
    """AVX-512's instructions that sum products of 8 bits in 32."""
    return torch.cpu._is_vnni_supported()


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


@contextmanager
def model_turn() -> Iterator[None]:
    """Hold it to load or run any model. torch uses every core already, and two threads on MPS kill it."""
    with _TURN, explaining_memory_faults():
        yield


def keep_freed_memory() -> None:
    """glibc maps each large block afresh, page fault by page fault, until it has seen a larger one freed."""
    torch.empty(30 << 20, dtype=torch.uint8)  # it heeds none over 32 MiB
