"""Trains the picker: `python -m studybot.training.picker SETS OUT.safetensors`."""

import random
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import tqdm

from studybot.runtime.hub import DEFAULT_RERANKER, model_folder
from studybot.runtime.torch_device import choose_device_for_training, keep_freed_memory
from studybot.search.bert import Bert
from studybot.search.kernels import projection
from studybot.search.picker import Picker
from studybot.training.loop import rate_share
from studybot.training.lora import LowRank
from studybot.training.picker.examples import Marked, picker_examples

_RANK, _BATCH, _LEARNING_RATE = 32, 12, 1e-3
_WIDTH = 384
_UNCHANGED_LAYERS = ("encoder.layer.0.", "encoder.layer.1.")
_PASSAGE_WEIGHT, _BIAS = (
    0.3,
    -2.0,
)  # to start with, each sentence is as good as the reranker finds its passage


def _loss(picker: Picker, example: Marked) -> Tensor:
    """Evidence must beat the other sentences and "none", fixed at 0. Each score must also stand alone."""
    logits = torch.cat(picker.logits(example.question, example.passages))
    marks = logits.new_tensor(example.evidence)
    target = F.pad(marks, (0, 1), value=float(not any(example.evidence)))
    ranking = F.cross_entropy(F.pad(logits, (0, 1)), target / target.sum())
    return ranking + F.binary_cross_entropy_with_logits(logits, marks, reduction="sum") / 2


def train_picker(examples: list[Marked], out: Path, device: torch.device) -> None:
    torch.manual_seed(0)
    adapted: dict[str, LowRank] = {}

    def low_rank(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
        frozen = projection(weight, "plain", bias)
        if name.startswith(_UNCHANGED_LAYERS):
            return frozen
        assert isinstance(frozen, nn.Linear)
        adapted[name] = LowRank(frozen, _RANK)
        return adapted[name]

    head = nn.Parameter(torch.tensor([0.0] * _WIDTH + [_PASSAGE_WEIGHT, _BIAS], device=device))
    picker = Picker(Bert(model_folder(DEFAULT_RERANKER), device, False, low_rank), head)
    trained = [head, *(factor for module in adapted.values() for factor in (module.a, module.b))]
    optimiser = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    batches = [examples[at : at + _BATCH] for at in range(0, len(examples), _BATCH)]
    for done, batch in enumerate(tqdm(batches, mininterval=10)):
        for example in batch:
            (_loss(picker, example) / _BATCH).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * rate_share(done, len(batches))
        optimiser.step()
        optimiser.zero_grad()
    tensors = {"head": head.detach()}
    for name, module in adapted.items():
        tensors |= module.factors(name)
    save_file({name: tensor.cpu().half() for name, tensor in tensors.items()}, out)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    keep_freed_memory()
    train_picker(
        picker_examples(Path(sys.argv[1]), random.Random(0)), Path(sys.argv[2]), choose_device_for_training()
    )
