"""The training loop, with validation and checkpoints."""

import hashlib
import math
import pickle
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import torch
from torch import Tensor

from studybot.decoder.decoder import Decoder
from studybot.errors import InputError
from studybot.training.options import TrainingOptions

CHECKPOINT_FILE = "checkpoint.pt"
_WARM_UP_SHARE = 0.04
_VALIDATIONS = 6
_CHECKPOINT_STEPS = 10


class _Weighted(Protocol):
    @property
    def tokens(self) -> Tensor: ...

    @property
    def weights(self) -> Tensor: ...


Item = TypeVar("Item", bound=_Weighted)


@dataclass(frozen=True)
class Step:
    number: int
    total: int
    tokens: int
    loss: float
    validation_loss: float | None


def _weight(packs: list[Item]) -> float:
    return sum(float(pack.weights.sum()) for pack in packs)


def rate_share(done: int, steps: int) -> float:
    """Of the learning rate: it rises, then falls in a straight line to nothing."""
    return min((done + 1) / max(1.0, _WARM_UP_SHARE * steps), 1 - done / steps)


class Trainer(Generic[Item]):
    def __init__(
        self,
        decoder: Decoder,
        packs: list[Item],
        options: TrainingOptions,
        folder: Path,
        losses: Callable[[list[Item]], Iterator[Tensor]],
    ) -> None:
        """`losses` gives a summed loss for each pass that some packs need."""
        self._losses = losses
        self._decoder, self._options = decoder, options
        self._checkpoint = folder / CHECKPOINT_FILE
        self._trained = {name: tensor for name, tensor in decoder.named_parameters() if tensor.requires_grad}
        self._optimiser = torch.optim.AdamW(
            self._trained.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True
        )
        rng = random.Random(options.seed)
        epochs = (packs if options.in_order else rng.sample(packs, len(packs)) for _ in range(options.epochs))
        order = [pack for epoch in epochs for pack in epoch]
        self._batches = [order[at : at + options.batch] for at in range(0, len(order), options.batch)]
        # A constant divisor gives each token the same say, whichever batch it falls in.
        self._mean_batch_weight = _weight(order) / len(self._batches)
        contents = b"".join(pack.tokens.numpy().tobytes() for pack in packs)
        self._identity = hashlib.sha256(options.model_dump_json().encode() + contents).hexdigest()
        self._done = 0

    def resume(self) -> None:
        try:
            saved = torch.load(self._checkpoint, map_location=self._decoder.device, weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(
                f"There is no usable checkpoint in {self._checkpoint.parent}.", "Start without --resume."
            ) from error
        if saved["identity"] != self._identity:
            raise InputError(
                "The checkpoint was made with other examples or options.",
                f"Resume with the same examples and {saved['options']}, or start in another folder.",
            )
        self._decoder.load_state_dict(saved["weights"], strict=False)
        self._optimiser.load_state_dict(saved["optimiser"])
        self._done = saved["done"]

    def run(self, validation: list[Item]) -> Iterator[Step]:
        total = len(self._batches)
        for batch in self._batches[self._done :]:
            loss = self._learn(batch)
            self._done += 1
            if self._done % _CHECKPOINT_STEPS == 0 or self._done == total:
                self._save()
            validates = validation and (
                self._done % math.ceil(total / _VALIDATIONS) == 0 or self._done == total
            )
            tokens = sum(len(pack.tokens) for pack in batch)
            yield Step(self._done, total, tokens, loss, self.mean_loss(validation) if validates else None)

    @torch.no_grad()
    def mean_loss(self, packs: list[Item]) -> float:
        return sum(map(float, self._losses(packs))) / _weight(packs)

    def _learn(self, batch: list[Item]) -> float:
        total_loss = 0.0
        for loss in self._losses(batch):
            (loss / self._mean_batch_weight).backward()  # type: ignore[no-untyped-call]
            total_loss += loss.item()
        torch.nn.utils.clip_grad_norm_(self._trained.values(), 1.0)
        share = rate_share(self._done, len(self._batches))
        self._optimiser.param_groups[0]["lr"] = self._options.learning_rate * share
        self._optimiser.step()
        self._optimiser.zero_grad()
        return total_loss / _weight(batch)

    def _save(self) -> None:
        saved = {
            "identity": self._identity,
            "options": self._options.model_dump(),
            "done": self._done,
            "weights": {name: tensor.detach() for name, tensor in self._trained.items()},
            "optimiser": self._optimiser.state_dict(),
        }
        unfinished = self._checkpoint.with_suffix(".part")
        torch.save(saved, unfinished)
        unfinished.replace(self._checkpoint)
