"""Trains the heads that read a frozen decoder's states:

python -m studybot.training.heads --model large --out runs/large
"""

import argparse
import random
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, get_args

import torch
from torch import Tensor

from studybot.answering.decoder_choice import (
    HEADS_FILE,
    REPLY_FILE,
    TrainingCard,
    choose_decoder,
    lasting_name,
)
from studybot.answering.own_writer import OwnWriter
from studybot.answering.prompt import Matter
from studybot.decoder.adapters import WEIGHTS_FILE
from studybot.decoder.heads import Head, save_heads
from studybot.decoder.sampling import Sampling
from studybot.errors import InputError, StudybotError
from studybot.runtime.extras import require_extra
from studybot.runtime.torch_device import choose_device, keep_freed_memory
from studybot.training.courses import TrainingCourse, written_courses
from studybot.training.judging import Sitting, sittings, verdicts
from studybot.training.marking import MARKING_MATTERS, marking_sittings
from studybot.training.opinions import Observed, observe

COURSES = 6
_VERDICT_COURSES_EACH = 3  # for each one that is read, since a verdict needs no reading
_LAYERS = (0.4, 0.8)  # shares of the depth: the middle layers judge better than the last
_RIDGE = 0.3


class Fitted(NamedTuple):
    head: Head
    examples: int
    # Areas under the ROC curve. The head's is on courses that were left out of its fit, one at a time.
    untrained_area: float
    trained_area: float


def fit(observed: list[Observed]) -> Fitted:
    states = torch.stack([one.states for one in observed])  # (examples, layers, width)
    truths = torch.tensor([one.asked.truth for one in observed])
    courses = torch.tensor([one.course for one in observed])
    own = torch.tensor([one.log_odds for one in observed])
    unseen = torch.empty(len(observed))
    for left_out in (courses == course for course in sorted({one.course for one in observed})):
        weights, bias = _direction(states[~left_out], truths[~left_out])
        unseen[left_out] = (states[left_out] * weights).sum((1, 2)) + bias
    # Scores on the examples that it was fitted to would be too sure, so the scale comes from the others.
    scale, own_weight, offset = _logistic(torch.stack([unseen, own], dim=1), truths)
    weights, bias = _direction(states, truths)
    head = Head(
        scale * weights, torch.stack([own_weight, offset + scale * bias]), _logistic(own[:, None], truths)
    )
    from sklearn.metrics import roc_auc_score  # an extra, which `main` asks for by name

    areas = (float(roc_auc_score(truths, scores)) for scores in (own, scale * unseen + own_weight * own))
    return Fitted(head, len(observed), *areas)


def _direction(states: Tensor, truths: Tensor) -> tuple[Tensor, Tensor]:
    """Ridge regression, solved over the examples, which are far fewer than the weights."""
    first, last = (round(share * states.shape[1]) for share in _LAYERS)
    used = states[:, first:last].flatten(1).double()
    mean, spread = used.mean(0), used.std(0).clamp(min=1e-6) * used.shape[1] ** 0.5
    rows, targets = (used - mean) / spread, 2 * truths.double() - 1
    shares = torch.linalg.solve(rows @ rows.T + _RIDGE * torch.eye(len(rows)), targets - targets.mean())
    direction = rows.T @ shares / spread
    weights = torch.zeros(states.shape[1:])
    weights[first:last] = direction.view(last - first, -1)
    return weights, (targets.mean() - direction @ mean).float()


def _logistic(scores: Tensor, truths: Tensor) -> Tensor:
    """A weight for each column, then the bias, as if both outcomes were as common."""
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=10, class_weight="balanced").fit(scores.numpy(), truths.numpy())
    return torch.tensor([*regression.coef_[0], *regression.intercept_], dtype=torch.float32)


def train_heads(
    writer: OwnWriter,
    courses: list[TrainingCourse],
    to_read: int,
    out: Path,
    say: Callable[[str], object] = print,
    only_marking: bool = False,
) -> dict[str, Fitted]:
    """`out` becomes an adapter: the heads, with any tuning that the writer has.

    With `only_marking`, it also gets the writer's other heads and its reply adapter.
    """
    choice = writer.choice
    if to_read < 2:
        raise InputError("Heads are checked on a course that they haven't seen.", "Use two or more.")
    if choice.is_tuned and not choice.tuning:
        raise InputError(f"{choice.base} is a whole trained decoder.", "Give its base model and its adapter.")
    observed: list[Observed] = []
    # A decoder that reads picked sentences has its calibration, and gives no verdicts.
    matters = get_args(Matter) if writer.reads_whole_passages else ("supported",)
    if only_marking:
        matters, courses = MARKING_MATTERS, []
    for number, course in enumerate(courses[: _VERDICT_COURSES_EACH * to_read]):
        say(f"Course {number + 1}")
        made = (sittings(course, random.Random(number)) if number < to_read else []) + verdicts(course)
        wanted = [Sitting(one.passages, [r for r in one.requests if r.matter in matters]) for one in made]
        observed += observe(writer, wanted, number, out / "opinions")
    for number, made in enumerate(marking_sittings() if MARKING_MATTERS[0] in matters else []):
        say(f"Marked replies, subject {number + 1}")
        observed += observe(writer, made, number, out / "opinions")
    fitted = {matter: fit([one for one in observed if one.asked.matter == matter]) for matter in matters}
    heads: dict[str, Head] = {matter: result.head for matter, result in fitted.items()}
    save_heads(writer.heads | heads if only_marking else heads, out / HEADS_FILE)
    if only_marking and choice.reply_adapter and not choice.reply_adapter.parent.samefile(out):
        shutil.copyfile(choice.reply_adapter, out / REPLY_FILE)
    if choice.tuning and not choice.tuning.samefile(out):
        shutil.copyfile(choice.tuning / WEIGHTS_FILE, out / WEIGHTS_FILE)
    TrainingCard.of(lasting_name(choice.base), choice.calibration).save(out)
    return fitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="large, small, a hub name or a folder")
    parser.add_argument("--adapter", help="a folder that `studybot train` wrote, or none")
    parser.add_argument("--out", type=Path, required=True, help="a run goes on from what it finds here")
    parser.add_argument("--courses", type=int, default=COURSES, help="how many practice courses to read")
    parser.add_argument("--only-marking", action="store_true", help="keep the adapter's other heads")
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    require_extra("training")
    keep_freed_memory()
    writer = OwnWriter(choose_decoder(given.model, given.adapter), choose_device(given.device), Sampling())
    fitted = train_heads(writer, written_courses(False), given.courses, given.out, print, given.only_marking)
    for matter, result in fitted.items():
        areas = f"{result.untrained_area:.3f} untrained, {result.trained_area:.3f} trained"
        print(f"{matter}: {result.examples} examples, AUC {areas}")


if __name__ == "__main__":
    try:
        main()
    except StudybotError as error:
        sys.exit(str(error))
