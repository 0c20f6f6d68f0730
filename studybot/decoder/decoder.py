"""A Llama-style decoder: RMSNorm, rotary positions, grouped-query attention and SwiGLU."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from studybot.decoder.attention import Attend, attention_under
from studybot.decoder.cache import KVCache
from studybot.decoder.config import DecoderConfig
from studybot.runtime.cpu_share import fit_threads_to_load
from studybot.runtime.turns import give_way

PROJECTIONS = ("qkv", "attended", "gate_up", "down")


class Placement(NamedTuple):
    """Where the tokens of one pass stand, and what they may see. Every layer shares it."""

    positions: Tensor
    cos: Tensor  # (tokens, head size)
    sin: Tensor  # the same, with its first half negated
    attend: Attend
    visible: int  # keys


class Layer(nn.Module):
    def __init__(self, config: DecoderConfig, depth: int) -> None:
        super().__init__()
        self.config, self.depth = config, depth
        width, heads = config.hidden_size, config.num_attention_heads + 2 * config.num_key_value_heads
        # Typed as plain modules because faster kernels and LoRA take their places.
        self.attention_norm: nn.Module = nn.RMSNorm(width, config.rms_norm_eps)
        self.qkv: nn.Module = nn.Linear(width, heads * config.head_size, bias=False)
        self.attended: nn.Module = nn.Linear(width, width, bias=False)
        self.feed_forward_norm: nn.Module = nn.RMSNorm(width, config.rms_norm_eps)
        self.gate_up: nn.Module = nn.Linear(width, 2 * config.intermediate_size, bias=False)
        self.down: nn.Module = nn.Linear(config.intermediate_size, width, bias=False)

    def forward(self, x: Tensor, placement: Placement, cache: KVCache | None) -> Tensor:
        x = x + self._attend(self.attention_norm(x), placement, cache)
        return x + self._feed_forward(self.feed_forward_norm(x))

    def _feed_forward(self, x: Tensor) -> Tensor:
        gate, up = self.gate_up(x).chunk(2, dim=-1)
        change: Tensor = self.down(F.silu(gate) * up)
        return change

    def _attend(self, x: Tensor, placement: Placement, cache: KVCache | None) -> Tensor:
        query_heads, kv_heads = self.config.num_attention_heads, self.config.num_key_value_heads
        size = self.config.head_size
        heads = self.qkv(x).view(1, len(x), -1, size).transpose(1, 2)  # (1, heads, tokens, size)
        placed, values = heads.split_with_sizes([query_heads + kv_heads, kv_heads], dim=1)
        placed = torch.addcmul(placed * placement.cos, placed.roll(size // 2, -1), placement.sin)
        queries, keys = placed.split_with_sizes([query_heads, kv_heads], dim=1)
        if cache is not None:
            keys, values = cache.extend(self.depth, placement.positions, keys, values, placement.visible)
        mixed = placement.attend(queries, keys, values)
        change: Tensor = self.attended(mixed.transpose(1, 2).reshape(x.shape))
        return change


class Decoder(nn.Module):
    def __init__(self, config: DecoderConfig) -> None:
        super().__init__()
        self.config = config
        # Left empty: drawing normal numbers on the meta device imports a second's worth of torch.
        self.embedding = nn.Embedding(
            config.vocab_size, config.hidden_size, _weight=torch.empty(config.vocab_size, config.hidden_size)
        )
        self.layers = nn.ModuleList(Layer(config, depth) for depth in range(config.num_hidden_layers))
        self.norm = nn.RMSNorm(config.hidden_size, config.rms_norm_eps)
        self.head: nn.Module = nn.Linear(config.hidden_size, config.vocab_size, bias=False)
        self.unturn: nn.Module = nn.Identity()  # a faster path may hold its states in another basis
        self.rounds_attention = False  # and may attend in bfloat16
        if config.shares_head:
            self.head.weight = self.embedding.weight

    @classmethod
    def with_random_weights(cls, config: DecoderConfig) -> "Decoder":
        decoder = cls(config)
        nn.init.normal_(decoder.embedding.weight, std=0.02)  # it is also the head, so N(0, 1) is too wild
        return decoder

    @property
    def device(self) -> torch.device:
        return self.norm.weight.device

    @property
    def dtype(self) -> torch.dtype:
        """Of the activations."""
        return self.norm.weight.dtype

    def new_cache(self, capacity: int) -> KVCache:
        return KVCache(self.config, capacity, self.device, self.dtype)

    def forward(
        self, tokens: Tensor, cache: KVCache | None = None, trail: list[Tensor] | None = None
    ) -> Tensor:
        """(tokens,) ids to (tokens, width) states; `head` turns those that matter into logits.

        `trail` gains the last token's state after each layer.
        """
        return self.states(tokens, *self.advance(cache, len(tokens)), cache, trail)

    def advance(self, cache: KVCache | None, tokens: int) -> tuple[Tensor, Tensor]:
        """The positions and the mask of that many further tokens, which the cache then counts."""
        start = cache.length if cache else 0
        if cache is not None:
            cache.length += tokens
        slots = torch.arange(cache.visible if cache else tokens, device=self.device)
        positions = slots[start : start + tokens]
        return positions, slots <= positions[:, None]

    def states(
        self,
        tokens: Tensor,
        positions: Tensor,
        mask: Tensor,
        cache: KVCache | None = None,
        trail: list[Tensor] | None = None,
    ) -> Tensor:
        """`forward`, at any positions and under any (tokens, keys) mask."""
        placement = self.placement(positions, mask)
        x: Tensor = self.embedding(tokens).to(self.dtype)
        for layer in self.layers:
            if cache is not None:  # not in training, whose results would then depend on the load
                fit_threads_to_load()
            if x.is_cpu:  # a GPU's pass is short, and may be being recorded as a graph
                give_way()
            x = layer(x, placement, cache)
            if trail is not None:
                trail.append(x[-1].clone())
        return self.norm.forward(x)

    def placement(self, positions: Tensor, mask: Tensor) -> Placement:
        config, size = self.config, self.config.head_size
        speeds = 1.0 / config.rope_theta ** (torch.arange(0, size, 2, device=self.device) / size)
        angles = positions[:, None] * speeds  # float32, whatever the activations are
        heads_per_group = config.num_attention_heads // config.num_key_value_heads
        return Placement(
            positions,
            cos=angles.cos().repeat(1, 2).to(self.dtype),
            sin=torch.cat([-angles.sin(), angles.sin()], dim=1).to(self.dtype),
            attend=attention_under(mask, heads_per_group, self.dtype, self.rounds_attention),
            visible=mask.shape[1],
        )
