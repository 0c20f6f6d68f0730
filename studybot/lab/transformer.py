"""The encoder-decoder of "Attention Is All You Need" (Vaswani and others, 2017), with its section numbers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

PAD, START, END = 0, 1, 2
Norm = Literal["pre", "post"]


@dataclass(frozen=True)
class Size:
    """By default the paper's base model."""

    vocabulary: int = 37_000
    d_model: int = 512
    d_ff: int = 2048
    heads: int = 8
    layers: int = 6
    dropout: float = 0.1
    norm: Norm = "post"


def sinusoids(length: int, d_model: int) -> Tensor:
    """3.5: (length, d_model), with sines in the even columns and cosines in the odd ones."""
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, d_model, 2) / d_model)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


def padding_mask(tokens: Tensor) -> Tensor:
    """(batch, 1, 1, keys), true where a key is hidden."""
    return (tokens == PAD)[:, None, None]


def causal_mask(length: int) -> Tensor:
    """3.2.3: (queries, keys), true where the key comes after the query."""
    return torch.ones(length, length, dtype=torch.bool).triu(1)


class MultiHeadAttention(nn.Module):
    """3.2"""

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.heads = size.heads
        self.query, self.key, self.value, self.output = (
            nn.Linear(size.d_model, size.d_model, bias=False) for _ in range(4)
        )
        self.weights = torch.empty(0)  # (batch, heads, queries, keys) of the latest call, to be looked at

    def forward(self, x: Tensor, memory: Tensor, hidden: Tensor) -> Tensor:
        def by_head(states: Tensor) -> Tensor:
            return states.unflatten(-1, (self.heads, -1)).transpose(1, 2)  # type: ignore[no-any-return,no-untyped-call]

        queries, keys, values = by_head(self.query(x)), by_head(self.key(memory)), by_head(self.value(memory))
        scores = queries @ keys.mT / math.sqrt(keys.shape[-1])
        weights = scores.masked_fill(hidden, -math.inf).softmax(-1)
        self.weights = weights.detach()
        return self.output.forward((weights @ values).transpose(1, 2).flatten(2))


def feed_forward(size: Size) -> nn.Module:
    """3.3"""
    return nn.Sequential(nn.Linear(size.d_model, size.d_ff), nn.ReLU(), nn.Linear(size.d_ff, size.d_model))


class AddAndNorm(nn.Module):
    """3.1. The paper normalises after the sum. Most later models normalise the sub-layer's input."""

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.is_pre = size.norm == "pre"
        self.norm, self.dropout = nn.LayerNorm(size.d_model), nn.Dropout(size.dropout)

    def forward(self, x: Tensor, sublayer: Callable[[Tensor], Tensor]) -> Tensor:
        if self.is_pre:
            return x + self.dropout.forward(sublayer(self.norm(x)))
        return self.norm.forward(x + self.dropout(sublayer(x)))


class EncoderLayer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.attention, self.feed_forward = MultiHeadAttention(size), feed_forward(size)
        self.first, self.second = AddAndNorm(size), AddAndNorm(size)

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        x = self.first(x, lambda x: self.attention(x, x, padding))
        return self.second.forward(x, self.feed_forward)


class DecoderLayer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.attention, self.cross_attention = MultiHeadAttention(size), MultiHeadAttention(size)
        self.feed_forward = feed_forward(size)
        self.first, self.second, self.third = AddAndNorm(size), AddAndNorm(size), AddAndNorm(size)

    def forward(self, x: Tensor, future: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        x = self.first(x, lambda x: self.attention(x, x, future))
        x = self.second(x, lambda x: self.cross_attention(x, memory, padding))
        return self.third.forward(x, self.feed_forward)


class Transformer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size = size
        # 3.4: one matrix embeds the source and the target, and scores the next token.
        self.embedding = nn.Embedding(size.vocabulary, size.d_model)
        nn.init.normal_(self.embedding.weight, std=size.d_model**-0.5)
        self.dropout = nn.Dropout(size.dropout)
        self.encoder = nn.ModuleList(EncoderLayer(size) for _ in range(size.layers))
        self.decoder = nn.ModuleList(DecoderLayer(size) for _ in range(size.layers))
        # With pre-norm, nothing else would normalise the last sum.
        self.encoder_norm, self.decoder_norm = (
            nn.LayerNorm(size.d_model) if size.norm == "pre" else nn.Identity() for _ in range(2)
        )

    def embed(self, tokens: Tensor) -> Tensor:
        d_model = self.size.d_model
        return self.dropout.forward(
            self.embedding(tokens) * math.sqrt(d_model) + sinusoids(tokens.shape[1], d_model)
        )

    def encode(self, source: Tensor) -> Tensor:
        """(batch, source length) tokens to (batch, source length, d_model) states."""
        x = self.embed(source)
        for layer in self.encoder:
            x = layer(x, padding_mask(source))
        return self.encoder_norm.forward(x)

    def decode(self, target: Tensor, memory: Tensor, source: Tensor) -> Tensor:
        """The (batch, target length, vocabulary) logits of each next token."""
        x = self.embed(target)
        for layer in self.decoder:
            x = layer(x, causal_mask(target.shape[1]), memory, padding_mask(source))
        return self.decoder_norm.forward(x) @ self.embedding.weight.T

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """Training sees the whole target at once; the causal mask keeps it from copying."""
        return self.decode(target, self.encode(source), source)

    @torch.no_grad()
    def translate(self, source: Tensor, most_tokens: int) -> Tensor:
        """Greedy, one token a pass. Each row opens with START."""
        memory, target = self.encode(source), torch.full((len(source), 1), START)
        while target.shape[1] <= most_tokens and not (target == END).any(1).all():
            target = torch.cat([target, self.decode(target, memory, source)[:, -1:].argmax(-1)], dim=1)
        return target
