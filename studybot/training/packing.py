"""Lays an example out as one row of tokens, in which each question sees the passages and only itself."""

from dataclasses import dataclass

import torch
from torch import Tensor

from studybot.answering import prompt
from studybot.model.tokenizer import Tokenizer
from studybot.training.examples import Example

# The first tokens decide whether to answer and from where; the rest are mostly copied.
_OPENING_WEIGHTS = [5.0, 2.0, 2.0, 2.0]
_LENGTH_STEP = 16  # oneDNN compiles a kernel for each new shape


@dataclass(frozen=True)
class Pack:
    tokens: Tensor  # (tokens,)
    positions: Tensor  # (tokens,): each question starts where the passages end
    owners: Tensor  # (tokens,): 0 for the passages, n for the nth question
    predictors: Tensor  # (targets,): the index of the token before each target
    targets: Tensor  # (targets,)
    weights: Tensor  # (targets,)
    openings: list[int]  # for each question, the index among the targets of its first one

    def mask(self) -> Tensor:
        """(tokens, tokens), true where the row's token may see the column's."""
        return ((self.owners[:, None] == self.owners) | (self.owners == 0)).tril()


def pack(example: Example, tokenizer: Tokenizer) -> Pack:
    tokens = prompt.passage_tokens(tokenizer, example.passages)
    shared = len(tokens)
    positions, owners = list(range(shared)), [0] * shared
    predictors: list[int] = []
    targets: list[int] = []
    weights: list[float] = []
    openings = []
    for owner, asked in enumerate(example.questions, start=1):
        question = prompt.question_tokens(tokenizer, asked.question)
        reply = (
            [*tokenizer.encode(asked.answer), tokenizer.end]
            if asked.answer
            else [prompt.decline_token(tokenizer)]
        )
        branch = question + reply[:-1]
        openings.append(len(targets))
        predictors += range(len(tokens) + len(question) - 1, len(tokens) + len(branch))
        targets += reply
        weights += (_OPENING_WEIGHTS + [1.0] * len(reply))[: len(reply)]
        tokens += branch
        positions += range(shared, shared + len(branch))
        owners += [owner] * len(branch)
    padding = [0] * (-len(tokens) % _LENGTH_STEP)  # at the end, where no other token can see it
    columns = (tokens + padding, positions + padding, owners + padding, predictors, targets, weights)
    return Pack(*map(torch.tensor, columns), openings=openings)  # type: ignore[arg-type, misc]
