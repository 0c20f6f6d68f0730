"""One set of models, each loaded when first needed. A server's courses share it, as do the app and its lab.

Nothing here imports torch until a model is wanted, so commands that need none start quickly.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import SecretStr

from studybot.answering.decoder_choice import decoder_for, device_for
from studybot.errors import InputError
from studybot.runtime.hub import DEFAULT_RERANKER, download_missing, tokenizer_folder
from studybot.settings import Settings
from studybot.text.questions import MOST_QUESTION_TOKENS

if TYPE_CHECKING:
    import torch

    from studybot.answering.answerer import Answerer
    from studybot.answering.own_engine import OwnEngine
    from studybot.answering.writer import Writer
    from studybot.decoder.sampling import Sampling
    from studybot.search.encoders import Embedder, Reranker
    from studybot.search.picker import Picker
    from studybot.search.searcher import Searcher
    from studybot.storage.index.store import Store
    from studybot.types import Passage

Part = TypeVar("Part")
_BYTES_A_TOKEN = 4
_LEAST_LARGE_WIDTH = 1536  # from about a billion weights, a decoder can follow instructions and judge


class LoadedModels:
    """Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._parts: dict[str, Any] = {}

    def searcher(self, store: "Store") -> "Searcher":
        from studybot.search.searcher import Searcher

        return Searcher(store, self.embedder, self.reranker)

    def answerer(self) -> "Answerer":
        from studybot.answering.answerer import Answerer

        return Answerer(self.writer, self.sentence_scores)

    def embed(self, embedder: str, texts: list[str]) -> list[bytes]:
        return [vector.tobytes() for vector in self.embedder(embedder).passages(texts)]

    def download(self, embedder: str) -> None:
        """All that an answer needs, under one announcement."""
        settings = self._settings

        def download_together() -> None:
            decoder = [] if settings.engine_url else [decoder_for(settings).base]
            download_missing([*decoder, embedder, settings.reranker, DEFAULT_RERANKER])  # the picker's base

        self._once(f"files with {embedder}", download_together)

    def load(self, embedder: str) -> None:
        self.download(embedder)
        _ = self.writer, self.picker, self.embedder(embedder), self.reranker

    def read_briefings(self) -> None:
        from studybot.answering.briefings import ANSWERING, CHECKING
        from studybot.answering.understanding import ASSUMING, LABELLING, REWRITING

        if engine := self.writer.instructed:
            for briefing in (ANSWERING, CHECKING, LABELLING, REWRITING, ASSUMING):
                engine.read(briefing)

    def require_few_tokens(self, question: str) -> None:
        """The decoder reads a question several times, while others wait. This loads only its tokenizer."""
        # A token is at least a byte.
        if len(question.encode()) <= MOST_QUESTION_TOKENS or self._settings.writer_url:
            return
        if (tokens := self.count_tokens(question)) > MOST_QUESTION_TOKENS:
            raise InputError(
                f"The question is too long: {tokens:,} tokens, where the limit is {MOST_QUESTION_TOKENS}.",
                "Shorten it. Emoji, symbols and other scripts take up to three tokens a character.",
            )

    def count_tokens(self, text: str) -> int:
        """A chat server's tokenizer is not to be had, so for one this is an estimate."""
        if self._settings.writer_url:
            return -(-len(text.encode()) // _BYTES_A_TOKEN)
        from studybot.decoder.tokenizer import Tokenizer

        if "tokenizer" not in self._parts:
            self._parts["tokenizer"] = Tokenizer(tokenizer_folder(decoder_for(self._settings).base))
        return len(self._parts["tokenizer"].encode(text))

    @property
    def device(self) -> "torch.device":
        from studybot.runtime.torch_device import choose_device, keep_freed_memory

        def choose() -> "torch.device":
            keep_freed_memory()
            return choose_device(device_for(self._settings))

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
    def own_engine(self) -> "OwnEngine":
        from studybot.answering.own_engine import OwnEngine

        settings = self._settings
        return self._once(
            "own engine",
            lambda: OwnEngine(decoder_for(settings), self.device, self._sampling(), settings.full_precision),
        )

    @property
    def writer(self) -> "Writer":
        return self._once("writer", self._writer)

    def _writer(self) -> "Writer":
        from studybot.answering.chat_engine import ChatEngine
        from studybot.answering.completions_engine import CompletionsEngine
        from studybot.answering.copying_writer import CopyingWriter
        from studybot.answering.prompted_writer import PromptedWriter
        from studybot.decoder.config import DecoderConfig
        from studybot.decoder.heads import read_heads

        settings, sampling = self._settings, self._sampling()
        if url := settings.writer_url:
            return PromptedWriter(
                ChatEngine(url, settings.writer_model, _told(settings.writer_key), sampling),
                {},
                self.sentence_scores,
            )
        choice, url = decoder_for(settings), settings.decoder_url
        engine = (
            CompletionsEngine(choice, sampling, url, _told(settings.decoder_key)) if url else self.own_engine
        )
        if (
            choice.is_tuned
            or DecoderConfig.read(tokenizer_folder(choice.base)).hidden_size < _LEAST_LARGE_WIDTH
        ):
            return CopyingWriter(engine, choice.calibration, self.sentence_scores)
        return PromptedWriter(engine, read_heads(choice.heads) if choice.heads else {}, self.sentence_scores)

    def sentence_scores(self, question: str, passages: list["Passage"]) -> list[list[float]]:
        return self.picker.scores(question, passages)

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


def _told(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
