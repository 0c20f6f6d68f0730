import json
import os
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from studybot import Assistant
from studybot.evaluation.speed.processes import serving
from tests.programs import STUDYBOT


@pytest.fixture(scope="session")
def school(tmp_path_factory, tiny_base):
    """Starts a server with two small courses. The decoder is tiny, so its answers are quotes."""

    @contextmanager
    def start(*flags, notes=None, **variables):
        root = tmp_path_factory.mktemp("school")
        texts = {
            "sea": "The sluice opens at dawn to flush the channel.",
            "bees": "Bees dance to show the way.",
        }
        for name, text in texts.items():
            (root / name).mkdir()
            (root / name / "notes.txt").write_text(text)
        for name, text in (notes or {}).items():
            (root / "sea" / name).write_text(text)
        for name in texts:
            Assistant(root / f"{name}.index").index(root / name)
        stated = {"data": root / "data", "index": root / "sea.index", "model": tiny_base} | variables
        environment = os.environ | {f"STUDYBOT_{name.upper()}": str(value) for name, value in stated.items()}

        def keys(*arguments):
            done = subprocess.run(
                [*STUDYBOT, "keys", *arguments], env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            return done.stdout

        def new_key(*arguments):
            return json.loads(keys("create", "--json", *arguments))["key"]

        command = [*STUDYBOT, "serve", "--course", f"Bees={root / 'bees.index'}", *flags]
        with (
            serving(command, "/readyz", environment) as served,
            httpx.Client(base_url=served.url, timeout=120, trust_env=False) as http,
        ):
            yield SimpleNamespace(
                root=root, url=served.url, pid=served.pid, http=http, keys=keys, new_key=new_key
            )

    return start
