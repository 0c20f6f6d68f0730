"""Where every question, search and run of indexing starts, whichever front end it came from."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from studybot.answering.decoder_choice import decoder_for, device_for
from studybot.errors import InputError
from studybot.loaded_models import LoadedModels
from studybot.runtime.machine_capacity import device_in_use
from studybot.settings import load_settings
from studybot.storage.custody import Consent
from studybot.storage.databases.locations import data_folder
from studybot.storage.index.store import Store
from studybot.text.questions import checked_question, checked_reply
from studybot.text.results import by_score, result_of
from studybot.text.small_talk import small_talk_reply
from studybot.types import (
    Answer,
    AnswerEvent,
    AnswerPiece,
    DecoderStatus,
    Detail,
    IndexReport,
    Mark,
    PassagesFound,
    QuizQuestion,
    SearchResult,
    SourceStatus,
    Status,
    Turn,
)

if TYPE_CHECKING:
    from studybot.search.searcher import Searcher
    from studybot.tutoring.tutor import Tutor
    from studybot.tutoring.work_cache import WorkCache

MOST_RESULTS, MOST_QUIZ_QUESTIONS = 50, 30

Result = TypeVar("Result", Answer, SearchResult, QuizQuestion)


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
        replace: bool = False,
        moved_from: str | Path | None = None,
    ) -> IndexReport:
        """Makes the index match the folder. `progress` gets the file in hand and the share done.

        An index that holds another folder needs `replace`, which revokes that course's keys, or else
        `moved_from`, which says that this is the same course.
        """
        from studybot.indexing.sync import sync

        course = None if folder is None else Path(folder)
        consent = Consent(replace, str(Path(moved_from).expanduser().resolve()) if moved_from else None)
        return sync(
            self._settings, course, self._models.embed, rebuild, progress or (lambda *_: None), consent
        )

    def load(self) -> None:
        """Loads the models now, so that the first question needn't wait for them."""
        self._models.load(self._embedder_name())
        _ = self._kept  # now, while the models' files are the ones that were loaded
        self._searcher.search(self._searcher.spelt("warm up"), 1)
        self._models.read_briefings()

    def search(
        self, query: str, *, k: int = 5, sources: Sequence[str] = (), highlights: bool = False
    ) -> list[SearchResult]:
        """The best passages first. `sources` (globs) and `highlights` narrow the search."""
        query = checked_question(query)
        if not 1 <= k <= MOST_RESULTS:
            raise InputError(f"Can't return {k} results.", f"Ask for 1 to {MOST_RESULTS}.")
        self._store.require()
        spelt = self._searcher.spelt(query)
        hits = self._searcher.search(spelt, k, _globs(sources), highlights)
        return [_showing(result_of(hit.passage, hit.score), query, spelt) for hit in by_score(hits)]

    def ask(
        self,
        question: str,
        *,
        history: Sequence[Turn] = (),
        strictness: float | None = None,
        sources: Sequence[str] = (),
        highlights: bool = False,
        detail: Detail = "brief",
    ) -> Answer:
        """`detail` is `brief` for at most 80 words, `full` for 250, or `auto` to go by the wording."""
        *_, answer = self.stream(
            question,
            history=history,
            strictness=strictness,
            sources=sources,
            highlights=highlights,
            detail=detail,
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
        detail: Detail = "brief",
    ) -> Iterator[AnswerEvent]:
        """`PassagesFound`, then each `AnswerPiece`, then the `Answer`. Bad input raises at the call."""
        question, turns = checked_question(question), [Turn.model_validate(turn) for turn in history]
        strictness = self._settings.strictness if strictness is None else strictness
        if not 0 <= strictness <= 1:
            raise InputError(f"Strictness can't be {strictness}.", "Give a number from 0 to 1.")
        if detail not in get_args(Detail):
            raise InputError(f"Detail can't be {detail}.", "Give brief, full or auto.")
        self._require_fit(question)
        globs = _globs(sources)

        def events() -> Iterator[AnswerEvent]:
            if reply := small_talk_reply(question):
                yield from (PassagesFound(question=question, passages=[]), AnswerPiece(text=reply))
                yield Answer(status="declined", answer=reply)
            else:
                yield from self._tutor(globs, highlights, strictness).reply(question, turns, detail)

        return _showing_how_it_was_taken(question, events())

    def read_ahead(self, unfinished: str, *, sources: Sequence[str] = (), highlights: bool = False) -> None:
        """Reads the passages for a question that is still being typed, so that its answer comes sooner."""
        unfinished = checked_question(unfinished)
        self._require_fit()
        self._tutor(_globs(sources), highlights, self._settings.strictness).read_ahead(unfinished)

    def quiz(
        self,
        count: int = 10,
        *,
        topic: str | None = None,
        sources: Sequence[str] = (),
        highlights: bool = False,
        exclude: Sequence[str] = (),
    ) -> Iterator[QuizQuestion]:
        """Up to `count` questions, each made when it is asked for. `exclude` holds those asked before."""
        if not 1 <= count <= MOST_QUIZ_QUESTIONS:
            raise InputError(f"Can't set {count} questions.", f"Ask for 1 to {MOST_QUIZ_QUESTIONS}.")
        subject = checked_question(topic) if topic and topic.strip() else ""
        self._require_fit(subject)

        def questions() -> Iterator[QuizQuestion]:
            examiner = self._tutor(_globs(sources), highlights, self._settings.strictness).examiner
            spelt = self._searcher.spelt(subject)
            yield from (_showing(item, subject, spelt) for item in examiner.questions(count, spelt, exclude))

        return questions()

    def mark(self, question: str, reply: str) -> Mark:
        """Judges a student's reply to any question that the course answers."""
        question, reply = checked_question(question), checked_reply(reply)
        self._require_fit(question, reply)
        return self._tutor([], False, self._settings.strictness).examiner.mark(question, reply)

    def status(self) -> Status:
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
            device=device_in_use(device_for(self._settings)),
            embedder=info.embedder,
            reranker=self._settings.reranker,
            decoder=self._decoder_status(),
        )

    def _decoder_status(self) -> DecoderStatus:
        settings = self._settings
        if settings.writer_url:
            return DecoderStatus(
                base=settings.writer_model or "the server's own", adapter=None, url=settings.writer_url
            )
        choice = decoder_for(settings)
        adapter = str(choice.adapter) if choice.adapter else None
        return DecoderStatus(base=choice.base, adapter=adapter, note=choice.note, url=settings.decoder_url)

    def _require_fit(self, *texts: str) -> None:
        self._store.require()
        for text in texts:
            self._models.require_few_tokens(text)

    def _tutor(self, sources: list[str], highlights: bool, strictness: float) -> "Tutor":
        from studybot.tutoring.material import Material
        from studybot.tutoring.tutor import Tutor

        self._models.download(self._embedder_name())
        material = Material(self._store, self._searcher, sources, highlights)
        return Tutor(material, self._models, self._kept, strictness)

    def _embedder_name(self) -> str:
        with self._store.reading() as view:
            return view.info().embedder

    @cached_property
    def _kept(self) -> "WorkCache":
        from studybot.tutoring.work_cache import WorkCache, maker_of

        return WorkCache(
            data_folder(self._settings) / "kept", maker_of(self._settings, self._embedder_name())
        )

    @cached_property
    def _searcher(self) -> "Searcher":
        return self._models.searcher(self._store)


def _showing_how_it_was_taken(typed: str, events: Iterator[AnswerEvent]) -> Iterator[AnswerEvent]:
    taken = typed
    for event in events:
        if isinstance(event, PassagesFound):
            taken = event.question
        yield _showing(event, typed, taken) if isinstance(event, Answer) else event


def _showing(result: Result, typed: str, taken: str) -> Result:
    return result if taken == typed else result.model_copy(update={"taken_as": taken})


def _globs(sources: Sequence[str]) -> list[str]:
    return [sources] if isinstance(sources, str) else list(sources)
