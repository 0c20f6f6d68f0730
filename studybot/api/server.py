"""Runs the service: it listens at once, and loads the models meanwhile."""

import errno
import signal
import socket
import sys
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

import uvicorn

from studybot.answering.decoder_choice import decoder_for
from studybot.api.access import is_loopback
from studybot.api.app import create_app
from studybot.api.first_run import console_notice, start_empty_course
from studybot.api.service import Service
from studybot.client.discovery import announcing
from studybot.errors import InputError, StudybotError
from studybot.indexing.watching import ChangeListener, watching
from studybot.settings import Settings

_BACKLOG = 2048
_GRACE_SECONDS = 90  # for the queue to empty after SIGTERM


def run_server(settings: Settings, listener_for_changes: Callable[[], ChangeListener] | None = None) -> None:
    """Watches each course's folder if `listener_for_changes` is given."""
    host, port, instance = settings.host, settings.port, uuid.uuid4().hex
    note = decoder_for(settings).note
    new_folder = start_empty_course(settings)
    with ExitStack() as closing:
        service = Service(settings, closing)
        lacks_keys = not (service.access.keys() or settings.allow_keyless)
        if lacks_keys and settings.trusts_own_machine and not (is_loopback(host) or host == "localhost"):
            raise InputError(
                f"With no keys, anyone who can reach {host} could read the course.",
                "Make a key with `studybot keys create`, or add --allow-keyless if that is what you want.",
            )
        listener = closing.enter_context(_listen(host, port))
        if settings.trusts_own_machine:  # or a command on this machine would be one more visitor
            closing.enter_context(announcing(settings, listener.getsockname()[0], port, instance))
        for course in service.courses.values():
            if listener_for_changes:
                watcher = closing.enter_context(watching(course.assistant, listener_for_changes()))
                service.watchers.append(watcher)
        config = uvicorn.Config(
            create_app(service, instance),
            log_level="warning",
            ws="none",
            backlog=_BACKLOG,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        loader = closing.enter_context(ThreadPoolExecutor(1, "loading"))
        server, loading = uvicorn.Server(config), loader.submit(service.load)

        def on_loaded(_: Future[None]) -> None:
            if loading.exception():
                server.should_exit = True
            else:
                print("Ready.", file=sys.stderr)
                service.prepare_when_idle()

        print(f"Listening on {_address(host, port)}, and loading the models.", file=sys.stderr)
        begun = new_folder and f"There was no index, so this is a new course. Its files go in {new_folder}."
        is_closed = lacks_keys and not settings.trusts_own_machine
        closed = "No key has been made, so only a teacher who signs in is answered." if is_closed else None
        for line in filter(None, (note, begun, closed, _about_the_console(service))):
            print(line, file=sys.stderr)
        loading.add_done_callback(on_loaded)
        # uvicorn raises the signal again once it has stopped, which by default would skip the cleaning up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        server.run([listener])
        loading.result()


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _about_the_console(service: Service) -> str:
    settings = service.settings
    address = _address("localhost" if settings.host in ("0.0.0.0", "::") else settings.host, settings.port)
    try:
        courses = [*service.courses.values()]
        return console_notice(address, settings, courses, service.records, service.access.keys())
    except StudybotError as error:  # questions can be answered without the records
        return f"There is no link to the teacher's console. {error}"


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
        # Connections inherit this. asyncio sets it only on its own sockets, and a reply would wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use.", "Stop the program that has it, or choose another with --port."
            ) from error
        raise InputError(
            f"Can't listen on {host}, port {port}: {error}.", "Check --host and --port."
        ) from error
