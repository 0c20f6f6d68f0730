"""The decoder at work: it reads the passages, says how much it wants to decline, and writes sentences."""

from collections.abc import Iterator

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

_MOST_TOKENS = 140


def decline_log_odds(logits: Tensor, decline: int) -> float:
    others = logits.float().clone()
    others[decline] = -torch.inf
    return float(logits[decline] - others.logsumexp(-1))


class Writer:
    def __init__(
        self, choice: DecoderChoice, device: torch.device, sampling: Sampling, full_precision: bool = False
    ) -> None:
        folder = model_folder(choice.base)
        self.tokenizer = Tokenizer(folder)
        self.calibration = choice.calibration or Calibration()
        weights = StoredWeights(folder, choice.adapter)
        self.decoder = (
            load_decoder(weights, device)
            if full_precision
            else load_fastest(weights, device, user_cache_path("studybot", appauthor=False) / "weights")
        )
        self._opening = [] if choice.calibration else prompt.instruction_tokens(self.tokenizer)
        self._sampling = sampling

    def prompt_tokens(self, question: str, excerpts: list[prompt.Excerpt]) -> list[int]:
        passages = prompt.passage_tokens(self.tokenizer, excerpts)
        return self._opening + passages + prompt.question_tokens(self.tokenizer, question)

    def read(self, question: str, excerpts: list[prompt.Excerpt]) -> tuple[float, Iterator[str]]:
        """The log odds of declining, and the answer's sentences, which are written only if asked for."""
        generation = Generation(self.decoder, self.prompt_tokens(question, excerpts), _MOST_TOKENS)
        decline = prompt.decline_token(self.tokenizer)
        log_odds = decline_log_odds(generation.next_logits, decline)
        generation.next_logits[[decline, self.tokenizer.end]] = -torch.inf
        return log_odds, self._sentences(generation)

    def _sentences(self, generation: Generation) -> Iterator[str]:
        written: list[int] = []
        sentences: list[str] = []
        given = 0
        for token in generation.tokens(self._sampling, self.tokenizer.end):
            written.append(token)
            lines = self.tokenizer.decode(written).splitlines()
            sentences = [sentence for line in lines for sentence in split_sentences(line)]
            # The last one may still grow.
            yield from sentences[given:-1]
            given = max(given, len(sentences) - 1)
        if len(written) < _MOST_TOKENS:
            yield from sentences[given:]
