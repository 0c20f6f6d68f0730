"""A Llama-style decoder: RMSNorm, rotary positions, grouped-query attention and SwiGLU."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from studybot.model.attention import attend
from studybot.model.cache import KVCache
from studybot.model.config import DecoderConfig

PROJECTIONS = ("qkv", "attended", "gate_up", "down")


class Layer(nn.Module):
    def __init__(self, config: DecoderConfig, depth: int) -> None:
        super().__init__()
        self.config, self.depth = config, depth
        width, heads = config.hidden_size, config.num_attention_heads + 2 * config.num_key_value_heads
        # Typed as plain modules because packed kernels and LoRA take their places.
        self.attention_norm = nn.RMSNorm(width, config.rms_norm_eps)
        self.qkv: nn.Module = nn.Linear(width, heads * config.head_size, bias=False)
        self.attended: nn.Module = nn.Linear(width, width, bias=False)
        self.feed_forward_norm = nn.RMSNorm(width, config.rms_norm_eps)
        self.gate_up: nn.Module = nn.Linear(width, 2 * config.intermediate_size, bias=False)
        self.down: nn.Module = nn.Linear(config.intermediate_size, width, bias=False)

    def forward(
        self, x: Tensor, cos: Tensor, sin: Tensor, mask: Tensor | None, cache: KVCache | None
    ) -> Tensor:
        x = x + self._attend(self.attention_norm(x), cos, sin, mask, cache)
        return x + self._feed_forward(self.feed_forward_norm(x))

    def _feed_forward(self, x: Tensor) -> Tensor:
        gate, up = self.gate_up(x).chunk(2, dim=-1)
        change: Tensor = self.down(F.silu(gate) * up)
        return change

    def _attend(
        self, x: Tensor, cos: Tensor, sin: Tensor, mask: Tensor | None, cache: KVCache | None
    ) -> Tensor:
        batch, tokens, width = x.shape
        query_heads, kv_heads = self.config.num_attention_heads, self.config.num_key_value_heads
        heads = self.qkv(x).view(batch, tokens, -1, self.config.head_size).transpose(1, 2)
        placed, values = heads.split(
            [query_heads + kv_heads, kv_heads], dim=1
        )  # (batch, heads, tokens, size)
        first_half, second_half = placed.chunk(2, dim=-1)
        placed = placed * cos + torch.cat([-second_half, first_half], dim=-1) * sin
        queries, keys = placed.to(values.dtype).split([query_heads, kv_heads], dim=1)
        if cache is not None:
            keys, values = cache.extend(self.depth, keys, values)
        mixed = attend(queries, keys, values, mask).transpose(1, 2).reshape(batch, tokens, width)
        change: Tensor = self.attended(mixed)
        return change


class Decoder(nn.Module):
    def __init__(self, config: DecoderConfig) -> None:
        super().__init__()
        self.config = config
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)
        self.layers = nn.ModuleList(Layer(config, depth) for depth in range(config.num_hidden_layers))
        self.norm = nn.RMSNorm(config.hidden_size, config.rms_norm_eps)
        self.head: nn.Module = nn.Linear(config.hidden_size, config.vocab_size, bias=False)
        if config.tie_word_embeddings:
            self.head.weight = self.embedding.weight

    @property
    def device(self) -> torch.device:
        return self.norm.weight.device

    def new_cache(self, capacity: int) -> KVCache:
        return KVCache(self.config, capacity, self.device, self.norm.weight.dtype)

    def forward(
        self,
        tokens: Tensor,
        cache: KVCache | None = None,
        positions: Tensor | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        """(batch, tokens) ids to (batch, tokens, width) states; `head` turns those that matter into logits.

        Training passes `positions` and a (tokens, tokens) `mask` so that questions can share their passages.
        """
        start, count = cache.length if cache else 0, tokens.shape[1]
        if positions is None:
            positions = torch.arange(start, start + count, device=self.device)
        if start and count > 1:
            # `is_causal` aligns its triangle with the first key, which is wrong after a cached prefix.
            mask = torch.arange(start + count, device=self.device) <= positions[:, None]
        x: Tensor = self.embedding(tokens).to(self.norm.weight.dtype)
        cos, sin = self._rotation(positions)
        for layer in self.layers:
            x = layer(x, cos, sin, mask, cache)
        if cache is not None:
            cache.length += count
        return self.norm.forward(x)

    def _rotation(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        size = self.config.head_size
        speeds = 1.0 / self.config.rope_theta ** (torch.arange(0, size, 2, device=self.device) / size)
        angles = (positions[:, None] * speeds).repeat(1, 2)  # (tokens, head size), float32
        return angles.cos(), angles.sin()
