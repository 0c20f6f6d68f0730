"""Keeps the results of slow work on disk, each under a digest of all that it was made from."""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

_MOST_FILES = 5000

Result = TypeVar("Result", bound=BaseModel)


class KeptWork:
    """A folder that can't be read or written only makes the work slow."""

    def __init__(self, folder: Path, maker: str) -> None:
        """`maker` tells apart the models and settings that would give other results."""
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
