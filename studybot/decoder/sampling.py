"""Choosing the next token."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.0  # 0 is greedy
    top_k: int | None = None
    top_p: float | None = None
    seed: int | None = None

    @property
    def is_greedy(self) -> bool:
        return self.temperature == 0

    def probabilities(self, logits: Tensor) -> Tensor:
        """The (vocabulary,) distribution that is drawn from, for a temperature above 0."""
        ranked, order = logits.cpu().double().sort(descending=True)
        ranked = (ranked - ranked[0]) / self.temperature
        if self.top_k is not None:
            ranked[self.top_k :] = -torch.inf
        if self.top_p is not None:
            shares = ranked.softmax(-1)
            ranked[shares.cumsum(-1) - shares >= self.top_p] = -torch.inf
        return torch.empty_like(ranked).scatter_(0, order, ranked.softmax(-1))

    def new_generator(self) -> torch.Generator:
        generator = torch.Generator()
        if self.seed is None:
            generator.seed()
        else:
            generator.manual_seed(self.seed)
        return generator

    def choices(self, rows: Tensor, generator: torch.Generator) -> Iterator[int]:
        """A token for each row of logits, in one trip from the device. Only those reached are drawn."""
        if self.is_greedy:
            return iter(rows.argmax(-1).tolist())
        return (int(torch.multinomial(self.probabilities(row), 1, generator=generator)) for row in rows.cpu())
