"""The keys and values of the tokens seen so far, in memory that is allocated once."""

import torch
from torch import Tensor

from studybot.decoder.config import DecoderConfig


class KVCache:
    def __init__(
        self, config: DecoderConfig, capacity: int, device: torch.device, dtype: torch.dtype
    ) -> None:
        shape = (config.num_hidden_layers, 1, config.num_key_value_heads, capacity, config.head_size)
        # Zeros, since a masked slot still takes part in attention, and a stray NaN there would spread.
        self._keys = torch.zeros(shape, device=device, dtype=dtype).unbind()
        self._values = torch.zeros(shape, device=device, dtype=dtype).unbind()
        self.capacity = capacity
        self.length = 0  # lowering it forgets the latest tokens

    def start_from(self, other: "KVCache") -> None:
        """Copies what `other` holds, so that several texts can go on from one beginning."""
        self.length = other.length
        for own, held in zip((*self._keys, *self._values), (*other._keys, *other._values), strict=True):
            own[:, :, : other.length] = held[:, :, : other.length]

    def extend(
        self, layer: int, positions: Tensor, keys: Tensor, values: Tensor, visible: int
    ) -> tuple[Tensor, Tensor]:
        """Stores a layer's new (1, kv heads, tokens, head size) entries, and returns the first `visible`."""
        return (
            self._keys[layer].index_copy_(2, positions, keys).narrow(2, 0, visible),
            self._values[layer].index_copy_(2, positions, values).narrow(2, 0, visible),
        )
