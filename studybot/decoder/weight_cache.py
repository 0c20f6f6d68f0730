"""Keeps converted weights in a file, so that later starts map them instead of converting again."""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor

_LAYOUT = 1  # raise it when the same sources start to give other tensors
_FILES_KEPT = 3


def cached(folder: Path, sources: list[Path], convert: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in sources]
    # torch's own format, because it aligns each tensor as the kernels need and safetensors doesn't.
    file = folder / f"{hashlib.sha256(repr((_LAYOUT, stamps)).encode()).hexdigest()[:24]}.pt"
    if tensors := _mapped(file):
        return tensors
    tensors = convert()
    unfinished = file.with_suffix(f".{os.getpid()}.pt")
    # On a full or read-only disk, each start converts again.
    with suppress(OSError, RuntimeError):
        folder.mkdir(parents=True, exist_ok=True)
        for old in sorted(folder.glob("*.pt"), key=lambda path: -path.stat().st_mtime)[_FILES_KEPT - 1 :]:
            old.unlink()
        try:
            with unfinished.open("wb") as stream:
                torch.save(tensors, stream)
                stream.flush()
                os.fsync(stream.fileno())
            unfinished.replace(file)
        finally:
            unfinished.unlink(missing_ok=True)
    return _mapped(file) or tensors


def _mapped(file: Path) -> dict[str, Tensor] | None:
    try:
        tensors: dict[str, Tensor] = torch.load(file, mmap=True, weights_only=True)
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
        return None
    return tensors
