"""A real server in this process, with a scripted decoder and a line that a test can stall or break."""

import asyncio
import io
import socket
import threading
import wave
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import httpx
import pytest
import uvicorn

from studybot import Assistant
from studybot.api.app import create_app
from studybot.api.failures import RefusalError, response_to
from studybot.api.service import Service
from studybot.loaded_models import LoadedModels
from studybot.settings import load_settings
from studybot.storage.databases.locations import index_database
from studybot.storage.records.database import Records
from studybot.storage.records.keys import create_key, revoke_key
from tests.programs import eventually
from tests.readers.pdf.drawing import pdf, text
from tests.scripted import ScriptedWriter

MARKUP = "<img src=x onerror=window.hacked=1>"
FEES = "fees [1] &amp; <b>.txt"
DRAUGHT = "The ferry has a draught of four metres when it is fully laden."
LOCKS = """# Canal locks

## Passing through

A boat first enters the lock chamber through the lower gates.
The keeper then opens the paddles to let water in.
Once the levels match, the upper gates swing open for the boat.

## Upkeep

The oak gates of a lock are replaced every 25 years because they rot.
A windlass is a crank that winds the paddles up.

| Lock | Rise |
|---|---|
| Foxton | 23 m |

```
rise = upper - lower
```
"""
WAVES = r"""# Waves

The speed of a shallow wave is $v = \sqrt{\frac{g h}{2}}$, and a ticket costs $5 or $10.
Its height is $\cancel{h} + 1$ in the old tables.
"""
TALK = """WEBVTT

00:05.000 --> 00:12.000
<v Okafor>Dredging keeps the channel deep enough for the ferries.

01:09.000 --> 01:14.000
<v Ana>The lighthouse was built in 1962.

01:20.000 --> 01:26.000
<v Okafor>Its lamp now runs on solar power.
"""
TALK_NAME = "Talk #1 [aB3dE5gH7jk]"
LOG = "\n\n".join(
    f"## Voyage {n}\n\nOn voyage {n} the barge carried {cargo}."
    for n, cargo in enumerate(("coal", "salt", "wool", "tin", "hay", "oats", "clay", "lime", "tea", "ice"), 1)
)


def silence(seconds):
    with wave.open(sound := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(2 * 8000 * seconds))
    return sound.getvalue()


HARBOURS = {
    "locks.md": LOCKS,
    "waves.md": WAVES,
    "barge.md": LOG,
    FEES: f"The pilot fee is 90 crowns {MARKUP} for each crossing.",
    f"{TALK_NAME}.vtt": TALK,
    f"{TALK_NAME}.wav": silence(150),
    "ferries.pdf": pdf(
        text("Ferries cross the sound every hour in summer.", 72, 700),
        text("Cars are driven aboard over the stern ramp.", 72, 700) + text(DRAUGHT, 72, 200),
    ),
    ".studybotignore": "exam.*",
    "exam.pdf": pdf(text("The exam's first answer is forty.", 72, 700)),
    "exam.wav": silence(1),
}
COURSES = {"Harbours": HARBOURS, "bees": {"bees.txt": "Bees dance to show the way to flowers."}}


class Line:
    """Stands between the server and its callers."""

    def __init__(self, app):
        self._app, self.requests = app, []
        self.clear()

    def clear(self):
        self.stalled = ()  # paths that get no reply
        self.broken = ()  # paths that get a proxy's 502
        self.is_full = False  # whether the next question meets a full queue
        self.held_after = None  # the name of the event after which a stream waits

    async def __call__(self, scope, receive, send):
        path = scope.get("path", "")

        async def holding(message):
            await send(message)
            while message.get("body", b"").startswith(f"event: {self.held_after}\n".encode()):
                await asyncio.sleep(0.02)

        if scope.get("method") in ("GET", "POST"):
            self.requests.append(path)
            while path.startswith(self.stalled):
                await asyncio.sleep(0.02)
        if path == "/v1/ask" and self.is_full:
            self.is_full = False
            await response_to(RefusalError(503, "Full.", "Wait.", {"Retry-After": "10"}))(
                scope, receive, send
            )
        elif path.startswith(self.broken):
            await send({"type": "http.response.start", "status": 502, "headers": []})
            await send({"type": "http.response.body", "body": b"Bad Gateway"})
        else:
            await self._app(scope, receive, holding)


class Classroom:
    def __init__(self, root, service, line, writer, url, http):
        self.root, self.service, self.line, self.writer = root, service, line, writer
        self.url, self.http, self._settings = url, http, service.settings
        self._records = Records(service.settings)

    def new_key(self, *origins, course="studybot", admin=False, rate=0):
        index = self.service.courses[course].index_name
        return create_key(self._records, index, "", admin, list(origins), rate)[1]

    def revoke(self, key):
        revoke_key(self._records, key)

    def share_files(self):
        self.service.settings = self._settings.model_copy(update={"share_files": True})

    @contextmanager
    def line_held(self):
        """Every question waits in the queue until the block ends."""
        self.service.queue.pause()
        try:
            yield
        finally:
            self.service.queue.resume()

    def logged(self, course="studybot"):
        self.service.answers.logging.submit(int).result()  # which is behind all that is still to be written
        return self.service.log.entries(self.service.courses[course].index_name)

    def reset(self):
        self.service.settings = self._settings
        self.line.clear()
        self.line.requests.clear()
        self.writer.replies, self.writer.refused = {}, []


@pytest.fixture(scope="session")
def classrooms(tmp_path_factory, tokenizer):
    """Starts servers, each with records of its own, on the same two courses and models."""
    root, writer = tmp_path_factory.mktemp("classroom").resolve(), ScriptedWriter(tokenizer)
    models = LoadedModels(load_settings())
    models._parts["writer"] = writer
    for course, files in COURSES.items():
        (root / course).mkdir()
        for name, content in files.items():
            (root / course / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        Assistant(root / f"{course}.index", shared_models=models).index(root / course)

    @contextmanager
    def start():
        indexes = {"index": root / "Harbours.index", "courses": {"bees": root / "bees.index"}}
        settings = load_settings(**indexes, data=tmp_path_factory.mktemp("records"), cache_size=0)
        for course in COURSES:  # or a server whose records lack an earlier one's keys would not start
            index_database(load_settings(index=root / f"{course}.index")).key_mark().delete()
        with ExitStack() as closing:
            with patch("studybot.api.courses.LoadedModels", return_value=models):
                service = Service(settings, closing)
            service.load()
            listener = closing.enter_context(socket.create_server(("127.0.0.1", 0)))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            url, line = f"http://127.0.0.1:{listener.getsockname()[1]}", Line(create_app(service, "test"))
            config = uvicorn.Config(line, log_level="warning", ws="none", timeout_graceful_shutdown=1)
            server = uvicorn.Server(config)
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            closing.callback(thread.join)
            closing.callback(setattr, server, "should_exit", True)
            eventually(lambda: server.started)
            http = closing.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))
            yield Classroom(root, service, line, writer, url, http)

    return start
