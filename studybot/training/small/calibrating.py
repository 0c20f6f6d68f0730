"""Fits the decision to decline on examples that training never saw."""

from collections.abc import Iterator

import torch
from sklearn.linear_model import LogisticRegression

from studybot.answering.confidence import Calibration, Signals
from studybot.answering.own_engine import log_odds_against
from studybot.answering.prompt import decline_token
from studybot.decoder.decoder import Decoder
from studybot.decoder.tokenizer import Tokenizer
from studybot.training.small.examples import Example
from studybot.training.small.losses import target_logits
from studybot.training.small.packing import pack, rows

_LEAST_OF_EACH = 20
_DECODER_ALONE = Calibration(decline=-1.0, relevance=0.0)


def observe(decoder: Decoder, tokenizer: Tokenizer, example: Example) -> Iterator[tuple[Signals, bool]]:
    """For each question, its signals and whether it has an answer."""
    # Only the first token of each reply is wanted, so no answer need be fed.
    unanswered = [asked.model_copy(update={"answer": None}) for asked in example.questions]
    (row,) = rows([pack(example.model_copy(update={"questions": unanswered}), tokenizer)])
    with torch.no_grad():
        logits = target_logits(decoder, row)
    for asked, first in zip(example.questions, logits, strict=True):
        decline = -log_odds_against(first, decline_token(tokenizer))
        yield Signals(decline, *(asked.search or (0, 0, 0))), asked.answer is not None


def fit(observed: list[tuple[Signals, bool]]) -> Calibration:
    answerable = [has_answer for _, has_answer in observed]
    if min(answerable.count(True), answerable.count(False)) < _LEAST_OF_EACH:
        return _DECODER_ALONE
    regression = LogisticRegression(max_iter=1000, class_weight="balanced").fit(
        [signals for signals, _ in observed], answerable
    )
    weights = {
        name: round(float(weight), 4)
        for name, weight in zip(Signals._fields, regression.coef_[0], strict=True)
    }
    return Calibration(**weights, bias=round(float(regression.intercept_[0]), 4))
