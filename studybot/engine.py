"""One index with the models at work on it. Threads may share it. Importing this imports torch."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from studybot.answering.answerer import Answerer, Trace
from studybot.answering.selection import MOST_PASSAGES
from studybot.devices import explaining_memory_faults
from studybot.models import Models
from studybot.search.searcher import Searcher
from studybot.search.store import Store
from studybot.settings import Settings
from studybot.types import AnswerEvent, Hit, Passage, PassagesFound


class Engine:
    def __init__(self, settings: Settings, store: Store, models: Models | None = None) -> None:
        self._store, self.models = store, models or Models(settings)

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher(self._store, self.models.embedder, self.models.reranker)

    @explaining_memory_faults()
    def load(self) -> None:
        with self._store.reading() as view:
            embedder = view.info().embedder
        self.models.load(embedder)

    @explaining_memory_faults()
    def embed(self, name: str, texts: list[str]) -> list[bytes]:
        with self.models.turn:
            return [vector.tobytes() for vector in self.models.embedder(name).passages(texts)]

    @explaining_memory_faults()
    def search(
        self, query: str, count: int, sources: Sequence[str] = (), highlights: bool = False
    ) -> list[Hit]:
        with self.models.turn:
            return self.searcher.search(query, count, sources, highlights)

    def answer(
        self,
        question: str,
        strictness: float,
        trace: Trace,
        sources: Sequence[str] = (),
        highlights: bool = False,
    ) -> Iterator[AnswerEvent]:
        self.load()
        hits = self.search(question, MOST_PASSAGES, sources, highlights)
        yield PassagesFound(question=question, passages=[hit.result() for hit in hits])
        with explaining_memory_faults():
            yield from self.answerer(highlights).stream(question, hits, strictness, trace)

    def answerer(self, highlights: bool = False) -> Answerer:
        return Answerer(self.models.writer, self.sentence_scores, self._closeness, highlights)

    def sentence_scores(self, question: str, passages: list[Passage]) -> list[list[float]]:
        with self.models.turn:
            return self.models.picker.scores(question, passages)

    def _closeness(self, claim: str, texts: list[str]) -> list[float]:
        with self.models.turn:
            return self.models.reranker.scores(claim, texts)
