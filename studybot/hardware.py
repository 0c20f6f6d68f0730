"""Which device `auto` will mean, told without the seconds that importing torch takes."""

import ctypes
import platform
import sys
from importlib.util import find_spec
from pathlib import Path


def expected_device() -> str:
    if _torch_has_cuda() and _driver_sees_a_gpu():
        return "cuda"
    return "mps" if (sys.platform, platform.machine()) == ("darwin", "arm64") else "cpu"


def _torch_has_cuda() -> bool:
    spec = find_spec("torch")
    return bool(spec and spec.origin and any(Path(spec.origin).with_name("lib").glob("*torch_cuda.*")))


def _driver_sees_a_gpu() -> bool:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)  # it fails where no device is visible
