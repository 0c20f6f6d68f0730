"""Continues a prompt, token by token."""

from collections.abc import Iterator

import torch
from torch import Tensor

from studybot.errors import ModelError
from studybot.model.decoder import Decoder
from studybot.model.sampling import Sampling

_LONGEST_MATCH = 4


class Generation:
    """Reads the prompt at once, so that `next_logits` can be judged before anything is written."""

    def __init__(self, decoder: Decoder, prompt: list[int], most_tokens: int) -> None:
        self._decoder, self._text = decoder, list(prompt)
        self._limit = len(prompt) + most_tokens
        if self._limit > decoder.config.max_position_embeddings:
            raise ModelError(
                f"The prompt and answer need {self._limit} tokens, more than this model can hold.",
                "Ask a shorter question, or use a model with a longer context.",
            )
        self._cache = decoder.new_cache(self._limit)
        self.next_logits = self._feed(prompt, wanted=1)[0].clone()

    def tokens(self, sampling: Sampling, end: int, most_drafted: int = 8) -> Iterator[int]:
        """Answers mostly repeat their passages, so one pass also checks the tokens that followed there.

        A drafted token is kept only if it is the one chosen anyway, so drafting never changes the text.
        """
        generator = sampling.new_generator()
        rows, draft = self.next_logits[None], list[int]()
        while True:
            for logits, drafted in zip(rows, [*draft, None], strict=True):
                token = sampling.choose(logits, generator)
                if token == end:
                    return
                self._text.append(token)
                yield token
                if len(self._text) >= self._limit:
                    return
                if token != drafted:
                    break
            self._cache.length = len(self._text) - 1
            draft = draft_from_earlier(self._text, min(most_drafted, self._limit - len(self._text)))
            rows = self._feed([self._text[-1], *draft], wanted=len(draft) + 1)

    @torch.no_grad()
    def _feed(self, tokens: list[int], wanted: int) -> Tensor:
        """The (wanted, vocabulary) logits after the last `wanted` of `tokens`."""
        states = self._decoder(torch.tensor([tokens], device=self._decoder.device), self._cache)
        logits: Tensor = self._decoder.head(states[0, -wanted:])
        return logits


def draft_from_earlier(text: list[int], most: int) -> list[int]:
    """What followed the text's ending where it stood before. A short match earns a short draft."""
    best_length, best_end = 0, 0
    for end in range(_LONGEST_MATCH, len(text) - 1):
        length = 0
        while length < _LONGEST_MATCH and text[end - length] == text[-1 - length]:
            length += 1
        if length > best_length:
            best_length, best_end = length, end
    return text[best_end + 1 : best_end + 1 + min(most, 3 * best_length)]
