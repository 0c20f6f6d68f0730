"""Collects the frozen decoder's opinions on the practice courses: the slow part of training heads."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from studybot.answering.prompt import Excerpt
from studybot.answering.writer import Writer
from studybot.training.judging import Labelled, Sitting


class Observed(NamedTuple):
    course: int
    asked: Labelled
    log_odds: float
    states: Tensor  # (layers, width)


def observe(writer: Writer, sittings: list[Sitting], course: int, folder: Path) -> list[Observed]:
    """Each reading's opinions are kept in `folder`, so a broken or longer run repeats none."""
    observed = []
    for sitting in sittings:
        if requests := [*dict.fromkeys(asked.request for asked in sitting.requests)]:
            kept = _opinions(writer, [*map(Excerpt.of, sitting.passages)], requests, folder)
            for asked in sitting.requests:
                at = requests.index(asked.request)
                observed.append(
                    Observed(course, asked, float(kept["log_odds"][at]), kept["states"][at].float())
                )
    return observed


def _opinions(
    writer: Writer, excerpts: list[Excerpt], requests: list[str], folder: Path
) -> dict[str, Tensor]:
    identity = repr((writer.choice.base, writer.choice.is_tuned, writer.tokens_to_read(excerpts), requests))
    file = folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.safetensors"
    if not file.exists():
        opinions = [*map(writer.read(excerpts).opinion, requests)]
        tensors = {
            "log_odds": torch.tensor([opinion.log_odds for opinion in opinions]),
            "states": torch.stack([o.states for o in opinions if o.states is not None]).half(),
        }
        folder.mkdir(parents=True, exist_ok=True)
        save_file(tensors, file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)
    return load_file(file)
