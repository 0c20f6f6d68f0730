"""One set of models, each loaded when first needed. A server's courses share it, as do the app and its lab.

Nothing here imports torch until a model is wanted, so commands that need none start quickly.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from studybot.answering.decoder_choice import decoder_for
from studybot.errors import InputError
from studybot.runtime.hub import DEFAULT_RERANKER, download_missing, tokenizer_folder
from studybot.settings import Settings
from studybot.text.questions import MOST_QUESTION_TOKENS

if TYPE_CHECKING:
    import torch

    from studybot.answering.answerer import Answerer
    from studybot.answering.own_writer import OwnWriter
    from studybot.answering.writer import Writer
    from studybot.decoder.sampling import Sampling
    from studybot.search.encoders import Embedder, Reranker
    from studybot.search.picker import Picker
    from studybot.search.searcher import Searcher
    from studybot.storage.index.store import Store

Part = TypeVar("Part")


class LoadedModels:
    """Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._parts: dict[str, Any] = {}

    def searcher(self, store: "Store") -> "Searcher":
        from studybot.search.searcher import Searcher

        return Searcher(store, self.embedder, self.reranker)

    def answerer(self, highlights: bool = False) -> "Answerer":
        from studybot.answering.answerer import Answerer

        return Answerer(self.writer, self.picker.scores, self.reranker.scores, highlights)

    def embed(self, embedder: str, texts: list[str]) -> list[bytes]:
        return [vector.tobytes() for vector in self.embedder(embedder).passages(texts)]

    def download(self, embedder: str) -> None:
        """All that an answer needs, under one announcement."""
        settings = self._settings

        def download_together() -> None:
            decoder = [] if settings.decoder_url else [decoder_for(settings).base]
            download_missing([*decoder, embedder, settings.reranker, DEFAULT_RERANKER])  # the picker's base

        self._once(f"files with {embedder}", download_together)

    def load(self, embedder: str) -> None:
        self.download(embedder)
        _ = self.writer, self.picker, self.embedder(embedder), self.reranker

    def prepare_for_follow_ups(self) -> None:
        from studybot.answering.follow_ups import EXAMPLES

        if self.writer.is_large:
            self.writer.taught(EXAMPLES)

    def require_few_tokens(self, question: str) -> None:
        """The decoder reads a question several times, while others wait. This loads only its tokenizer."""
        if len(question.encode()) <= MOST_QUESTION_TOKENS:  # a token is at least a byte
            return
        from studybot.decoder.tokenizer import Tokenizer

        if "tokenizer" not in self._parts:
            self._parts["tokenizer"] = Tokenizer(tokenizer_folder(decoder_for(self._settings).base))
        if (tokens := len(self._parts["tokenizer"].encode(question))) > MOST_QUESTION_TOKENS:
            raise InputError(
                f"The question is too long: {tokens:,} tokens, where the limit is {MOST_QUESTION_TOKENS}.",
                "Shorten it. Emoji, symbols and other scripts take up to three tokens a character.",
            )

    @property
    def device(self) -> "torch.device":
        from studybot.runtime.torch_device import choose_device, keep_freed_memory

        def choose() -> "torch.device":
            keep_freed_memory()
            return choose_device(self._settings.device)

        return self._once("device", choose)

    def embedder(self, name: str) -> "Embedder":
        from studybot.search.encoders import Embedder

        return self._once(
            f"embedder {name}", lambda: Embedder(name, self.device, self._settings.full_precision)
        )

    @property
    def reranker(self) -> "Reranker":
        from studybot.search.encoders import Reranker

        settings = self._settings
        return self._once(
            "reranker", lambda: Reranker(settings.reranker, self.device, settings.full_precision)
        )

    @property
    def picker(self) -> "Picker":
        from studybot.search.picker import Picker

        return self._once("picker", lambda: Picker.load(self.device, self._settings.full_precision))

    @property
    def own_writer(self) -> "OwnWriter":
        from studybot.answering.own_writer import OwnWriter

        settings = self._settings
        return self._once(
            "own writer",
            lambda: OwnWriter(decoder_for(settings), self.device, self._sampling(), settings.full_precision),
        )

    @property
    def writer(self) -> "Writer":
        settings = self._settings
        if not (url := settings.decoder_url):
            return self.own_writer
        from studybot.answering.remote_writer import RemoteWriter

        key = settings.decoder_key.get_secret_value() if settings.decoder_key else None
        return self._once(
            "remote writer", lambda: RemoteWriter(decoder_for(settings), self._sampling(), url, key)
        )

    def _once(self, name: str, load: Callable[[], Part]) -> Part:
        from studybot.runtime.turns import model_turn

        if name not in self._parts:
            with model_turn():
                if name not in self._parts:  # another thread may have had its turn first
                    self._parts[name] = load()
        part: Part = self._parts[name]
        return part

    def _sampling(self) -> "Sampling":
        from studybot.decoder.sampling import Sampling

        settings = self._settings
        # Asking for top-k or top-p is asking for sampling.
        usual_temperature = 1.0 if settings.top_k or settings.top_p else 0.0
        temperature = usual_temperature if settings.temperature is None else settings.temperature
        return Sampling(temperature, settings.top_k, settings.top_p, settings.seed)
