"""Measurements inside our decoder: its attention weights, and what its KV cache saves."""

import time
from collections.abc import Callable
from statistics import median

import torch
from torch import Tensor, nn

from studybot.decoder.cache import KVCache
from studybot.decoder.decoder import Decoder, Placement
from studybot.lab.results import CacheTiming
from studybot.runtime.turns import model_turn

_LENGTHS, _REPEATS = (8, 32, 64, 128, 192, 256, 384), 3


@model_turn()  # an answer in another thread would run into the hooks
@torch.inference_mode()
def attention_weights(decoder: Decoder, tokens: list[int], first_query: int = 0) -> Tensor:
    """(layers, heads, queries, keys). The fast kernels never form these, so they are worked out here."""
    layers: list[Tensor] = []

    def listen(
        _: nn.Module, given: tuple[Tensor, Placement, KVCache | None]
    ) -> tuple[Tensor, Placement, KVCache | None]:
        x, placement, cache = given

        def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
            shared = keys[0].repeat_interleave(queries.shape[1] // keys.shape[1], dim=0)
            scores = (queries[0, :, first_query:].float() @ shared.float().mT / keys.shape[-1] ** 0.5).cpu()
            layers.append(
                scores.masked_fill(
                    torch.ones_like(scores[0]).triu(1 + first_query).bool(), -torch.inf
                ).softmax(-1)
            )
            return placement.attend(queries, keys, values)

        return x, placement._replace(attend=attend), cache

    hooks = [layer.register_forward_pre_hook(listen) for layer in decoder.layers]
    try:
        decoder(torch.tensor(tokens, device=decoder.device))
    finally:
        for hook in hooks:
            hook.remove()
    return torch.stack(layers)


@model_turn()
@torch.inference_mode()
def next_logits(decoder: Decoder, tokens: list[int], cache: KVCache | None = None) -> Tensor:
    logits: Tensor = decoder.head(decoder(torch.tensor(tokens, device=decoder.device), cache)[-1:])
    return logits[0].float().cpu()  # the copy also waits for a GPU to finish


@torch.inference_mode()
def time_the_cache(decoder: Decoder, progress: Callable[[str, float], None]) -> CacheTiming:
    """With the cache a step reads one token, and without it all of them. Which tokens makes no difference."""
    tokens = [at % decoder.config.vocab_size for at in range(max(_LENGTHS))]
    with model_turn():
        cache = decoder.new_cache(len(tokens))
    next_logits(decoder, tokens, cache)

    @model_turn()  # one at a time, so that a question needn't wait for the whole experiment
    def milliseconds(length: int, cached: bool) -> float:
        cache.length, started = length - 1, time.perf_counter()
        next_logits(decoder, tokens[length - 1 if cached else 0 : length], cache if cached else None)
        return 1000 * (time.perf_counter() - started)

    spans: dict[bool, list[float]] = {True: [], False: []}
    for done, length in enumerate(_LENGTHS):
        progress(f"{length} tokens", done / len(_LENGTHS))
        for cached, found in spans.items():
            found.append(round(median(milliseconds(length, cached) for _ in range(_REPEATS)), 1))
    return CacheTiming(lengths=[*_LENGTHS], cached_ms=spans[True], uncached_ms=spans[False])
