"""How likely it is that the passages answer the question."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from studybot.types import Value
from studybot.words import content_stems, names, stem


class Signals(NamedTuple):
    decline: float  # the log odds that the decoder opens with the decline word
    relevance: float  # the reranker's score for the best passage
    unmet_words: float  # the share of the question's content words that no passage has
    unmet_name: float  # 1 if one of those is a name, else 0

    @classmethod
    def gather(cls, question: str, passages: Iterable[str], decline: float, relevance: float) -> "Signals":
        asked, offered = set(content_stems(question)), set(content_stems(" ".join(passages)))
        unmet = asked - offered
        has_unmet_name = any(stem(name) in unmet for name in names(question))
        return cls(decline, relevance, len(unmet) / max(1, len(asked)), float(has_unmet_name))


class Calibration(Value):
    """A logistic regression over `Signals`. The defaults serve a decoder that never declines."""

    decline: float = 0.0
    relevance: float = 0.5
    unmet_words: float = 0.0
    unmet_name: float = 0.0
    bias: float = 0.0

    def confidence(self, signals: Signals) -> float:
        log_odds = self.bias + sum(getattr(self, name) * value for name, value in signals._asdict().items())
        return (1 + math.tanh(log_odds / 2)) / 2
