"""What the doctor found, and the removal of what a user would not want to publish."""

import os
import re
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from studybot.settings import Settings
from studybot.types import Value

Verdict = Literal["ok", "warning", "failed", "skipped"]
_SHORTEST_SECRET = 4  # hiding every "a" would give it away, and ruin the report


class Finding(Value):
    status: Verdict
    detail: str
    remedy: str | None = None


class Check(Value):
    name: str
    status: Verdict
    detail: str
    remedy: str | None


class Report(Value):
    ok: bool  # no check failed
    versions: dict[str, str]
    checks: list[Check]


def shareable(text: str, settings: Settings) -> str:
    for secret in sorted(_secrets(settings), key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    text = re.sub(r" with text '.*", ".", text, flags=re.DOTALL)  # SQLite quotes a cell that it can't decode
    text = re.sub(r"\b\w+://\S+", "[an address]", text)
    home = Path.home()
    return re.sub(rf"{re.escape(str(home))}(?![\w-])", "~", text) if home.name else text


def _secrets(settings: Settings) -> set[str]:
    stated = [settings.key, settings.decoder_key, settings.writer_key, settings.database_url]
    secrets = {secret.get_secret_value() for secret in stated if secret}
    if settings.database_url:
        # By hand, since a mistyped address may not parse.
        password = settings.database_url.get_secret_value().rpartition("@")[0].split(":", 2)[-1]
        secrets |= {password, unquote(password)}
    secrets.add(os.environ.get("HF_TOKEN", ""))
    return {secret for secret in secrets if len(secret) >= _SHORTEST_SECRET}
