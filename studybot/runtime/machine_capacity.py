"""Which device `auto` will mean and what fits on it. On a CPU that needs no torch, whose import is slow."""

import ctypes
import platform
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from studybot.errors import ModelError

_CONTAINER_LIMITS = [Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")]
# In bytes, beside the weights: search, the readings' caches and, in main memory, the system and a browser.
_SPARE_MEMORY, SPARE_GPU_MEMORY = 4.4e9, 2.0e9
# A Mac's CPU reads the weights from their files, whose pages macOS can drop. Its GPU needs a copy, and keeps
# graphs and blocks too, so a Mac of 8 GB would swap.
_SPARE_MEMORY_ON_MPS = 6.4e9


def expected_device() -> str:
    """What `auto` means. Only where there is a GPU does it import torch, to see that the GPU works."""
    is_apple_silicon = (sys.platform, platform.machine()) == ("darwin", "arm64")
    if not (is_apple_silicon or (_torch_has_cuda() and _cuda_driver())):
        return "cpu"
    from studybot.runtime.torch_device import choose_device

    return choose_device().type


def device_in_use(requested: str) -> str:
    if requested in ("auto", "cpu"):
        return expected_device() if requested == "auto" else requested
    from studybot.runtime.torch_device import choose_device

    try:
        return str(choose_device(requested))
    except ModelError as error:
        return f"none. {error}"


def lacks_room_for(weights: float, device: str, full_precision: bool) -> str | None:
    """None if a decoder with that many weights fits, or else the rest of a sentence about it."""
    kind, _, number = (expected_device() if device == "auto" else device).partition(":")
    spare = {"cuda": SPARE_GPU_MEMORY, "mps": _SPARE_MEMORY_ON_MPS}.get(kind, _SPARE_MEMORY)
    needed = weights * (4 if full_precision else 1) + spare
    present = _gpu_memory(int(number or 0)) if kind == "cuda" else total_memory()
    holder = "this machine" if kind == "cpu" else "the GPU"
    if present is None or present >= needed:
        return None
    return f"needs {needed / 1e9:.1f} GB of memory, and {holder} has {present / 1e9:.1f}"


def total_memory() -> int:
    """In bytes. Not what is free, or the choice of decoder would change from one run to the next."""
    import psutil

    limits = [psutil.virtual_memory().total]
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # it holds "max" where there is no limit
            limits.append(int(file.read_text()))
    return min(limits)


def has_nvidia_card() -> bool:
    """By its driver, whatever torch was built for."""
    return _cuda_driver() is not None


def _gpu_memory(number: int) -> int | None:
    driver, handle, size = _cuda_driver(), ctypes.c_int(), ctypes.c_size_t()
    if driver is None or driver.cuDeviceGet(ctypes.byref(handle), number) != 0:
        return None
    return size.value if driver.cuDeviceTotalMem_v2(ctypes.byref(size), handle) == 0 else None


def _torch_has_cuda() -> bool:
    spec = find_spec("torch")
    return bool(spec and spec.origin and any(Path(spec.origin).with_name("lib").glob("*torch_cuda.*")))


def _cuda_driver() -> ctypes.CDLL | None:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    return driver if driver.cuInit(0) == 0 else None  # it fails where no device is visible
