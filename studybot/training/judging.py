"""Turns a practice course into yes-or-no requests with known replies, which share their passages."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from studybot.answering import prompt
from studybot.answering.alignment import Quote, align, quoted_text
from studybot.answering.drafts import split_verdict
from studybot.answering.selection import WHOLE_PASSAGES
from studybot.evaluation.questions import Evidence, Question
from studybot.text.words import content_stems
from studybot.training.courses import TrainingCourse
from studybot.training.evidence import EvidenceFinder, evidence_marks, may_answer
from studybot.types import Passage

# Of the questions of each kind. Every pass is dear, and the plain ones teach the least.
_ASKED_SHARE = {"fact": 0.4, "explain": 0.4, "multi": 0.5, "offtopic": 0.5}
_WITHHELD_SHARE = 0.2
_QUOTED_EVERY = 4


class Labelled(NamedTuple):
    matter: prompt.Matter
    request: str
    truth: bool


@dataclass
class Sitting:
    """What the decoder is asked after one reading."""

    passages: list[Passage]
    requests: list[Labelled] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(f"{passage.context}\n{passage.text}" for passage in self.passages)


def sittings(course: TrainingCourse, rng: random.Random) -> list[Sitting]:
    """Each passage is read once. A question that the course lacks goes to the passages that tempt most."""
    passages = course.passages()
    finder, count = EvidenceFinder(passages), -(-len(passages) // WHOLE_PASSAGES)
    rng.shuffle(passages)
    made = [Sitting(passages[at::count]) for at in range(count)]

    def holding(key: Question) -> Sitting | None:
        needed = finder.holders(key)
        return next((one for one in made if needed and all(p in one.passages for p in needed)), None)

    for key in course.questions:
        if rng.random() > _ASKED_SHARE.get(key.kind, 1):
            continue
        request = prompt.whether_answerable(key.question)
        if home := holding(key):
            has_verdict = split_verdict(key.answer or "")[0] is not None
            home.requests += [
                Labelled("answerable", request, True),
                Labelled("yes_or_no", request, has_verdict),
            ]
        if key.answer is None or rng.random() < _WITHHELD_SHARE:
            lacking = [one for one in made if not may_answer(key, one.text)]
            asked = set(content_stems(key.question))
            if lacking:
                nearest = max(lacking, key=lambda one: len(asked & set(content_stems(one.text))))
                nearest.requests.append(Labelled("answerable", request, False))
    for claims in course.claims:
        key = Question(question="", answer=claims.supported, evidence=[Evidence(phrase=claims.evidence)])
        if home := holding(key):
            # The false claim gets the quote that it would get in an answer, as the true one does.
            for claim, truth in ((claims.supported, True), (claims.unsupported, False)):
                quotes = align(claim, home.passages)
                if truth or not quotes:
                    quotes = _with_evidence(quotes, key, home.passages)
                request = prompt.whether_supported(claim, quoted_text(quotes))
                home.requests.append(Labelled("supported", request, truth))
    return made


def verdicts(course: TrainingCourse) -> list[Sitting]:
    """A verdict is judged from one fact and no passages: mostly an answer's sentence, sometimes its quote."""
    passages, sitting = course.passages(), Sitting([])
    for key in course.questions:
        verdict, fact = split_verdict(key.answer or "")
        if verdict is not None:
            if len(sitting.requests) % _QUOTED_EVERY == 0:
                fact = quoted_text(_with_evidence([], key, passages)) or fact
            sitting.requests.append(Labelled("verdict", prompt.for_a_verdict(key.question, fact), verdict))
    return [sitting]


def _with_evidence(quotes: list[Quote], key: Question, passages: list[Passage]) -> list[Quote]:
    """The key's own evidence takes the place of quotes that miss it."""
    evidence = [
        Quote(passage, marks.index(True), len(marks) - marks[::-1].index(True))
        for passage in passages
        if any(marks := evidence_marks(passage, key))
    ]
    return quotes if all(any(quote.holds(needed) for quote in quotes) for needed in evidence) else evidence
