"""The decoder at work: it reads the passages, says how much it wants to decline, and writes sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

import torch
from platformdirs import user_cache_path
from torch import Tensor

from studybot.answering import prompt
from studybot.answering.confidence import Calibration
from studybot.answering.decoder_choice import DecoderChoice
from studybot.hub import model_folder
from studybot.model.generation import Generation
from studybot.model.loading import StoredWeights, load_decoder, load_fastest
from studybot.model.sampling import Sampling
from studybot.model.tokenizer import Tokenizer
from studybot.sentences import split_sentences

MOST_TOKENS = 140


def decline_log_odds(logits: Tensor, decline: int) -> float:
    others = logits.float().clone()
    others[decline] = -torch.inf
    return float(logits[decline] - others.logsumexp(-1))


class Writer(ABC):
    def __init__(self, choice: DecoderChoice, tokenizer: Tokenizer, sampling: Sampling) -> None:
        self.tokenizer, self._sampling = tokenizer, sampling
        self.calibration = choice.calibration or Calibration()
        self._opening = [] if choice.calibration else prompt.instruction_tokens(tokenizer)

    def prompt_tokens(self, question: str, excerpts: list[prompt.Excerpt]) -> list[int]:
        passages = prompt.passage_tokens(self.tokenizer, excerpts)
        return self._opening + passages + prompt.question_tokens(self.tokenizer, question)

    @abstractmethod
    def read(self, question: str, excerpts: list[prompt.Excerpt]) -> tuple[float, Iterator[str]]:
        """The log odds of declining, and the answer's sentences, which are written only if asked for."""


def whole_sentences(drafts: Iterator[tuple[str, bool]]) -> Iterator[str]:
    """Each draft is the text so far, and whether it has run into `MOST_TOKENS`."""
    sentences: list[str] = []
    given, is_cut = 0, False
    for text, is_cut in drafts:  # noqa: B007  the last one counts
        sentences = [sentence for line in text.splitlines() for sentence in split_sentences(line)]
        # The last one may still grow.
        yield from sentences[given:-1]
        given = max(given, len(sentences) - 1)
    if not is_cut:
        yield from sentences[given:]


class OwnWriter(Writer):
    def __init__(
        self,
        choice: DecoderChoice,
        device: torch.device,
        sampling: Sampling,
        full_precision: bool = False,
        turn: AbstractContextManager[object] | None = None,
    ) -> None:
        """`turn` is held for each pass of the decoder, and never while the caller has a sentence in hand."""
        folder = model_folder(choice.base)
        super().__init__(choice, Tokenizer(folder), sampling)
        self._turn = turn or nullcontext()
        weights = StoredWeights(folder, choice.adapter)
        self.decoder = (
            load_decoder(weights, device)
            if full_precision
            else load_fastest(weights, device, user_cache_path("studybot", appauthor=False) / "weights")
        )

    def read(self, question: str, excerpts: list[prompt.Excerpt]) -> tuple[float, Iterator[str]]:
        with self._turn:
            generation = Generation(self.decoder, self.prompt_tokens(question, excerpts), MOST_TOKENS)
        decline = prompt.decline_token(self.tokenizer)
        log_odds = decline_log_odds(generation.next_logits, decline)
        generation.next_logits[[decline, self.tokenizer.end]] = -torch.inf
        return log_odds, whole_sentences(self._drafts(generation))

    def _drafts(self, generation: Generation) -> Iterator[tuple[str, bool]]:
        written: list[int] = []
        tokens = generation.tokens(self._sampling, self.tokenizer.end)
        while True:
            with self._turn:
                token = next(tokens, None)
            if token is None:
                return
            written.append(token)
            yield self.tokenizer.decode(written), len(written) == MOST_TOKENS
