"""Turns one course into examples, by way of our own chunker, search and picker."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from studybot.answering.alignment import Quote, align
from studybot.answering.copying_writer import search_signals
from studybot.answering.prompt import Excerpt
from studybot.answering.selection import MOST_PASSAGES, excerpts_of, picked_sentences, rank_sentences
from studybot.answering.support import find_fault
from studybot.evaluation.questions import Question
from studybot.search.encoders import Embedder, Reranker
from studybot.search.picker import Picker
from studybot.storage.index.store import Store
from studybot.text.sentences import split_sentences
from studybot.training.courses.course import TrainingCourse
from studybot.training.courses.evidence import EvidenceFinder, evidence_marks, may_answer
from studybot.training.courses.searching import searcher_of
from studybot.training.small.examples import Asked, Example

_CANDIDATES = 3  # fewer than a real search reranks, which would take most of the time here
# The picker has seen these questions and is too sure of them, so counts and order are partly left to chance.
_DISTRACTORS, _SHOWN_TO_DECLINE, _SCORE_NOISE = [0, 0, 1, 1, 2, 3], [1, 1, 2, 2, 3, 4], 3.0
_WITHHELD_SHARE, _PARTIAL_SHARE = 0.15, 0.2
_CLOSEST = 3


class Encoders(NamedTuple):
    embedder: Embedder
    reranker: Reranker
    picker: Picker


class _Pick(NamedTuple):
    score: float
    quote: Quote  # one sentence


@dataclass
class _Located:
    key: Question
    claims: list[tuple[str, list[Quote]]]  # each sentence of the answer, with its support
    evidence: list[_Pick]
    others: list[_Pick]  # that don't give the answer away, best first


class Composer:
    def __init__(self, course: TrainingCourse, store: Store, encoders: Encoders) -> None:
        self._course, self._encoders = course, encoders
        self._finder = EvidenceFinder(course.passages())
        self._searcher = searcher_of(course, store, encoders.embedder, encoders.reranker)

    def for_training(self, rng: random.Random, uses: int) -> Iterator[Example]:
        located = list(filter(None, map(self._locate, self._course.questions)))
        for lead in located * uses:
            yield self._answering(lead, located, rng) if lead.claims else self._declining(lead, rng)
            if lead.claims and lead.others and rng.random() < _WITHHELD_SHARE:
                yield self._declining(lead, rng)

    def as_asked(self, key: Question, withhold: bool = False) -> Example | None:
        """One question with just what a real search shows the decoder, or that less its evidence."""
        hits = self._searcher.search(key.question, 2 * MOST_PASSAGES)
        if withhold:
            hits = [hit for hit in hits if not may_answer(key, hit.passage.text)]
        hits = hits[:MOST_PASSAGES]
        selection = picked_sentences(key.question, hits, self._encoders.picker.scores)
        if selection is None:
            return None
        has_evidence = any(evidence_marks(quote.passage, key)[quote.start] for quote in selection.shown)
        if not has_evidence and may_answer(key, "\n".join(excerpt.text for excerpt in selection.excerpts)):
            return None
        answer, signals = key.answer if has_evidence else None, search_signals(key.question, selection)
        asked = Asked(question=key.question, answer=answer, search=signals)
        return Example(passages=selection.excerpts, questions=[asked], origin=self._course.origin)

    def _answering(self, lead: _Located, located: list[_Located], rng: random.Random) -> Example:
        claims, evidence = lead.claims, lead.evidence
        # Search may find only a part of the evidence, and the rest of the answer must then go unsaid.
        first = [pick for pick in evidence if any(quote.holds(pick.quote) for quote in claims[0][1])]
        later = [quote for _, quotes in claims[1:] for quote in quotes]
        if (
            later
            and rng.random() < _PARTIAL_SHARE
            and not any(q.holds(p.quote) for q in later for p in first)
        ):
            claims, evidence = claims[:1], first or evidence
        picks = evidence + lead.others[: rng.choice(_DISTRACTORS)]
        picks.sort(key=lambda pick: rng.gauss(-pick.score, _SCORE_NOISE))
        asked = [Asked(question=lead.key.question, answer=" ".join(claim for claim, _ in claims))]
        # A near miss that shares these sentences costs only the tokens of its question.
        shown, text = {pick.quote.text for pick in picks}, _text_of(picks)
        near_misses = [
            other.key
            for other in located
            if any(pick.quote.text in shown for pick in other.others[: 1 if other.claims else _CLOSEST])
            and not any(pick.quote.text in shown for pick in other.evidence)
            and not may_answer(other.key, text)
        ]
        if near_misses:
            asked.append(Asked(question=rng.choice(near_misses).question, answer=None))
        return self._example(picks, asked)

    def _declining(self, lead: _Located, rng: random.Random) -> Example:
        picks = lead.others[: rng.choice(_SHOWN_TO_DECLINE)]
        return self._example(picks, [Asked(question=lead.key.question, answer=None)])

    def _example(self, picks: list[_Pick], questions: list[Asked]) -> Example:
        return Example(passages=_excerpts_of(picks), questions=questions, origin=self._course.origin)

    def _locate(self, key: Question) -> _Located | None:
        """None if the evidence can't be found, or if we would not let the answer through ourselves."""
        needed = self._finder.holders(key)
        if needed is None:
            return None
        claims = [(claim, align(claim, needed)) for claim in split_sentences(key.answer or "")]
        if any(find_fault(claim, quotes, key.question, needed) for claim, quotes in claims):
            return None
        found = [p for p in self._searcher.candidates(key.question, _CANDIDATES) if p not in needed]
        hits = self._searcher.rerank(key.question, needed + found)
        evidence: list[_Pick] = []
        others: list[_Pick] = []
        for pick in map(_Pick._make, rank_sentences(key.question, hits, self._encoders.picker.scores)):
            if any(quote.holds(pick.quote) for _, quotes in claims for quote in quotes):
                evidence.append(pick)
            elif len(others) < max(_SHOWN_TO_DECLINE) and not may_answer(key, _text_of([pick])):
                others.append(pick)
        return _Located(key, claims, evidence, others) if (evidence if claims else others) else None


def _excerpts_of(picks: list[_Pick]) -> list[Excerpt]:
    return excerpts_of([pick.quote for pick in picks])


def _text_of(picks: list[_Pick]) -> str:
    return "\n".join(excerpt.text for excerpt in _excerpts_of(picks))
