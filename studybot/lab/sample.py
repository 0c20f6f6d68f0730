"""What temperature, top-k and top-p do to the next token. The decoder's own sampler does the work."""

import math
import re
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional as F

from studybot.decoder.sampling import Sampling
from studybot.errors import InputError
from studybot.lab.results import Candidate, NextToken

_SHOWN = 12


def typed_logits(text: str) -> Tensor | None:
    """None unless the text is a list of numbers."""
    try:
        numbers = [float(part) for part in re.split(r"[\s,;]+", text.replace("−", "-").strip(" ()[],"))]
    except ValueError:
        return None
    if not all(map(math.isfinite, numbers)):
        raise InputError("Logits must be finite.", "Give numbers such as 2, 1, 0, -1.")
    return torch.tensor(numbers, dtype=torch.float64)


def next_token(logits: Tensor, sampling: Sampling, name_of: Callable[[int], str]) -> NextToken:
    before = Sampling(1.0).probabilities(logits)
    after = F.one_hot(logits.argmax(), len(logits)) if sampling.is_greedy else sampling.probabilities(logits)
    shown = logits.sort(descending=True, stable=True).indices[:_SHOWN].tolist()
    numbers = ({"logit": logits[at], "before": before[at], "probability": after[at]} for at in shown)
    return NextToken(
        candidates=[
            Candidate(token=name_of(at), **{name: round(float(value), 4) for name, value in stated.items()})
            for at, stated in zip(shown, numbers, strict=True)
        ]
    )
