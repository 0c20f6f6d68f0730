"""Continues a prompt, token by token."""

from collections.abc import Iterator

import torch
from torch import Tensor

from studybot.decoder.decoder import Decoder
from studybot.decoder.prefix import Prefix, require_room
from studybot.decoder.sampling import Sampling
from studybot.decoder.static_step import WIDTH, StaticStep

_LONGEST_MATCH = 4


def wants_static_steps(decoder: Decoder) -> bool:
    return decoder.device.type == "cuda"


class Generation:
    """Reads the prompt at once, so that `next_logits` can be judged before anything is written."""

    def __init__(
        self, decoder: Decoder, prompt: list[int], most_tokens: int, after: Prefix | None = None
    ) -> None:
        self._decoder, self._text = decoder, [*(after.tokens if after else []), *prompt]
        self._limit = len(self._text) + most_tokens
        require_room(decoder, self._limit)
        self._step = StaticStep.lend(decoder, self._limit, self) if wants_static_steps(decoder) else None
        self._cache = self._step.cache if self._step else decoder.new_cache(self._limit)
        if after:
            after.copy_to(self._cache)
        self.next_logits = self._feed(prompt, wanted=1)[0].clone()

    def tokens(self, sampling: Sampling, end: int, most_drafted: int = 7) -> Iterator[int]:
        """Answers mostly repeat their passages, so one pass also checks the tokens that followed there.

        A drafted token is kept only if it is the one chosen anyway, so drafting never changes the text.
        """
        generator = sampling.new_generator()
        rows, draft = self.next_logits[None], list[int]()
        while True:
            for token, drafted in zip(sampling.choices(rows, generator), [*draft, None], strict=True):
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

    @torch.inference_mode()
    def _feed(self, tokens: list[int], wanted: int) -> Tensor:
        """The (wanted, vocabulary) logits after the last `wanted` of `tokens`."""
        if self._step and len(tokens) <= WIDTH:
            return self._step.logits(tokens)[-wanted:]
        states = self._decoder(torch.tensor(tokens, device=self._decoder.device), self._cache)
        logits: Tensor = self._decoder.head(states[-wanted:])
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
