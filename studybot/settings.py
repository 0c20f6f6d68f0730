"""Settings: from arguments, then `STUDYBOT_*` variables, then `studybot.toml` in the working folder."""

import tomllib
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from studybot.errors import InputError, UnreadableFileError
from studybot.hub import DEFAULT_RERANKER, DEFAULT_TRANSCRIBER
from studybot.readers.text import decode

SETTINGS_FILE = Path("studybot.toml")


def _server_url(typed: str) -> str:
    url = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it should look like http://localhost:8000")
    return url.rstrip("/")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STUDYBOT_", env_ignore_empty=True, frozen=True)

    index: Annotated[Path, AfterValidator(Path.expanduser)] = Path("index")
    device: Annotated[str, AfterValidator(str.lower)] = Field(
        "auto", pattern=r"(?i)^(auto|cpu|mps|cuda(:\d+)?)$"
    )
    model: str | None = None
    adapter: str | None = None
    embedder: str | None = None
    reranker: str = DEFAULT_RERANKER
    transcriber: str = DEFAULT_TRANSCRIBER
    full_precision: bool = False
    strictness: float = Field(0.5, ge=0, le=1)
    temperature: float | None = Field(None, ge=0, le=10)
    top_k: int | None = Field(None, ge=1)
    top_p: float | None = Field(None, gt=0, le=1)
    seed: int | None = Field(None, ge=0, lt=2**63)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    server: Annotated[str, AfterValidator(_server_url)] | None = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _from_file())


def _from_file() -> dict[str, Any]:
    if not SETTINGS_FILE.exists():
        return {}
    try:
        stated = tomllib.loads(decode(SETTINGS_FILE.read_bytes()))
    except (OSError, ValueError, UnreadableFileError) as error:
        raise InputError(f"Can't read {SETTINGS_FILE}: {error}.", "Correct the file or remove it.") from error
    return {name.lower().replace("-", "_"): value for name, value in stated.items()}


def load_settings(**given: Any) -> Settings:
    """An argument that is None counts as not given."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            known = ", ".join(Settings.model_fields)
            raise InputError(f"There is no setting called {name}.", f"The settings are: {known}.") from error
        reason = (
            "it should be auto, cpu, cuda, cuda:N or mps"
            if name == "device"
            else fault["msg"].lower().removeprefix("value error, ")
        )
        raise InputError(
            f"The setting {name} can't be {fault['input']!r}: {reason}.",
            f"Correct it in the flag, in STUDYBOT_{name.upper()} or in {SETTINGS_FILE}.",
        ) from error
