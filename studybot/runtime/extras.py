"""Libraries that only some commands need, and that pip installs on request."""

from importlib.util import find_spec
from typing import Literal

from studybot.errors import InputError

_MODULES = {"training": "sklearn", "export": "gguf", "bench": "gguf"}


def require_extra(extra: Literal["training", "export", "bench"]) -> None:
    if find_spec(_MODULES[extra]) is None:
        raise InputError(
            f"This command needs Studybot's optional extra `{extra}`.",
            f'Install it with `pip install ".[{extra}]"` in the clone.',
        )
