"""Keeps the results of slow work on disk, each under a digest of all that it was made from."""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from studybot.answering.decoder_choice import decoder_for
from studybot.runtime.hub import local_folder
from studybot.settings import SHAPING, Settings

_MOST_FILES = 5000
_PACKAGE = Path(__file__).parents[1]
_CODE_SUFFIXES, _MODEL_SUFFIXES = (".py", ".c", ".safetensors"), (".json", ".safetensors")
_MOST_READ_BYTES = 32_000_000  # of a base model's file: to read gigabytes would hold up the first answer

Result = TypeVar("Result", bound=BaseModel)


class WorkCache:
    """A folder that can't be read or written only makes the work slow."""

    def __init__(self, folder: Path, maker: str) -> None:
        """`maker` tells apart the code, models and settings that would give other results."""
        self._folder, self._maker = folder, maker

    def find(self, origin: object, kind: type[Result]) -> Result | None:
        with suppress(OSError, ValidationError):
            return kind.model_validate_json(self._file(origin, kind).read_bytes())
        return None

    def keep(self, origin: object, result: Result) -> Result:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as part:
                part.write(result.model_dump_json().encode())
            Path(part.name).replace(self._file(origin, type(result)))
            for old in sorted(self._folder.iterdir(), key=lambda file: file.stat().st_mtime)[:-_MOST_FILES]:
                old.unlink()
        return result

    def made(self, origin: object, kind: type[Result], make: Callable[[], Result]) -> Result:
        return self.find(origin, kind) or self.keep(origin, make())

    def _file(self, origin: object, kind: type[BaseModel]) -> Path:
        digest = hashlib.sha256(repr((self._maker, kind.__name__, origin)).encode()).hexdigest()
        return self._folder / f"{digest[:32]}.json"


def maker_of(settings: Settings, embedder: str) -> str:
    """It holds no path, since an upgrade or a new training puts other files at the same one."""
    choice = decoder_for(settings)
    adapter = (
        [(file.name, _digest(file)) for file in _model_files(choice.adapter)] if choice.adapter else None
    )
    models = [_identity(name) for name in (choice.base, settings.reranker, embedder)]
    others = settings.model_dump(include={*SHAPING} - {"model", "adapter", "reranker"})
    return repr((_code_digest(_PACKAGE), adapter, models, others))


@cache
def _code_digest(package: Path) -> str:
    """With the weights that ship in it."""
    files = sorted(file for file in package.rglob("*") if file.suffix in _CODE_SUFFIXES)
    return hashlib.sha256(" ".join(map(_digest, files)).encode()).hexdigest()


def _identity(model: str) -> object:
    if not (folder := local_folder(model, weights=False)):  # another engine has it
        return model
    states = {file: file.stat() for file in _model_files(folder)}
    return [
        (
            file.name,
            _digest(file) if state.st_size <= _MOST_READ_BYTES else (state.st_size, state.st_mtime_ns),
        )
        for file, state in states.items()
    ]


def _model_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix in _MODEL_SUFFIXES and file.is_file())


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
