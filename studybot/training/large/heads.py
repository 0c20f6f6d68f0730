"""Fits a head: ridge regression on the states of the middle layers, beside the decoder's own log odds."""

from typing import NamedTuple

import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from torch import Tensor

from studybot.decoder.heads import Head, Opinion

_LAYERS = (0.4, 0.8)  # shares of the depth: the middle layers judge better than the last
_RIDGE = 0.3


class Observed(NamedTuple):
    course: str
    truth: bool
    opinion: Opinion
    margin: float = 1.0  # how far to its own side its score is meant to be


class Fitted(NamedTuple):
    head: Head
    unseen: Tensor  # (examples,): the log odds of each, from a head that was fitted without its course
    # Areas under the ROC curve.
    untrained_area: float
    trained_area: float


def fit(observed: list[Observed], ridge: float = _RIDGE) -> Fitted:
    states = torch.stack([one.opinion.states for one in observed if one.opinion.states is not None])
    first, last = (round(share * states.shape[1]) for share in _LAYERS)
    used = states[:, first:last].flatten(1)
    mean, spread = used.mean(0), used.std(0).clamp(min=1e-6) * used.shape[1] ** 0.5
    rows = (used - mean) / spread
    # It is solved over the examples, which are far fewer than the weights.
    likeness, truths = (rows @ rows.T).double(), torch.tensor([one.truth for one in observed])
    targets = torch.tensor([one.margin if one.truth else -one.margin for one in observed]).double()
    own, scores = torch.tensor([one.opinion.log_odds for one in observed]), torch.empty(len(observed))
    for course in {one.course for one in observed}:
        left_out = torch.tensor([one.course == course for one in observed])
        shares = _shares(likeness[~left_out][:, ~left_out], targets[~left_out], ridge)
        scores[left_out] = (likeness[left_out][:, ~left_out] @ shares).float()
    # Scores on the examples that it was fitted to would be too sure, so the scale comes from the others.
    scale, own_weight, offset = _logistic(torch.stack([scores, own], dim=1), truths)
    direction = scale * (rows.T @ _shares(likeness, targets, ridge).float()) / spread
    weights = torch.zeros(states.shape[1:])
    weights[first:last] = direction.view(last - first, -1)
    head = Head(
        weights, torch.stack([own_weight, offset - direction @ mean]), _logistic(own[:, None], truths)
    )
    unseen = scale * scores + own_weight * own + offset
    return Fitted(head, unseen, float(roc_auc_score(truths, own)), float(roc_auc_score(truths, unseen)))


def _shares(likeness: Tensor, targets: Tensor, ridge: float) -> Tensor:
    shares: Tensor = torch.linalg.solve(likeness + ridge * torch.eye(len(likeness)), targets - targets.mean())
    return shares


def _logistic(scores: Tensor, truths: Tensor) -> Tensor:
    """A weight for each column, then the bias, as if both outcomes were as common."""
    regression = LogisticRegression(C=10, class_weight="balanced").fit(scores.numpy(), truths.numpy())
    return torch.tensor([*regression.coef_[0], *regression.intercept_], dtype=torch.float32)
