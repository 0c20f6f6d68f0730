"""Small trained classifiers that read the decoder's frozen states, to say what it has understood."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from studybot.errors import ModelError


class Opinion(NamedTuple):
    """The decoder, about to reply to a yes-or-no request."""

    log_odds: float  # of Yes against No
    states: Tensor | None  # (layers, width), each of length 1; another engine doesn't give them


@dataclass(frozen=True)
class Head:
    weights: Tensor  # (layers, width)
    with_states: Tensor  # (2,): the weight of the opinion's own log odds, and the bias
    alone: Tensor  # the same, for an opinion without states

    def log_odds(self, opinion: Opinion) -> float:
        if opinion.states is None:
            return float(self.alone[0] * opinion.log_odds + self.alone[1])
        if opinion.states.shape != self.weights.shape:
            raise ModelError("The adapter's heads don't fit this model.", "Use the model it was trained on.")
        seen = (self.weights * opinion.states).sum()
        return float(seen + self.with_states[0] * opinion.log_odds + self.with_states[1])


def save_heads(heads: dict[str, Head], file: Path) -> None:
    parts = {f"{name}.{part}": tensor for name, head in heads.items() for part, tensor in vars(head).items()}
    kinds = {name: torch.float16 if name.endswith(".weights") else torch.float32 for name in parts}
    save_file({name: tensor.to(kinds[name]).contiguous() for name, tensor in parts.items()}, file)


def read_heads(file: Path) -> dict[str, Head]:
    try:
        tensors = {name: tensor.float() for name, tensor in load_file(file).items()}
        names = {name.partition(".")[0] for name in tensors}
        return {name: Head(*(tensors[f"{name}.{part}"] for part in Head.__annotations__)) for name in names}
    except (OSError, SafetensorError, KeyError) as error:
        raise ModelError(f"Can't read the heads in {file} ({error}).", "Train them again.") from error
