"""Continues a prompt, token by token."""

from collections.abc import Iterator

from torch import Tensor

from studybot.decoder.batching import Batcher, Step
from studybot.decoder.decoder import Decoder
from studybot.decoder.prefix import Prefix, in_pieces, require_room
from studybot.decoder.sampling import Sampling
from studybot.decoder.static_step import StaticStep
from studybot.runtime.turns import model_turn

# By the length of the match. On a CPU, checking up to six tokens costs little more than one.
_DRAFT_LENGTHS = (0, 3, 5, 5, 5)
_LONGEST_MATCH = len(_DRAFT_LENGTHS) - 1


def wants_static_steps(decoder: Decoder) -> bool:
    return decoder.device.type == "cuda"


class Generation:
    """Reads the prompt at once, so that `next_logits` can be judged before anything is written."""

    def __init__(
        self,
        decoder: Decoder,
        prompt: list[int],
        most_tokens: int,
        after: Prefix | None = None,
        batcher: Batcher | None = None,
    ) -> None:
        """With no prompt, this decoder reads the last token of `after` again, which another may have read.

        Generations that are given one `batcher` share their passes, if their threads run at once.
        """
        self._text = [*(after.tokens if after else []), *prompt]
        self._limit, self._batcher = len(self._text) + most_tokens, batcher or Batcher(decoder)
        require_room(decoder, self._limit)
        with model_turn():
            self._static = (
                StaticStep.lend(decoder, self._limit, self) if wants_static_steps(decoder) else None
            )
            self._cache = self._static.cache if self._static else decoder.new_cache(self._limit)
            if after:
                after.copy_to(self._cache)
        self._batcher.writers.add(self)
        self._cache.length -= not prompt
        for piece in in_pieces(decoder, prompt or self._text[-1:]):
            self.next_logits = self._feed(piece, wanted=1)[0].clone()

    def tokens(self, sampling: Sampling, end: int, most_drafted: int = 5) -> Iterator[int]:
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

    def _feed(self, tokens: list[int], wanted: int) -> Tensor:
        """The (wanted, vocabulary) logits after the last `wanted` of `tokens`."""
        return self._batcher.run(Step(tokens, self._cache, wanted, self._static))


def draft_from_earlier(text: list[int], most: int) -> list[int]:
    """What followed the text's ending where it stood before. A short match earns a short draft."""
    best_length, best_end = 0, 0
    for end in range(_LONGEST_MATCH, len(text) - 1):
        length = 0
        while length < _LONGEST_MATCH and text[end - length] == text[-1 - length]:
            length += 1
        if length >= best_length:  # the latest, since the briefing comes before the passages
            best_length, best_end = length, end
    return text[best_end + 1 : best_end + 1 + min(most, _DRAFT_LENGTHS[best_length])]
