"""Keeps converted weights on disk, a file for each part, so that later starts needn't convert again."""

import hashlib
import os
import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor

_LAYOUT = 2  # raise it when the same sources start to give other tensors
_MODELS_KEPT = 3


class WeightCache:
    def __init__(self, root: Path, sources: list[Path], convert: Callable[[str], dict[str, Tensor]]) -> None:
        stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in sources]
        self._folder = root / hashlib.sha256(repr((_LAYOUT, stamps)).encode()).hexdigest()[:24]
        self._convert = convert

    def tensors(self, part: str) -> dict[str, Tensor]:
        """Mapped from their file. An interrupted conversion goes on at the part where it stopped."""
        # torch's own format, because it aligns each tensor as the kernels need and safetensors doesn't.
        file = self._folder / f"{part}.pt"
        if tensors := _mapped(file):
            return tensors
        tensors = self._convert(part)
        unfinished = file.with_suffix(f".{os.getpid()}.part")
        # On a full or read-only disk, each start converts again.
        with suppress(OSError, RuntimeError):
            self._make_folder()
            try:
                with unfinished.open("wb") as stream:
                    torch.save(tensors, stream)
                    stream.flush()
                    os.fsync(stream.fileno())
                unfinished.replace(file)
            finally:
                unfinished.unlink(missing_ok=True)
        return _mapped(file) or tensors

    def _make_folder(self) -> None:
        if self._folder.is_dir():
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        root = self._folder.parent
        others = [path for path in root.iterdir() if path != self._folder and path.is_dir()]
        for old in sorted(others, key=lambda path: -path.stat().st_mtime_ns)[_MODELS_KEPT - 1 :]:
            shutil.rmtree(old, ignore_errors=True)


def _mapped(file: Path) -> dict[str, Tensor] | None:
    try:
        tensors: dict[str, Tensor] = torch.load(file, mmap=True, weights_only=True)
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
        return None
    return tensors
