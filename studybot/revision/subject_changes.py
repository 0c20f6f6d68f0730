"""Finds where a text moves on to another subject, by where its passages' vectors change."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from studybot.types import Passage


def cut_by_subject(
    passages: Sequence[Passage], vectors: NDArray[np.float32], count: int, is_even: bool = False
) -> list[list[int]]:
    """The passages' positions in `count` runs, of like length if `is_even`. Files are joined last."""
    sizes = np.array([max(1, len(passage.text.split())) for passage in passages])

    def cost(first: list[int], second: list[int]) -> float:
        """Ward's: how much the spread about the mean grows if they are joined."""
        apart = vectors[first].mean(0) - vectors[second].mean(0)
        is_across = passages[first[-1]].source != passages[second[0]].source
        one, other = sizes[first].sum(), sizes[second].sum()
        growth = float(apart @ apart / (1 / one + 1 / other))
        return growth * float(one + other if is_even else 1) + 1e15 * is_across

    runs = [[at] for at in range(len(passages))]
    costs = [*map(cost, runs, runs[1:])]
    while len(runs) > max(1, count):
        at = costs.index(min(costs))
        runs[at : at + 2] = [runs[at] + runs[at + 1]]
        near = runs[max(0, at - 1) : at + 2]
        costs[max(0, at - 1) : at + 2] = map(cost, near, near[1:])
    return runs
