"""How likely it is that the picked sentences answer the question, for a decoder that reads those."""

import math
from typing import NamedTuple

from studybot.types import Value


class Signals(NamedTuple):
    decline: float  # the log odds that the decoder opens with the decline word
    relevance: float  # the picker's score for the best sentence
    topic: float  # the reranker's for the best passage; far above `relevance`, it is the sign of a near miss
    unmet_name: float  # 1 if no passage has one of the question's names, else 0


class Calibration(Value):
    """A logistic regression over `Signals`. The defaults serve a decoder that never declines."""

    decline: float = 0.0
    relevance: float = 0.5
    topic: float = 0.0
    unmet_name: float = 0.0
    bias: float = 0.0

    def confidence(self, signals: Signals) -> float:
        log_odds = self.bias + sum(getattr(self, name) * value for name, value in signals._asdict().items())
        return chance_of(log_odds)


def chance_of(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
