"""The decoder at work: it reads the passages once, and then gives opinions on them and writes from them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import torch

from studybot.answering import prompt
from studybot.answering.decoder_choice import DecoderChoice
from studybot.decoder.adapters import Adapter
from studybot.decoder.config import DecoderConfig
from studybot.decoder.generation import Generation
from studybot.decoder.heads import Opinion, read_heads
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.prefix import Prefix
from studybot.decoder.reply_adapter import with_reply_adapter
from studybot.decoder.sampling import Sampling
from studybot.decoder.tokenizer import Tokenizer
from studybot.runtime.hub import model_folder, weight_cache_folder
from studybot.runtime.torch_device import model_turn
from studybot.text.sentences import split_sentences

MOST_TOKENS = 140
_LEAST_LARGE_WIDTH = 1536  # from about a billion weights


def decline_log_odds(logits: torch.Tensor, decline: int) -> float:
    others = logits.float().clone()
    others[decline] = -torch.inf
    return float(logits[decline] - others.logsumexp(-1))


class Reading(ABC):
    """Some passages in the decoder's mind. No request sees another."""

    @abstractmethod
    def opinion(self, request: str) -> Opinion:
        """On a request that is answered with Yes or No."""

    @abstractmethod
    def objection(self, request: str) -> float:
        """The log odds that the reply opens with the decline word."""

    @abstractmethod
    def drafts(self, request: str, most_tokens: int) -> Iterator[tuple[str, bool]]:
        """The reply so far, and whether it has run into `most_tokens`."""

    def sentences(self, request: str) -> Iterator[str]:
        """Each whole sentence of the reply, which is written only as far as it is asked for."""
        sentences: list[str] = []
        given, is_cut = 0, False
        for text, is_cut in self.drafts(request, MOST_TOKENS):  # noqa: B007  the last one counts
            sentences = [sentence for line in text.splitlines() for sentence in split_sentences(line)]
            # The last one may still grow.
            yield from sentences[given:-1]
            given = max(given, len(sentences) - 1)
        if not is_cut:
            yield from sentences[given:]


class Writer(ABC):
    def __init__(self, choice: DecoderChoice, folder: Path, sampling: Sampling) -> None:
        """`folder` holds the base's tokenizer and config."""
        self.choice, self.tokenizer, self.sampling = choice, Tokenizer(folder), sampling
        self.heads = read_heads(choice.heads) if choice.heads else {}
        self.is_large = DecoderConfig.read(folder).hidden_size >= _LEAST_LARGE_WIDTH

    @property
    def reads_whole_passages(self) -> bool:
        """`studybot train` tunes a decoder on picked sentences, so a tuned one reads those."""
        return self.is_large and not self.choice.is_tuned

    def tokens_to_read(self, excerpts: list[prompt.Excerpt]) -> list[int]:
        """With no excerpts, the decoder is left to its own knowledge."""
        return prompt.passage_tokens(self.tokenizer, excerpts, self.choice.is_tuned)

    def prompt_tokens(self, question: str, excerpts: list[prompt.Excerpt]) -> list[int]:
        request = prompt.to_answer(question, self.choice.is_tuned)
        return self.tokens_to_read(excerpts) + prompt.request_tokens(self.tokenizer, request)

    @abstractmethod
    def read(self, excerpts: list[prompt.Excerpt]) -> Reading: ...


class OwnWriter(Writer):
    def __init__(
        self, choice: DecoderChoice, device: torch.device, sampling: Sampling, full_precision: bool = False
    ) -> None:
        folder = model_folder(choice.base)
        super().__init__(choice, folder, sampling)
        weights = StoredWeights(folder, choice.tuning)
        self.decoder = (
            load_decoder(weights, device)
            if full_precision
            else load_fastest(weights, device, weight_cache_folder())
        )
        self.replier = self.decoder
        if file := choice.reply_adapter:
            self.replier = with_reply_adapter(self.decoder, weights, Adapter.read(file.parent, file.name))

    def read(self, excerpts: list[prompt.Excerpt]) -> Reading:
        return OwnReading(self, self.tokens_to_read(excerpts))


class OwnReading(Reading):
    """Each pass of the decoder takes a turn. None is held while the caller has a sentence in hand."""

    def __init__(self, writer: OwnWriter, tokens: list[int]) -> None:
        self._writer, self._tokens = writer, tokens

    def opinion(self, request: str) -> Opinion:
        with model_turn():
            asked = Prefix(self._writer.decoder, self._encoded(request), self._passages)
            logits, states = asked.next_logits(), asked.states()
        return Opinion(float(logits[self._token(prompt.YES)] - logits[self._token(prompt.NO)]), states)

    def objection(self, request: str) -> float:
        with model_turn():
            logits = Prefix(self._writer.decoder, self._encoded(request), self._passages).next_logits()
        return decline_log_odds(logits, self._token(prompt.DECLINE_WORD))

    def drafts(self, request: str, most_tokens: int) -> Iterator[tuple[str, bool]]:
        writer, written, unread = self._writer, list[int](), self._encoded(request)
        with model_turn():
            before = self._passages
            if writer.replier is not writer.decoder:
                before, unread = Prefix(writer.decoder, unread[:-1], before), unread[-1:]
            generation = Generation(writer.replier, unread, most_tokens, before)
            generation.next_logits[[self._token(prompt.DECLINE_WORD), writer.tokenizer.end]] = -torch.inf
        tokens = generation.tokens(writer.sampling, writer.tokenizer.end)
        while True:
            with model_turn():
                token = next(tokens, None)
            if token is None:
                return
            written.append(token)
            yield writer.tokenizer.decode(written), len(written) == most_tokens

    @cached_property
    def _passages(self) -> Prefix:
        return Prefix(self._writer.decoder, self._tokens)

    def _encoded(self, request: str) -> list[int]:
        return prompt.request_tokens(self._writer.tokenizer, request)

    def _token(self, word: str) -> int:
        return self._writer.tokenizer.encode(word)[0]
