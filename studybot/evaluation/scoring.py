"""Grades answers against their keys."""

import re
from typing import Literal

from studybot.evaluation.questions import Question
from studybot.text.quoting import MARKER
from studybot.text.words import squash
from studybot.types import Answer, Value

_OPENING_QUOTATION = re.compile(r"(?:Yes\. |No\. )?“.*?” \[1\]", re.DOTALL)


class Outcome(Value):
    key: Question
    answer: Answer

    @property
    def answered(self) -> bool:
        return self.answer.status == "answered"

    @property
    def correct(self) -> bool:
        return self.answered and self.key.is_answered_by(MARKER.sub("", self.answer.answer))

    @property
    def evidence_cited(self) -> bool:
        citations = self.answer.citations
        return any(
            place.is_in(cited.quote, cited.source) for place in self.key.evidence for cited in citations
        )

    @property
    def fell_back(self) -> bool:
        """An answer opens with a quotation when the decoder's own first sentence failed the support check."""
        return bool(_OPENING_QUOTATION.match(self.answer.answer))

    @property
    def own_words(self) -> bool:
        quoted = squash(" ".join(citation.quote for citation in self.answer.citations))
        return self.answered and not all(squash(part) in quoted for part in MARKER.split(self.answer.answer))


class Tally(Value):
    answerable: int
    unanswerable: int
    correct: int
    declined: int  # of the unanswerable
    wrong: int  # answered and not correct
    evidence_cited: int
    own_words: int
    fell_back: int


class Failure(Value):
    fault: Literal["wrong", "declined", "should have declined"]
    kind: str
    question: str
    expected: str | None
    answer: str


class Report(Value):
    total: Tally
    kinds: dict[str, Tally]
    failures: list[Failure]


def tally(outcomes: list[Outcome]) -> Tally:
    unanswerable = [outcome for outcome in outcomes if outcome.key.answer is None]
    return Tally(
        answerable=len(outcomes) - len(unanswerable),
        unanswerable=len(unanswerable),
        correct=sum(outcome.correct for outcome in outcomes),
        declined=sum(not outcome.answered for outcome in unanswerable),
        wrong=sum(outcome.answered and not outcome.correct for outcome in outcomes),
        evidence_cited=sum(outcome.evidence_cited for outcome in outcomes),
        own_words=sum(outcome.own_words for outcome in outcomes),
        fell_back=sum(outcome.fell_back for outcome in outcomes),
    )


def report_on(outcomes: list[Outcome]) -> Report:
    kinds = sorted({_kind(outcome) for outcome in outcomes})
    return Report(
        total=tally(outcomes),
        kinds={kind: tally([outcome for outcome in outcomes if _kind(outcome) == kind]) for kind in kinds},
        failures=[
            _failure(o) for o in outcomes if not o.correct and (o.answered or o.key.answer is not None)
        ],
    )


def _kind(outcome: Outcome) -> str:
    return outcome.key.kind.strip().lower() or (
        "unanswerable" if outcome.key.answer is None else "answerable"
    )


def _failure(outcome: Outcome) -> Failure:
    key = outcome.key
    return Failure(
        fault="should have declined" if key.answer is None else "wrong" if outcome.answered else "declined",
        kind=_kind(outcome),
        question=key.question,
        expected=key.answer,
        answer=outcome.answer.answer,
    )
