"""The models and the parts made from them, each loaded when first needed. Importing this imports torch."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from studybot.answering.answerer import Answerer, Trace
from studybot.answering.decoder_choice import choose_decoder
from studybot.answering.prompt import MOST_PASSAGES
from studybot.answering.writer import Writer
from studybot.devices import choose_device
from studybot.model.sampling import Sampling
from studybot.search.encoders import Embedder, Reranker
from studybot.search.searcher import Searcher
from studybot.search.store import Store
from studybot.settings import Settings
from studybot.types import AnswerEvent, PassagesFound


class Engine:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._device = choose_device(settings.device)
        self._embedders: dict[str, Embedder] = {}

    def embedder(self, name: str) -> Embedder:
        if name not in self._embedders:
            self._embedders = {name: Embedder(name, self._device)}
        return self._embedders[name]

    def embed(self, name: str, texts: list[str]) -> list[bytes]:
        return [vector.tobytes() for vector in self.embedder(name).passages(texts)]

    @cached_property
    def reranker(self) -> Reranker:
        return Reranker(self._settings.reranker, self._device)

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher(self._store, self.embedder, self.reranker)

    @cached_property
    def answerer(self) -> Answerer:
        settings = self._settings
        # Asking for top-k or top-p is asking for sampling.
        usual_temperature = 1.0 if settings.top_k or settings.top_p else 0.0
        temperature = usual_temperature if settings.temperature is None else settings.temperature
        sampling = Sampling(temperature, settings.top_k, settings.top_p, settings.seed)
        writer = Writer(choose_decoder(settings.model, settings.adapter), self._device, sampling)
        return Answerer(writer, self.reranker.scores)

    def answer(
        self,
        question: str,
        strictness: float,
        trace: Trace,
        sources: Sequence[str] = (),
        highlights: bool = False,
    ) -> Iterator[AnswerEvent]:
        answerer = self.answerer
        hits = self.searcher.search(question, MOST_PASSAGES, sources, highlights)
        yield PassagesFound(passages=[hit.result() for hit in hits])
        yield from answerer.stream(question, hits, strictness, trace)
