"""Grouped-query attention: (batch, heads, tokens, size) queries over fewer heads of keys and values."""

import torch
from torch import Tensor
from torch.nn import functional as F

_QUERIES_AT_ONCE = 128


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
    """`mask` is (queries, keys), true where attention is allowed, and never allows the future."""
    if mask is not None and queries.device.type == "cpu" and queries.shape[2] == keys.shape[2]:
        return _in_blocks(queries, keys, values, mask)
    is_causal = mask is None and queries.shape[2] > 1
    return F.scaled_dot_product_attention(
        queries, keys, values, attn_mask=mask, is_causal=is_causal, enable_gqa=True
    )


def _in_blocks(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """For training on a CPU, where the fused kernel computes the masked future and is slow in reverse."""
    batch, heads, tokens, size = queries.shape
    groups = keys.shape[1]
    penalty = torch.zeros_like(mask, dtype=queries.dtype).masked_fill_(~mask, -torch.inf)
    blocks, start = [], 0
    for block in (queries * size**-0.5).split(_QUERIES_AT_ONCE, dim=2):
        end = min(tokens, start + _QUERIES_AT_ONCE)
        scores = block.reshape(batch, groups, -1, size) @ keys[:, :, :end].mT
        shares = (scores.view(batch, heads, -1, end) + penalty[start:end, :end]).softmax(-1)
        blocks.append((shares.view(batch, groups, -1, end) @ values[:, :, :end]).view(batch, heads, -1, size))
        start = end
    return torch.cat(blocks, dim=2)
