"""The models and the parts made from them, each loaded when first needed. Importing this imports torch."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from studybot.answering.answerer import Answerer, Trace
from studybot.answering.decoder_choice import choose_decoder
from studybot.answering.focus import MOST_PASSAGES
from studybot.answering.writer import Writer
from studybot.devices import choose_device, explaining_memory_faults, keep_freed_memory
from studybot.model.sampling import Sampling
from studybot.search.encoders import Embedder, Reranker
from studybot.search.picker import Picker
from studybot.search.searcher import Searcher
from studybot.search.store import Store
from studybot.settings import Settings
from studybot.types import AnswerEvent, Hit, PassagesFound


class Engine:
    """For one thread at a time."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self.device = choose_device(settings.device)
        self._embedders: dict[str, Embedder] = {}
        self._searcher: Searcher | None = None
        self._picker: Picker | None = None
        self._writer: Writer | None = None
        keep_freed_memory()

    def embedder(self, name: str) -> Embedder:
        if name not in self._embedders:
            self._embedders = {name: Embedder(name, self.device, self._settings.full_precision)}
        return self._embedders[name]

    @property
    def searcher(self) -> Searcher:
        if self._searcher is None:
            reranker = Reranker(self._settings.reranker, self.device, self._settings.full_precision)
            self._searcher = Searcher(self._store, self.embedder, reranker)
        return self._searcher

    @property
    def picker(self) -> Picker:
        if self._picker is None:
            self._picker = Picker.load(self.device, self._settings.full_precision)
        return self._picker

    @property
    def writer(self) -> Writer:
        if self._writer is None:
            settings = self._settings
            # Asking for top-k or top-p is asking for sampling.
            usual_temperature = 1.0 if settings.top_k or settings.top_p else 0.0
            temperature = usual_temperature if settings.temperature is None else settings.temperature
            sampling = Sampling(temperature, settings.top_k, settings.top_p, settings.seed)
            choice = choose_decoder(settings.model, settings.adapter)
            self._writer = Writer(choice, self.device, sampling, settings.full_precision)
        return self._writer

    @explaining_memory_faults()
    def load(self) -> None:
        if self._writer and self._searcher and self._picker:
            return
        with self._store.reading() as view:
            embedder = view.info().embedder
        if self.device.type != "mps":  # which doesn't take work from two threads at once
            with ThreadPoolExecutor(1) as beside:
                encoders = beside.submit(lambda: (self.embedder(embedder), self.searcher, self.picker))
                _ = self.writer, encoders.result()
        _ = self.writer, self.embedder(embedder), self.searcher, self.picker

    @explaining_memory_faults()
    def embed(self, name: str, texts: list[str]) -> list[bytes]:
        return [vector.tobytes() for vector in self.embedder(name).passages(texts)]

    @explaining_memory_faults()
    def search(
        self, query: str, count: int, sources: Sequence[str] = (), highlights: bool = False
    ) -> list[Hit]:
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
        yield PassagesFound(passages=[hit.result() for hit in hits])
        with explaining_memory_faults():
            answerer = Answerer(self.writer, self.picker.scores)
            yield from answerer.stream(question, hits, strictness, trace, highlights)
