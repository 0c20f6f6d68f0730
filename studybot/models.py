"""The models, each loaded when first needed. Several courses may share them. Importing this imports torch."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from studybot.answering.decoder_choice import decoder_for
from studybot.answering.writer import OwnWriter, Writer
from studybot.devices import choose_device, keep_freed_memory
from studybot.model.sampling import Sampling
from studybot.search.encoders import Embedder, Reranker
from studybot.search.picker import Picker
from studybot.settings import Settings


class Models:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.device = choose_device(settings.device)
        self.turn = threading.RLock()  # held to load or run any of them: torch uses every core already
        self._embedders: dict[str, Embedder] = {}
        self._is_loaded = False
        keep_freed_memory()

    def embedder(self, name: str) -> Embedder:
        if name not in self._embedders:
            self._embedders[name] = Embedder(name, self.device, self._settings.full_precision)
        return self._embedders[name]

    @cached_property
    def reranker(self) -> Reranker:
        return Reranker(self._settings.reranker, self.device, self._settings.full_precision)

    @cached_property
    def picker(self) -> Picker:
        return Picker.load(self.device, self._settings.full_precision)

    @cached_property
    def own_writer(self) -> OwnWriter:
        settings = self._settings
        return OwnWriter(
            decoder_for(settings), self.device, self._sampling(), settings.full_precision, self.turn
        )

    @cached_property
    def writer(self) -> Writer:
        settings = self._settings
        if not settings.decoder_url:
            return self.own_writer
        from studybot.answering.remote_writer import RemoteWriter

        key = settings.decoder_key.get_secret_value() if settings.decoder_key else None
        return RemoteWriter(decoder_for(settings), self._sampling(), settings.decoder_url, key)

    def load(self, embedder: str) -> None:
        def encoders() -> object:
            return self.embedder(embedder), self.reranker

        with self.turn:
            if not self._is_loaded and self.device.type != "mps":  # which takes work from one thread only
                with ThreadPoolExecutor(1) as beside:
                    loading = beside.submit(encoders)
                    _ = self.writer, loading.result()
            _ = self.writer, self.picker, encoders()
            self._is_loaded = True

    def _sampling(self) -> Sampling:
        settings = self._settings
        # Asking for top-k or top-p is asking for sampling.
        usual_temperature = 1.0 if settings.top_k or settings.top_p else 0.0
        temperature = usual_temperature if settings.temperature is None else settings.temperature
        return Sampling(temperature, settings.top_k, settings.top_p, settings.seed)
