"""What is asked of a decoder, whichever engine runs it: to read passages, judge them and write."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

import torch

from studybot.answering import prompt
from studybot.answering.decoder_choice import DecoderChoice
from studybot.decoder.config import DecoderConfig
from studybot.decoder.heads import Opinion, read_heads
from studybot.decoder.sampling import Sampling
from studybot.decoder.tokenizer import Tokenizer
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
    def drafts(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[str, bool]]:
        """The reply so far, and whether it has run into `most_tokens`.

        A free reply is written without the reply adapter, which has learned to give one short answer.
        """

    def sentences(self, request: str) -> Iterator[str]:
        """Each whole sentence of the reply, which is written only as far as it is asked for."""
        return (sentence for _, sentence in self.lined_sentences(request, MOST_TOKENS))

    def lined_sentences(
        self, request: str, most_tokens: int, is_free: bool = False
    ) -> Iterator[tuple[int, str]]:
        """The same, each with the number of its line."""
        sentences: list[tuple[int, str]] = []
        given, is_cut = 0, False
        for text, is_cut in self.drafts(request, most_tokens, is_free):  # noqa: B007  the last one counts
            sentences = [
                (at, one) for at, line in enumerate(text.splitlines()) for one in split_sentences(line)
            ]
            # The last one may still grow.
            yield from sentences[given:-1]
            given = max(given, len(sentences) - 1)
        if not is_cut:
            yield from sentences[given:]

    def free_lines(self, request: str, most_tokens: int) -> list[str]:
        """None at all if the reply is cut off."""
        *_, (text, is_cut) = ("", False), *self.drafts(request, most_tokens, is_free=True)
        return [] if is_cut else [line.strip() for line in text.splitlines() if line.strip()]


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

    def prompt_tokens(self, question: str, excerpts: list[prompt.Excerpt], pointers: str = "") -> list[int]:
        request = prompt.to_answer(question, self.choice.is_tuned, pointers)
        return self.tokens_to_read(excerpts) + prompt.request_tokens(self.tokenizer, request)

    @abstractmethod
    def read(self, excerpts: list[prompt.Excerpt], any_order: bool = False) -> Reading:
        """With `any_order` the excerpts may be reordered, to go on from an earlier reading."""

    @abstractmethod
    def taught(self, examples: prompt.WorkedExamples) -> Reading:
        """A reading of the examples in place of passages."""
