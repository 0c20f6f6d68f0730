"""What `ask`, `search` and the terminal app talk to: a server if there is one, else the models."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studybot.client.discovery import announced
from studybot.client.read_ahead import ReadAhead
from studybot.client.remote import Remote
from studybot.errors import InputError, ServerError
from studybot.settings import load_settings
from studybot.text.questions import checked_question
from studybot.types import AnswerEvent, Detail, IndexReport, Library, Mark, QuizQuestion, SearchResult, Turn

if TYPE_CHECKING:
    from studybot.assistant import Assistant
    from studybot.loaded_models import LoadedModels
    from studybot.revision.topics import CourseMap

_NAMED_SERVER_SECONDS = 20


class Client:
    """Looks for a local server at each call, so one may start or stop between two questions."""

    def __init__(self, **given: Any) -> None:
        self._given, self.settings = given, load_settings(**given)
        self._ahead, self._narrowing = ReadAhead(self._read_ahead), (list[str](), False)
        unheeded = [
            name
            for name, value in given.items()
            if value is not None and name not in ("server", "strictness", "course")
        ]
        if given.get("course") and not self.settings.server:
            raise InputError("--course picks one of a server's courses.", "Add --server, or use --index.")
        if self.settings.server and unheeded:
            raise InputError(
                f"The server at {self.settings.server} has its own {unheeded[0]} setting.",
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
        return f"sources: {len(status.sources)}{skipped} · {Path(status.folder).name}"

    def note(self) -> str | None:
        """What the user should be told about the decoder that this process would load."""
        if isinstance(self._backend(), Remote):
            return None
        from studybot.answering.decoder_choice import decoder_for

        return decoder_for(self.settings).note

    def assistant_to_watch(self) -> "Assistant":
        if self.settings.server:
            raise InputError("A server's folder can't be watched from here.", "Run `studybot serve --watch`.")
        return self._assistant

    def library(self) -> Library:
        if isinstance(backend := self._backend(), Remote):
            return backend.library()
        return Library.model_validate(backend.status(), from_attributes=True)

    def served_map(self) -> "CourseMap":
        """A named server's. Any other course's is made from its index."""
        backend = self._backend()
        assert isinstance(backend, Remote)
        return backend.course_map()

    def reindex(self, progress: Callable[[str, float], None]) -> IndexReport:
        """A server that was only found nearby is left alone: it would want an admin key."""
        if self.settings.server and isinstance(backend := self._backend(), Remote):
            return backend.reindex()
        return self._assistant.index(progress=progress)

    def search(self, query: str, k: int, sources: Sequence[str], highlights: bool) -> list[SearchResult]:
        return self._backend().search(checked_question(query), k=k, sources=sources, highlights=highlights)

    def typed(self, unfinished: str, sources: Sequence[str] = (), highlights: bool = False) -> None:
        """Call it as the question changes, once `load` has returned."""
        self._narrowing = list(sources), highlights
        self._ahead.typed(unfinished)

    def _read_ahead(self, unfinished: str) -> None:
        """Only in this process: what hasn't been sent never leaves it, and takes no time from others."""
        if not self.settings.engine_url and not isinstance(backend := self._backend(), Remote):
            backend.read_ahead(unfinished, sources=self._narrowing[0], highlights=self._narrowing[1])

    def stream(
        self,
        question: str,
        sources: Sequence[str] = (),
        highlights: bool = False,
        history: Sequence[Turn] = (),
        detail: Detail = "auto",
    ) -> Iterator[AnswerEvent]:
        settings = self.settings
        self._ahead.wait()
        leaves_it_to_the_server = settings.server and "strictness" not in settings.model_fields_set
        return self._backend().stream(
            checked_question(question),
            history=history,
            strictness=None if leaves_it_to_the_server else settings.strictness,
            sources=sources,
            highlights=highlights,
            detail=detail,
        )

    def quiz(
        self, count: int, topic: str, sources: Sequence[str], highlights: bool, exclude: Sequence[str]
    ) -> Iterator[QuizQuestion]:
        return self._backend().quiz(
            count, topic=topic, sources=sources, highlights=highlights, exclude=exclude
        )

    def mark(self, question: str, reply: str) -> Mark:
        return self._backend().mark(question, reply)

    def _backend(self) -> "Remote | Assistant":
        if self.settings.server:
            key = self.settings.key
            return Remote(self.settings.server, key.get_secret_value() if key else None, self.settings.course)
        if announcement := announced(self.settings):
            remote = Remote(announcement.url)
            with suppress(ServerError):  # it may want a key, or have been killed
                if remote.instance() == announcement.instance:
                    return remote
        return self._assistant

    @cached_property
    def models(self) -> "LoadedModels":
        """This process's own, which the lab uses too."""
        from studybot.loaded_models import LoadedModels

        return LoadedModels(self.settings)

    @cached_property
    def _assistant(self) -> "Assistant":
        from studybot.assistant import Assistant

        return Assistant(shared_models=self.models, **self._given)
