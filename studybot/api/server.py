"""Runs the service: it listens at once, and loads the models meanwhile."""

import errno
import signal
import socket
import sys
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext

import uvicorn

from studybot.api.app import create_app
from studybot.assistant import Assistant
from studybot.discovery import announcing
from studybot.errors import InputError
from studybot.indexing.watching import News, watching
from studybot.settings import Settings


def run_server(settings: Settings, tell_of_changes: News | None = None) -> None:
    """Watches the course folder if `tell_of_changes` is given."""
    assistant = Assistant(**settings.model_dump(exclude={"server"}))
    host, port, instance = settings.host, settings.port, uuid.uuid4().hex
    assistant.status()  # a missing index or a wrong adapter is reported before anything starts
    with (
        _listen(host, port) as listener,
        announcing(settings, listener.getsockname()[0], port, instance),
        ThreadPoolExecutor(1, "models") as worker,
        watching(assistant, tell_of_changes) if tell_of_changes else nullcontext(),
    ):
        loading = worker.submit(assistant.load)
        app = create_app(assistant, worker, lambda: loading.done() and not loading.exception(), instance)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))

        def on_loaded(_: Future[None]) -> None:
            if loading.exception():
                server.should_exit = True
            else:
                print("Ready.", file=sys.stderr)

        shown_host = f"[{host}]" if ":" in host else host
        print(f"Listening on http://{shown_host}:{port}, and loading the models.", file=sys.stderr)
        loading.add_done_callback(on_loaded)
        # uvicorn raises the signal again once it has stopped, which by default would skip the cleaning up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        server.run([listener])
        loading.result()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use.", "Stop the program that has it, or choose another with --port."
            ) from error
        raise InputError(
            f"Can't listen on {host}, port {port}: {error}.", "Check --host and --port."
        ) from error
