"""Lays examples out as one row of tokens, in which each question sees its passages and only itself."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from studybot.answering import prompt
from studybot.decoder.tokenizer import Tokenizer
from studybot.training.small.examples import Example

# The first tokens decide whether to answer and from where; the rest are mostly copied.
_OPENING_WEIGHTS = [5.0, 2.0, 2.0, 2.0]
_ROW_TOKENS = 512  # shorter rows leave the matrix products idle, and attention grows with the square
_LENGTH_STEP = 16  # oneDNN compiles a kernel for each new shape


@dataclass(frozen=True)
class Pack:
    tokens: Tensor  # (tokens,)
    positions: Tensor  # (tokens,): each question starts where the passages end
    examples: Tensor  # (tokens,): which example of the row each belongs to
    owners: Tensor  # (tokens,): 0 for the passages, n for the nth question
    predictors: Tensor  # (targets,): the index of the token before each target
    targets: Tensor  # (targets,)
    weights: Tensor  # (targets,)

    def mask(self) -> Tensor:
        """(tokens, tokens), true where the row's token may see the column's."""
        related = (self.owners[:, None] == self.owners) | (self.owners == 0)
        return (related & (self.examples[:, None] == self.examples)).tril()


def pack(example: Example, tokenizer: Tokenizer) -> Pack:
    tokens = prompt.passage_tokens(tokenizer, example.passages)
    shared = len(tokens)
    positions, owners = list(range(shared)), [0] * shared
    predictors: list[int] = []
    targets: list[int] = []
    weights: list[float] = []
    for owner, asked in enumerate(example.questions, start=1):
        question = prompt.request_tokens(tokenizer, prompt.to_answer(asked.question))
        reply = (
            [*tokenizer.encode(asked.answer), tokenizer.end]
            if asked.answer
            else [prompt.decline_token(tokenizer)]
        )
        branch = question + reply[:-1]
        predictors += range(len(tokens) + len(question) - 1, len(tokens) + len(branch))
        targets += reply
        weights += (_OPENING_WEIGHTS + [1.0] * len(reply))[: len(reply)]
        tokens += branch
        positions += range(shared, shared + len(branch))
        owners += [owner] * len(branch)
    columns = (tokens, positions, [0] * len(tokens), owners, predictors, targets, weights)
    return Pack(*map(torch.tensor, columns))


def rows(packs: list[Pack]) -> Iterator[Pack]:
    """Short examples side by side, so that they share a pass."""
    row: list[Pack] = []
    for one in packs:
        if row and sum(len(other.tokens) for other in [*row, one]) > _ROW_TOKENS:
            yield _joined(row)
            row = []
        row.append(one)
    if row:
        yield _joined(row)


def _joined(packs: list[Pack]) -> Pack:
    *starts, length = itertools.accumulate((len(one.tokens) for one in packs), initial=0)

    def padded(parts: list[Tensor]) -> Tensor:
        return F.pad(torch.cat(parts), (0, -length % _LENGTH_STEP))  # at the end, where no token can see it

    return Pack(
        tokens=padded([one.tokens for one in packs]),
        positions=padded([one.positions for one in packs]),
        examples=padded([one.examples + number for number, one in enumerate(packs)]),
        owners=padded([one.owners for one in packs]),
        predictors=torch.cat([one.predictors + start for one, start in zip(packs, starts, strict=True)]),
        targets=torch.cat([one.targets for one in packs]),
        weights=torch.cat([one.weights for one in packs]),
    )
