"""Lets a command find a server on this machine that would answer exactly as the command itself would."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from studybot.settings import SHAPING, Settings
from studybot.types import Value

INSTANCE_HEADER = "X-Studybot-Instance"
_LOOPBACK_FOR = {"127.0.0.1": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::1": "[::1]", "::": "[::1]"}
_MODELS = ("model", "adapter", "reranker")


class Announcement(Value):
    host: Literal["127.0.0.1", "[::1]"]  # so that no file can send questions off the machine
    port: int = Field(ge=1, le=65535)
    instance: str  # tells this server from a later program on its port

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"


@contextmanager
def announcing(settings: Settings, address: str, port: int, instance: str) -> Iterator[None]:
    """A server that is off loopback, or whose index folder is read-only, just goes unfound."""
    file = _file(settings)
    if address in _LOOPBACK_FOR:
        with suppress(OSError):
            stated = {"host": _LOOPBACK_FOR[address], "port": port, "instance": instance}
            file.write_text(json.dumps(stated), encoding="utf-8")
    try:
        yield
    finally:
        with suppress(OSError):
            if instance in file.read_text(encoding="utf-8"):
                file.unlink()


def announced(settings: Settings) -> Announcement | None:
    try:
        return Announcement.model_validate_json(_file(settings).read_bytes())
    except (OSError, ValidationError):
        return None


def _file(settings: Settings) -> Path:
    """Named after everything that shapes an answer, apart from the strictness, which each request carries."""
    shaping = settings.model_dump(include={*SHAPING})
    shaping |= {
        name: _stamp(Path(shaping[name]).expanduser()) or shaping[name] for name in _MODELS if shaping[name]
    }
    shaping |= {"index": settings.index.resolve(), "code": _stamp(Path(__file__).parents[1])}
    shaping["database"] = settings.database_url and settings.database_url.get_secret_value()
    digest = hashlib.sha256(repr(shaping).encode(errors="backslashreplace")).hexdigest()
    return settings.index.absolute() / f"server-{digest[:16]}.json"


def _stamp(folder: Path) -> tuple[Path, int] | None:
    """Changes when a model is trained again, or Studybot is upgraded, in the same place."""
    if not folder.is_dir():
        return None
    return folder.resolve(), max(
        (path.stat().st_mtime_ns for path in folder.iterdir() if path.is_file()), default=0
    )
