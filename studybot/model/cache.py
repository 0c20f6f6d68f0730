"""The keys and values of the tokens seen so far, in memory that is allocated once."""

import torch
from torch import Tensor

from studybot.model.config import DecoderConfig


class KVCache:
    def __init__(
        self, config: DecoderConfig, capacity: int, device: torch.device, dtype: torch.dtype
    ) -> None:
        shape = (config.num_hidden_layers, 1, config.num_key_value_heads, capacity, config.head_size)
        self._keys = torch.empty(shape, device=device, dtype=dtype)
        self._values = torch.empty(shape, device=device, dtype=dtype)
        self.length = 0  # lowering it forgets the latest tokens

    def extend(self, layer: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Stores one layer's new (1, kv heads, tokens, head size) entries, and returns all of its entries."""
        end = self.length + keys.shape[2]
        self._keys[layer, :, :, self.length : end] = keys
        self._values[layer, :, :, self.length : end] = values
        return self._keys[layer, :, :, :end], self._values[layer, :, :, :end]
