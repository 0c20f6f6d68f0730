"""Several requests that go on from one reading share a pass, in which none sees another."""

import itertools

import torch
from torch import Tensor

from studybot.answering.own_engine import OwnEngine, OwnReading
from studybot.decoder.cache import KVCache
from studybot.decoder.decoder import Decoder


class _GrowingCache(KVCache):
    """Nothing is written in place, so gradients pass through it."""

    def __init__(self, reading: OwnReading) -> None:
        self._held = reading.passages.held() if reading.passages else {}

    def extend(
        self, layer: int, positions: Tensor, keys: Tensor, values: Tensor, visible: int
    ) -> tuple[Tensor, Tensor]:
        earlier_keys, earlier_values = self._held.get(layer, (keys[:, :, :0], values[:, :, :0]))
        self._held[layer] = torch.cat([earlier_keys, keys], 2), torch.cat([earlier_values, values], 2)
        return self._held[layer]


class Branches:
    @torch.no_grad()
    def __init__(self, engine: OwnEngine, reading: OwnReading, requests: list[str]) -> None:
        """The frozen decoder reads them."""
        decoder, self._cache = engine.decoder, _GrowingCache(reading)
        self._asked = [*map(reading.encoded, requests)]
        self._shared = len(reading.passages.tokens) if reading.passages else 0
        self._owners = torch.zeros(self._shared, dtype=torch.long)  # 0 for the reading, n for the nth request
        ends, trail = [at - 1 for at in itertools.accumulate(map(len, self._asked))], list[Tensor]()
        x = self._through(decoder, dict(enumerate(self._asked)), [0] * len(requests), trail, ends)
        self.logits: Tensor = decoder.head(decoder.norm(x[ends])).float().cpu()  # (requests, vocabulary)
        states = torch.stack([decoder.unturn(layer.float().cpu()) for layer in trail], dim=1)
        self.states = torch.nn.functional.normalize(states, dim=2)  # (requests, layers, width)
        self._owners[[self._shared + end for end in ends]] = -1  # the replier reads each last token again

    def reply_logits(self, replier: Decoder, replies: dict[int, list[int]]) -> Tensor:
        """(tokens, vocabulary): those that predict each token of the replies, given by their requests."""
        fed = {at: [self._asked[at][-1], *reply[:-1]] for at, reply in replies.items()}
        x = self._through(replier, fed, [len(self._asked[at]) - 1 for at in fed], [], [])
        logits: Tensor = replier.head(replier.norm(x))
        return logits.float()

    def _through(
        self,
        decoder: Decoder,
        fed: dict[int, list[int]],
        starts: list[int],
        trail: list[Tensor],
        ends: list[int],
    ) -> Tensor:
        owners = torch.tensor([at + 1 for at, tokens in fed.items() for _ in tokens])
        runs = (torch.arange(len(tokens)) + start for tokens, start in zip(fed.values(), starts, strict=True))
        positions, earlier = self._shared + torch.cat([*runs]), len(self._owners)
        self._owners = torch.cat([self._owners, owners])
        mask = ((owners[:, None] == self._owners) | (self._owners == 0)).tril(earlier)
        placement = decoder.placement(positions.to(decoder.device), mask.to(decoder.device))
        tokens = torch.tensor([token for own in fed.values() for token in own], device=decoder.device)
        x: Tensor = decoder.embedding(tokens).to(decoder.dtype)
        for layer in decoder.layers:
            x = layer(x, placement, self._cache)
            trail.append(x[ends].detach())
        return x
