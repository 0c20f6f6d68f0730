"""Keeps converted weights on disk, a file for each part, so that later starts needn't convert again."""

import hashlib
import json
import os
import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor

_LAYOUT = 2  # raise it when the same sources start to give other tensors
_SOURCES_FILE = "sources.json"


class WeightCache:
    """A model's conversion lasts as long as the files that it was made from, however many others are made."""

    def __init__(self, root: Path, sources: list[Path], convert: Callable[[str], dict[str, Tensor]]) -> None:
        self._sources = [path.resolve() for path in sources]
        self._folder, self._convert = root / _folder_name(self._sources), convert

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
        if (self._folder / _SOURCES_FILE).exists():
            return
        for listed in list(self._folder.parent.glob(f"*/{_SOURCES_FILE}")):
            if _is_outdated(listed):
                shutil.rmtree(listed.parent, ignore_errors=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / _SOURCES_FILE).write_text(json.dumps([*map(str, self._sources)]), encoding="ascii")


def _folder_name(sources: list[Path]) -> str:
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in sources]
    return hashlib.sha256(repr((_LAYOUT, stamps)).encode()).hexdigest()[:24]


def _is_outdated(listed: Path) -> bool:
    try:
        return _folder_name([*map(Path, json.loads(listed.read_bytes()))]) != listed.parent.name
    except (FileNotFoundError, NotADirectoryError):
        return True
    except (OSError, ValueError, TypeError):  # another process may be writing the list
        return False


def _mapped(file: Path) -> dict[str, Tensor] | None:
    try:
        tensors: dict[str, Tensor] = torch.load(file, mmap=True, weights_only=True)
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
        return None
    return tensors
