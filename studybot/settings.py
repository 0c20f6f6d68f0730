"""Settings: from arguments, then `STUDYBOT_*` variables, then `studybot.toml` in the working folder."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from studybot.errors import InputError, UnreadableFileError
from studybot.runtime.hub import DEFAULT_RERANKER, DEFAULT_TRANSCRIBER
from studybot.text.decoding import decode

SETTINGS_FILE = Path("studybot.toml")
DEFAULT_COURSE = "studybot"
DEFAULT_RATE = 20  # requests a minute from one visitor
# The settings that decide what an index's answers say, apart from the strictness.
SHAPING = (
    *(
        "device",
        "model",
        "adapter",
        "reranker",
        "full_precision",
        "decoder_url",
        "writer_url",
        "writer_model",
    ),
    *("temperature", "top_k", "top_p", "seed"),
)
_SECRETS = ("database_url", "decoder_url", "decoder_key", "writer_url", "writer_key", "key", "server")


def _server_url(typed: str) -> str:
    url = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it should look like http://localhost:8000")
    if "@" in parts.netloc:
        raise ValueError("it may not hold a user or password")
    return url.rstrip("/")


def web_origin(typed: str) -> str:
    """As a browser sends it, from any address on the site."""
    parts = urlsplit(typed.strip())
    if typed.strip() == "*":
        return "*"
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("it should look like https://school.example")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
    is_usual = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}" if is_usual else f"{parts.scheme}://{host}:{parts.port}"


def _host_name(typed: str) -> str:
    return urlsplit(_server_url(typed)).hostname or ""


def _listed(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _named(value: object) -> object:
    pairs = _listed(value)
    if not isinstance(pairs, list):
        return value
    named = {name.strip(): path.strip() for name, _, path in (str(pair).partition("=") for pair in pairs)}
    if len(named) < len(pairs) or not all(named.values()):
        raise ValueError("each should be NAME=INDEX, with a name of its own")
    return named


def _course_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,64}", name) or name.lower() == DEFAULT_COURSE:
        raise ValueError(f"a name has only letters, digits, dots and dashes, and is not {DEFAULT_COURSE}")
    return name.lower()


_Folder = Annotated[Path, AfterValidator(Path.expanduser)]
_Url = Annotated[str, AfterValidator(_server_url)]
_Origin = Annotated[str, AfterValidator(web_origin)]
_Host = Annotated[str, AfterValidator(_host_name)]
_CourseName = Annotated[str, AfterValidator(_course_name)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STUDYBOT_", env_ignore_empty=True, frozen=True)

    index: _Folder = Path("index")
    data: _Folder | None = None
    database_url: SecretStr | None = None
    device: Annotated[str, AfterValidator(str.lower)] = Field(
        "auto", pattern=r"(?i)^(auto|cpu|mps|cuda(:\d+)?)$"
    )
    model: str | None = None
    adapter: str | None = None
    embedder: str | None = None
    reranker: str = DEFAULT_RERANKER
    transcriber: str = DEFAULT_TRANSCRIBER
    decoder_url: _Url | None = None
    decoder_key: SecretStr | None = None
    writer_url: _Url | None = None
    writer_model: str | None = None
    writer_key: SecretStr | None = None
    full_precision: bool = False
    strictness: float = Field(0.45, ge=0, le=1)
    temperature: float | None = Field(None, ge=0, le=10)
    top_k: int | None = Field(None, ge=1)
    top_p: float | None = Field(None, gt=0, le=1)
    seed: int | None = Field(None, ge=0, lt=2**63)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    courses: Annotated[dict[_CourseName, _Folder], NoDecode, BeforeValidator(_named)] = {}
    allow_origin: Annotated[list[_Origin], NoDecode, BeforeValidator(_listed)] = []
    allow_host: Annotated[list[_Host], NoDecode, BeforeValidator(_listed)] = []
    allow_keyless: bool = False
    behind_proxy: bool = False
    mounted_from: str = ""
    share_files: bool = False
    trusted_proxies: str = "127.0.0.1,::1"
    longest_wait: float = Field(120, ge=0, le=3600)  # seconds
    queue_size: int | None = Field(None, ge=1, le=10_000)
    prepare_when_idle: bool = True
    cache_size: int = Field(2000, ge=0)
    keep_questions_days: int = Field(90, ge=0, le=36_500)
    server: _Url | None = None
    key: SecretStr | None = None
    course: str | None = None

    @property
    def trusts_own_machine(self) -> bool:
        """Not where there is a proxy, whose visitors may all seem to come from this machine."""
        return not (self.behind_proxy or self.allow_host)

    @property
    def engine_url(self) -> str | None:
        """Where questions and passages are sent, if the model that writes doesn't run in this process."""
        return self.writer_url or self.decoder_url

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
            f"The setting {name} can't be {'that' if name in _SECRETS else repr(fault['input'])}: {reason}.",
            f"Correct it in the flag, in STUDYBOT_{name.upper()} or in {SETTINGS_FILE}.",
        ) from error
