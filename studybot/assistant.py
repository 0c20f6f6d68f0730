"""Where every question, search and run of indexing starts, whichever front end it came from."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studybot.answering.decoder_choice import decoder_for
from studybot.answering.follow_ups import standalone
from studybot.answering.selection import MOST_PASSAGES
from studybot.errors import InputError
from studybot.loaded_models import LoadedModels
from studybot.runtime.machine_capacity import device_in_use
from studybot.settings import load_settings
from studybot.storage.index.store import Store
from studybot.text.questions import checked_question
from studybot.types import (
    Answer,
    AnswerEvent,
    DecoderStatus,
    IndexReport,
    PassagesFound,
    SearchResult,
    SourceStatus,
    Status,
    Turn,
)

if TYPE_CHECKING:
    from studybot.search.searcher import Searcher

MOST_RESULTS = 50


class Assistant:
    """Answers questions from one index. Models load on first use, and threads may share an instance.

    Keyword arguments are settings, such as `device` or `strictness`. Every method raises `StudybotError`
    for a fault that the user can put right. `shared_models` is for Studybot's own front ends.
    """

    def __init__(
        self, index: str | Path | None = None, *, shared_models: LoadedModels | None = None, **settings: Any
    ) -> None:
        self._settings = load_settings(index=index, **settings)
        if settings.get("server"):
            raise InputError("An Assistant runs its own models.", "To use a server, call its HTTP API.")
        if not self._settings.database_url:
            self._settings = self._settings.model_copy(update={"index": self._settings.index.absolute()})
        self._store = Store.of(self._settings)
        self._models = shared_models or LoadedModels(self._settings)

    def index(
        self,
        folder: str | Path | None = None,
        *,
        rebuild: bool = False,
        progress: Callable[[str, float], None] | None = None,
    ) -> IndexReport:
        """Makes the index match the folder. `progress` gets the file in hand and the share done."""
        from studybot.indexing.sync import sync

        course = None if folder is None else Path(folder)
        return sync(self._settings, course, self._models.embed, rebuild, progress or (lambda *_: None))

    def load(self) -> None:
        """Loads the models now, so that the first question needn't wait for them."""
        self._load_models()
        self._searcher.search("warm up", 1)

    def search(
        self, query: str, *, k: int = 5, sources: Sequence[str] = (), highlights: bool = False
    ) -> list[SearchResult]:
        """The best passages first. `sources` (globs) and `highlights` narrow the search."""
        query = checked_question(query)
        if not 1 <= k <= MOST_RESULTS:
            raise InputError(f"Can't return {k} results.", f"Ask for 1 to {MOST_RESULTS}.")
        self._store.require()
        return [hit.result() for hit in self._searcher.search(query, k, _globs(sources), highlights)]

    def ask(
        self,
        question: str,
        *,
        history: Sequence[Turn] = (),
        strictness: float | None = None,
        sources: Sequence[str] = (),
        highlights: bool = False,
    ) -> Answer:
        *_, answer = self.stream(
            question, history=history, strictness=strictness, sources=sources, highlights=highlights
        )
        assert isinstance(answer, Answer)
        return answer

    def stream(
        self,
        question: str,
        *,
        history: Sequence[Turn] = (),
        strictness: float | None = None,
        sources: Sequence[str] = (),
        highlights: bool = False,
    ) -> Iterator[AnswerEvent]:
        """`PassagesFound`, then each `AnswerPiece`, then the `Answer`. Bad input raises at the call."""
        question = standalone(checked_question(question), [Turn.model_validate(turn) for turn in history])
        strictness = self._settings.strictness if strictness is None else strictness
        if not 0 <= strictness <= 1:
            raise InputError(f"Strictness can't be {strictness}.", "Give a number from 0 to 1.")
        self._store.require()
        self._models.require_few_tokens(question)
        return self._events(question, strictness, _globs(sources), highlights, bool(history))

    def status(self) -> Status:
        choice = decoder_for(self._settings)
        with self._store.reading() as view:
            info, counts = view.info(), view.passage_counts()
            skipped, warnings = view.skipped(), view.warnings()
        return Status(
            index=str(self._settings.index),
            folder=info.folder,
            sources=[SourceStatus(source=source, passages=count) for source, count in sorted(counts.items())],
            skipped=skipped,
            warnings=warnings,
            ignored=info.ignored,
            passages=sum(counts.values()),
            device=device_in_use(self._settings.device),
            embedder=info.embedder,
            reranker=self._settings.reranker,
            decoder=DecoderStatus(
                base=choice.base, adapter=str(choice.adapter) if choice.adapter else None, note=choice.note
            ),
        )

    def _events(
        self, question: str, strictness: float, sources: list[str], highlights: bool, is_follow_up: bool
    ) -> Iterator[AnswerEvent]:
        from studybot.study.outlines import outline, outline_wished

        if wish := outline_wished(question):
            with self._store.reading() as view:
                events = outline(view, question, wish, view.narrowed(sources, highlights))
            if events:
                yield from events
                return
        self._load_models()
        hits = self._searcher.search(question, MOST_PASSAGES, sources, highlights)
        yield PassagesFound(question=question, passages=[hit.result() for hit in hits])
        yield from self._models.answerer(highlights).stream(question, hits, strictness, is_follow_up)

    def _load_models(self) -> None:
        with self._store.reading() as view:
            embedder = view.info().embedder
        self._models.load(embedder)

    @cached_property
    def _searcher(self) -> "Searcher":
        return self._models.searcher(self._store)


def _globs(sources: Sequence[str]) -> list[str]:
    return [sources] if isinstance(sources, str) else list(sources)
