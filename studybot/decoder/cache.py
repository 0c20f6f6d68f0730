"""The keys and values of the tokens seen so far, in memory that is allocated once."""

import math
import mmap

import torch
from torch import Tensor

from studybot.decoder.config import DecoderConfig

# MPS compiles and keeps a graph for each shape, so there the keys that a step attends to grow in strides.
_KEY_STRIDES = {"mps": 128}


def _zeros(shape: tuple[int, ...], device: torch.device, dtype: torch.dtype) -> Tensor:
    if device.type != "cpu":
        return torch.zeros(shape, device=device, dtype=dtype)
    # Straight from the system. Kept among a pass's short-lived tensors, caches would leave the heap in holes.
    memory = mmap.mmap(-1, math.prod(shape) * dtype.itemsize, access=mmap.ACCESS_COPY)
    return torch.frombuffer(memory, dtype=dtype).view(shape)


class KVCache:
    def __init__(
        self, config: DecoderConfig, capacity: int, device: torch.device, dtype: torch.dtype
    ) -> None:
        shape = (config.num_hidden_layers, 1, config.num_key_value_heads, capacity, config.head_size)
        # Zeros, since a masked slot still takes part in attention, and a stray NaN there would spread.
        self._keys = _zeros(shape, device, dtype).unbind()
        self._values = _zeros(shape, device, dtype).unbind()
        self.capacity, self._stride = capacity, _KEY_STRIDES.get(device.type, 1)
        self.length = 0  # lowering it forgets the latest tokens

    @property
    def visible(self) -> int:
        """How many slots attention reads. The mask hides those past `length`."""
        return min(self.length + -self.length % self._stride, self.capacity)

    def start_from(self, parts: "list[CachePart]") -> None:
        """Copies what the parts hold, one after another."""
        self.length = 0
        for part in parts:
            for own, held in zip((*self._keys, *self._values), (*part._keys, *part._values), strict=True):
                own.narrow(2, self.length, part.capacity).copy_(held)
            self.length += part.capacity

    def extend(
        self, layer: int, positions: Tensor, keys: Tensor, values: Tensor, visible: int
    ) -> tuple[Tensor, Tensor]:
        """Stores a layer's new (1, kv heads, tokens, head size) entries, and returns the first `visible`."""
        return (
            self._keys[layer].index_copy_(2, positions, keys).narrow(2, 0, visible),
            self._values[layer].index_copy_(2, positions, values).narrow(2, 0, visible),
        )


class CachePart(KVCache):
    """Holds the tokens of one pass. Those before stay in earlier parts, which many texts can share."""

    def __init__(
        self,
        config: DecoderConfig,
        tokens: int,
        device: torch.device,
        dtype: torch.dtype,
        earlier: "list[CachePart]",
    ) -> None:
        super().__init__(config, tokens, device, dtype)
        self._earlier, self.length = earlier, sum(part.capacity for part in earlier)

    @property
    def visible(self) -> int:
        return self.length

    def entries(self) -> Tensor:
        """(2, layers, 1, kv heads, tokens, head size): its keys and values, at 16 bits."""
        dtype = torch.float16 if self._keys[0].dtype == torch.float32 else self._keys[0].dtype
        return torch.stack(
            [torch.stack([one.to(dtype) for one in kind]) for kind in (self._keys, self._values)]
        )

    def hold(self, entries: Tensor) -> None:
        """In place of its own. They are widened wherever they are used."""
        self._keys, self._values = entries[0].unbind(), entries[1].unbind()

    def extend(
        self, layer: int, positions: Tensor, keys: Tensor, values: Tensor, visible: int
    ) -> tuple[Tensor, Tensor]:
        self._keys[layer].copy_(keys)
        self._values[layer].copy_(values)
        return self.joined([*self._earlier, self], layer)

    @staticmethod
    def joined(parts: "list[CachePart]", layer: int) -> tuple[Tensor, Tensor]:
        return (
            torch.cat([part._keys[layer] for part in parts], dim=2),
            torch.cat([part._values[layer] for part in parts], dim=2),
        )
