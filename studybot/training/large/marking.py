"""Trains the marker's heads, on pupils' replies and on the model-written ones of two TOML files."""

import math
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch

from studybot.answering.marking import (
    MARKING,
    SURE_OF_NO,
    SURE_OF_YES,
    marking_key,
    whether_right,
    whether_said,
)
from studybot.answering.points import points_of
from studybot.answering.prompt import Excerpt
from studybot.decoder.heads import Head, Opinion
from studybot.text.sentences import split_sentences
from studybot.training.large.heads import Fitted, Observed, fit
from studybot.training.large.observing import Observer
from studybot.training.large.pupils import Asked
from studybot.types import Value

MARKED_REPLIES = Path(__file__).with_name("marked_replies.toml")
MARKED_POINTS = Path(__file__).with_name("marked_points.toml")
_FOLDS = 10  # of pupils' questions. Neighbours in the file are on one subject, so a fold is a run of them
# In cross-validation: the share of false cases that a head is sure are true, and the other way about.
_REPLY_ERRORS, _POINT_ERRORS = (0.07, 0.12), (0.02, 0.025)
_RIDGE = 1.0  # more than for other heads, since people disagree about these labels
# For a written reply that is right or half right. Pupils' replies alone would teach it to fail terse ones.
_WIDE_MARGIN = 2.2
_LEAST_GAP = 0.2  # between a head's two cuts, in log odds


class _Replies(Value):
    question: str
    quote: str
    answer: str
    right: list[str]
    wrong: list[str]
    partly: list[str] = []


class PointedReplies(Value):
    question: str
    answer: str
    replies: dict[str, str]  # each one's signs, as the file explains

    @property
    def points(self) -> list[str]:
        cited = " ".join(f"{sentence.removesuffix('.')} [1]." for sentence in split_sentences(self.answer))
        return [point.text for point in points_of(cited, self.question)]


Item = TypeVar("Item", _Replies, PointedReplies)


def fitted_marker(observer: Observer, pupils: list[Asked]) -> dict[str, Fitted]:
    of_pupils, points = [*observed_pupils(observer, pupils)], [*observed_points(observer)]
    replies = [*of_pupils, *observed_replies(observer)]
    # Real replies are the harder to mark, so they set the cuts.
    fitted = {"right_reply": with_cuts(fit(replies, _RIDGE), of_pupils, *_REPLY_ERRORS)}
    for matter, true in (("said_point", "+"), ("contradicted_point", "-")):
        observed = [Observed(subject, sign == true, opinion) for subject, sign, opinion in points]
        fitted[matter] = with_cuts(fit(observed), observed, *_POINT_ERRORS)
    return fitted


def observed_pupils(observer: Observer, pupils: list[Asked]) -> Iterator[Observed]:
    for number, asked in enumerate(pupils):
        requests = [whether_right(one.reply) for one in asked.replies]
        opinions = _opinions(observer, asked.question, asked.answers[0], asked.quote, requests)
        for one, opinion in zip(asked.replies, opinions, strict=True):
            yield Observed(f"pupils {number * _FOLDS // len(pupils)}", one.label == "correct", opinion)


def observed_replies(observer: Observer) -> Iterator[Observed]:
    for subject, item in items_of(MARKED_REPLIES, _Replies):
        requests = [*map(whether_right, [*item.right, *item.wrong, *item.partly])]
        opinions = _opinions(observer, item.question, item.answer, item.quote, requests)
        signs = ["+"] * len(item.right) + ["-"] * len(item.wrong) + ["+0"] * len(item.partly)
        yield from map(partial(_of_written, subject), signs, opinions)
    for subject, pointed in items_of(MARKED_POINTS, PointedReplies):
        requests = [*map(whether_right, pointed.replies)]
        opinions = _opinions(observer, pointed.question, pointed.answer, pointed.answer, requests)
        yield from map(partial(_of_written, subject), pointed.replies.values(), opinions)


def _of_written(subject: str, signs: str, opinion: Opinion) -> Observed:
    margin = _WIDE_MARGIN if "+" in signs and "-" not in signs else 1.0
    return Observed(subject, {*signs} == {"+"}, opinion, margin)


def observed_points(observer: Observer) -> Iterator[tuple[str, str, Opinion]]:
    """Each with its subject and its sign."""
    for subject, item in items_of(MARKED_POINTS, PointedReplies):
        requests = [whether_said(reply, point) for reply in item.replies for point in item.points]
        opinions = _opinions(observer, item.question, item.answer, item.answer, requests)
        for sign, opinion in zip("".join(item.replies.values()), opinions, strict=True):
            yield subject, sign, opinion


def with_cuts(fitted: Fitted, first: list[Observed], false_yes: float, false_no: float) -> Fitted:
    """Scaled so that the marker's fixed cuts make those shares of errors on the `first` of its examples."""
    scores, truths = fitted.unseen[: len(first)], torch.tensor([one.truth for one in first])
    high = float(scores[~truths].quantile(1 - false_yes))
    low = min(float(scores[truths].quantile(false_no)), high - _LEAST_GAP)
    sure_of_yes, sure_of_no = (math.log(chance / (1 - chance)) for chance in (SURE_OF_YES, SURE_OF_NO))
    scale = (sure_of_yes - sure_of_no) / (high - low)
    offset, head = sure_of_yes - scale * high, fitted.head
    scaled = Head(scale * head.weights, scale * head.with_states + torch.tensor([0, offset]), head.alone)
    return fitted._replace(head=scaled, unseen=scale * fitted.unseen + offset)


def items_of(file: Path, kind: type[Item]) -> Iterator[tuple[str, Item]]:
    for subject, items in tomllib.loads(file.read_text(encoding="utf-8")).items():
        yield from ((subject, kind.model_validate(item)) for item in items)


def _opinions(observer: Observer, question: str, answer: str, quoted: str, asked: list[str]) -> list[Opinion]:
    key = Excerpt.of(marking_key(question, answer, quoted))
    return [one.opinion for one in observer.opinions(MARKING, [key], asked)]
