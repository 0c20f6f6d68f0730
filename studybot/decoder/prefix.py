"""Text that the decoder has read once, and from which any number of other texts can go on."""

import torch
from torch import Tensor

from studybot.decoder.cache import KVCache
from studybot.decoder.decoder import Decoder
from studybot.errors import ModelError


def require_room(decoder: Decoder, tokens: int) -> None:
    if tokens > decoder.config.max_position_embeddings:
        raise ModelError(
            f"The prompt and answer need {tokens} tokens, more than this model can hold.",
            "Ask a shorter question, or use a model with a longer context.",
        )


class Prefix:
    @torch.inference_mode()
    def __init__(self, decoder: Decoder, tokens: list[int], after: "Prefix | None" = None) -> None:
        self.tokens: list[int] = [*(after.tokens if after else []), *tokens]
        require_room(decoder, len(self.tokens))
        self._decoder, self._cache = decoder, decoder.new_cache(len(self.tokens))
        if after:
            after.copy_to(self._cache)
        self._trail: list[Tensor] = []
        self._last = decoder(torch.tensor(tokens, device=decoder.device), self._cache, self._trail)[-1:]

    @torch.inference_mode()
    def copy_to(self, cache: KVCache) -> None:
        cache.start_from(self._cache)

    @torch.inference_mode()
    def next_logits(self) -> Tensor:
        """(vocabulary,), on the CPU."""
        logits: Tensor = self._decoder.head(self._last)
        return logits[0].float().cpu()

    @torch.inference_mode()
    def states(self) -> Tensor:
        """(layers, width): the last token's state after each layer, scaled to length 1, on the CPU."""
        states = self._decoder.unturn(torch.stack(self._trail).float().cpu())
        return torch.nn.functional.normalize(states, dim=1)
