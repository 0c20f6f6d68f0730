"""Text that the decoder has read once, and from which any number of other texts can go on."""

import math

import torch
from torch import Tensor

from studybot.decoder.cache import CachePart, KVCache
from studybot.decoder.decoder import Decoder
from studybot.errors import ModelError
from studybot.runtime.turns import model_turn

# A longer pass outgrows the processor's caches, and keeps other questions waiting for their turn.
_CPU_PIECE, _GPU_PIECE = 256, 2048  # tokens


def require_room(decoder: Decoder, tokens: int) -> None:
    if tokens > decoder.config.max_position_embeddings:
        raise ModelError(
            f"The prompt and answer need {tokens} tokens, more than this model can hold.",
            "Ask a shorter question, or use a model with a longer context.",
        )


def in_pieces(decoder: Decoder, tokens: list[int]) -> list[list[int]]:
    """Of like length, since a short last one would read all the weights for a few tokens."""
    count = math.ceil(len(tokens) / (_CPU_PIECE if decoder.device.type == "cpu" else _GPU_PIECE))
    return [tokens[len(tokens) * at // count : len(tokens) * (at + 1) // count] for at in range(count)]


class Prefix:
    @torch.inference_mode()
    def __init__(self, decoder: Decoder, tokens: list[int], after: "Prefix | None" = None) -> None:
        self.tokens: list[int] = [*(after.tokens if after else []), *tokens]
        require_room(decoder, len(self.tokens))
        self._decoder = decoder
        self._parts: list[CachePart] = after._parts if after else []
        for piece in in_pieces(decoder, tokens):
            with model_turn():
                part = CachePart(decoder.config, len(piece), decoder.device, decoder.dtype, self._parts)
                self._trail: list[Tensor] = []
                self._last = decoder(torch.tensor(piece, device=decoder.device), part, self._trail)[
                    -1:
                ].clone()
            self._parts = [*self._parts, part]

    @classmethod
    @model_turn()
    def of_entries(cls, decoder: Decoder, tokens: list[int], entries: Tensor) -> "Prefix":
        """Others can go on from it, but it has no logits or states of its own."""
        prefix, part = (
            cls(decoder, []),
            CachePart(decoder.config, len(tokens), decoder.device, decoder.dtype, []),
        )
        part.hold(entries.to(decoder.device))
        prefix.tokens, prefix._parts = tokens, [part]
        return prefix

    @model_turn()
    @torch.inference_mode()
    def entries(self) -> Tensor:
        """For `of_entries`, in half the memory of float32."""
        return torch.cat([part.entries() for part in self._parts], dim=4)

    def held(self) -> dict[int, tuple[Tensor, Tensor]]:
        """A copy of each layer's keys and values."""
        layers = range(self._decoder.config.num_hidden_layers)
        return {layer: CachePart.joined(self._parts, layer) for layer in layers}

    @model_turn()
    @torch.inference_mode()
    def copy_to(self, cache: KVCache) -> None:
        cache.start_from(self._parts)

    @model_turn()
    @torch.inference_mode()
    def next_logits(self) -> Tensor:
        """(vocabulary,), on the CPU."""
        logits: Tensor = self._decoder.head(self._last)
        return logits[0].float().cpu()

    @model_turn()
    @torch.inference_mode()
    def states(self) -> Tensor:
        """(layers, width): the last token's state after each layer, scaled to length 1, on the CPU."""
        states = self._decoder.unturn(torch.stack(self._trail).float().cpu())
        return torch.nn.functional.normalize(states, dim=1)
