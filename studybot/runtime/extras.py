"""Libraries that only some commands need, and that pip installs on request."""

from importlib.util import find_spec
from typing import Literal

from studybot.errors import InputError

Extra = Literal["training", "export", "bench", "ocr", "mcp"]
_MODULES = {
    "training": ["sklearn"],
    "export": ["gguf"],
    "bench": ["gguf"],
    "ocr": ["pytesseract", "pi_heif"],
    "mcp": ["mcp"],
}


def has_extra(extra: Extra) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def require_extra(extra: Extra) -> None:
    if not has_extra(extra):
        raise InputError(
            f"This command needs Studybot's optional extra `{extra}`.",
            f'Install it with `pip install ".[{extra}]"` in the clone.',
        )
