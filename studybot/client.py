"""What `ask`, `search` and the terminal app talk to: a server if there is one, else the models."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from studybot.discovery import announced
from studybot.errors import InputError, ServerError
from studybot.questions import checked_question
from studybot.remote import Remote
from studybot.settings import load_settings
from studybot.types import AnswerEvent, SearchResult

if TYPE_CHECKING:
    from studybot.assistant import Assistant

_NAMED_SERVER_SECONDS = 20


class Client:
    """Looks for a local server at each call, so one may start or stop between two questions."""

    def __init__(self, **given: Any) -> None:
        self._given, self._settings = given, load_settings(**given)
        unheeded = [
            name
            for name, value in given.items()
            if value is not None and name not in ("server", "strictness")
        ]
        if self._settings.server and unheeded:
            raise InputError(
                f"The server at {self._settings.server} has its own {unheeded[0]} setting.",
                f"Leave out --{unheeded[0].replace('_', '-')}, or don't name a server.",
            )

    def load(self) -> str:
        """Gets ready for a question, and says what will answer it."""
        backend = self._backend()
        if isinstance(backend, Remote):
            backend.instance(_NAMED_SERVER_SECONDS)
            return f"server: {backend.url}"
        backend.load()
        status = backend.status()
        skipped = f", {len(status.skipped)} skipped" if status.skipped else ""
        return f"sources: {len(status.sources)}{skipped} · {status.folder}"

    def assistant_to_watch(self) -> "Assistant":
        if self._settings.server:
            raise InputError("A server's folder can't be watched from here.", "Run `studybot serve --watch`.")
        return self._assistant

    def search(self, query: str, k: int, sources: Sequence[str], highlights: bool) -> list[SearchResult]:
        return self._backend().search(checked_question(query), k=k, sources=sources, highlights=highlights)

    def stream(
        self, question: str, sources: Sequence[str] = (), highlights: bool = False
    ) -> Iterator[AnswerEvent]:
        settings = self._settings
        leaves_it_to_the_server = settings.server and "strictness" not in settings.model_fields_set
        return self._backend().stream(
            checked_question(question),
            strictness=None if leaves_it_to_the_server else settings.strictness,
            sources=sources,
            highlights=highlights,
        )

    def _backend(self) -> "Remote | Assistant":
        if self._settings.server:
            return Remote(self._settings.server)
        if announcement := announced(self._settings):
            remote = Remote(announcement.url)
            with suppress(ServerError):  # a killed server leaves its announcement behind
                if remote.instance() == announcement.instance:
                    return remote
        return self._assistant

    @cached_property
    def _assistant(self) -> "Assistant":
        from studybot.assistant import Assistant

        return Assistant(**self._given)
