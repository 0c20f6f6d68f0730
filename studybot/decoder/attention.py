"""Grouped-query attention: (batch, heads, tokens, size) queries over fewer heads of keys and values."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F

Attend = Callable[[Tensor, Tensor, Tensor], Tensor]

_QUERIES_AT_ONCE = 128
_FEW_QUERIES, _FUSED_QUERIES = 16, 256


def attention_under(mask: Tensor, heads_per_group: int, dtype: torch.dtype, may_round: bool) -> Attend:
    """`mask` is (queries, keys), true where attention is allowed, and never allows the future.

    It is always explicit, since `is_causal` aligns its triangle wrongly after a cached prefix.
    `may_round` allows bfloat16 within, for a CPU on which that is native.
    """
    penalty = torch.zeros_like(mask, dtype=dtype).masked_fill_(~mask, -torch.inf)
    if may_round and len(mask) > _FEW_QUERIES and not torch.is_grad_enabled():
        return partial(_in_bfloat16, penalty.bfloat16())
    suits_fused = dtype == torch.float32 and len(mask) <= _FUSED_QUERIES and not torch.is_grad_enabled()
    if mask.device.type == "cpu" and len(mask) > _FEW_QUERIES and not suits_fused:
        return partial(_in_blocks, penalty)
    return partial(_fused, penalty.repeat(heads_per_group, 1))


def _fused(penalty: Tensor, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """A group's heads pass as further queries of one head, so its keys are read once and never copied."""
    grouped = queries.reshape(len(keys), keys.shape[1], len(penalty), -1)
    return F.scaled_dot_product_attention(grouped, keys, values, penalty).reshape(queries.shape)


def _in_bfloat16(penalty: Tensor, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    return _in_blocks(penalty, queries.bfloat16(), keys.bfloat16(), values.bfloat16()).to(queries.dtype)


def _in_blocks(penalty: Tensor, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """On a CPU the fused kernel computes the masked future, and is slow in bfloat16 and in reverse."""
    batch, heads, tokens, size = queries.shape
    groups, earlier = keys.shape[1], keys.shape[2] - tokens
    blocks, start = [], 0
    for block in (queries * size**-0.5).split(_QUERIES_AT_ONCE, dim=2):
        end = start + block.shape[2]
        seen = earlier + end
        scores = block.reshape(batch, groups, -1, size) @ keys[:, :, :seen].mT
        shares = (scores.view(batch, heads, -1, seen) + penalty[start:end, :seen]).softmax(-1)
        mixed = shares.view(batch, groups, -1, seen) @ values[:, :, :seen]
        blocks.append(mixed.view(batch, heads, -1, size))
        start = end
    return torch.cat(blocks, dim=2)
