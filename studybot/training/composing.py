"""Turns one course into examples, by way of our own chunker and search."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from studybot.answering.alignment import align
from studybot.answering.prompt import MOST_PASSAGES, Excerpt, worth_reading
from studybot.answering.support import find_fault
from studybot.evaluation.questions import Question
from studybot.indexing.chunking import chunk
from studybot.model.tokenizer import Tokenizer
from studybot.search.encoders import Embedder, Reranker
from studybot.search.schema import SourceRow
from studybot.search.searcher import Searcher
from studybot.search.store import Store, searchable_text
from studybot.sentences import split_sentences
from studybot.training.courses import Course
from studybot.training.examples import Asked, Example
from studybot.types import Passage
from studybot.words import content_stems

_CANDIDATES = 6  # fewer than a real search reranks, which would take most of the time here
_MOST_ANSWERS, _MOST_DECLINES = 5, 4


@dataclass
class _Located:
    """A question, with passages given by their place in the course."""

    key: Question
    needed: list[int]  # those that hold its evidence
    found: list[int]  # by search, best first


class Composer:
    def __init__(self, course: Course, store: Store, embedder: Embedder, reranker: Reranker) -> None:
        self._course = course
        self._passages: list[Passage] = []
        store.create(course.origin, "")
        with store.writing() as change:
            for source, document in course.documents.items():
                if passages := chunk(document, source):
                    vectors = embedder.passages([searchable_text(passage) for passage in passages])
                    change.put_source(
                        SourceRow(path=source), passages, [vector.tobytes() for vector in vectors]
                    )
                    self._passages += passages
        self._searcher = Searcher(store, lambda _: embedder, reranker)

    def shared(self, rng: random.Random, uses: int, sizes: list[int]) -> Iterator[Example]:
        """Sets of passages that one question's search finds, each with every question it can serve.

        Reading the passages is most of the cost of training, so sharing them teaches several times as much.
        """
        located = list(filter(None, map(self._locate, self._course.questions)))
        rng.shuffle(located)
        answered: Counter[str] = Counter()
        declined: Counter[str] = Counter()
        # Questions that have an answer lead first; most of the others will have found a set by then.
        for lead in sorted(located, key=lambda question: not question.needed):
            if (answered if lead.needed else declined)[lead.key.question]:
                continue
            shown = self._passages_for(lead, rng.choice(sizes))
            others = [other for other in located if other is not lead]
            answerable = [
                other
                for other in others
                if other.needed and {*other.needed} <= {*shown} and answered[other.key.question] < uses
            ]
            # Search usually puts the evidence first, and the decoder should learn that too.
            answerable.sort(key=lambda other: (answered[other.key.question], shown.index(other.needed[0])))
            near_misses = [
                other
                for other in others
                if declined[other.key.question] < (1 if other.needed else uses)
                and self._nearly_misses(other, shown)
            ]
            near_misses.sort(key=lambda other: bool(other.needed))
            answerable = ([lead] if lead.needed else []) + answerable[: _MOST_ANSWERS - 1]
            near_misses = ([] if lead.needed else [lead]) + near_misses[
                : min(_MOST_DECLINES, len(answerable))
            ]
            answered.update(other.key.question for other in answerable)
            declined.update(other.key.question for other in near_misses)
            yield Example(
                passages=[Excerpt.of(self._passages[at]) for at in shown],
                questions=[
                    Asked(question=other.key.question, answer=other.key.answer) for other in answerable
                ]
                + [Asked(question=other.key.question, answer=None) for other in near_misses],
                origin=self._course.origin,
            )

    def as_asked(self, key: Question, tokenizer: Tokenizer, withhold: bool = False) -> Example | None:
        """One question with just what a real search shows the decoder, or that less its evidence."""
        hits = self._searcher.search(key.question, 4 * MOST_PASSAGES)
        if withhold:
            hits = [hit for hit in hits if not self._may_answer(key, [hit.passage])]
        passages = [hit.passage for hit in worth_reading(hits, tokenizer)]
        has_evidence = any(place.is_in(p.text, p.source) for place in key.evidence for p in passages)
        if not passages or (not has_evidence and self._may_answer(key, passages)):
            return None
        asked = Asked(
            question=key.question, answer=key.answer if has_evidence else None, relevance=hits[0].score
        )
        return Example(passages=[*map(Excerpt.of, passages)], questions=[asked], origin=self._course.origin)

    def _locate(self, key: Question) -> _Located | None:
        """None if the evidence can't be found, or if we would not let the answer through ourselves."""
        needed = []
        for place in key.evidence:
            at = next((at for at, p in enumerate(self._passages) if place.is_in(p.text, p.source)), None)
            if at is None:
                return None
            needed.append(at)
        evidence = [self._passages[at] for at in needed]
        claims = split_sentences(key.answer or "")
        if any(find_fault(claim, align(claim, evidence), key.question) for claim in claims):
            return None
        found = self._searcher.candidates(key.question, _CANDIDATES)
        return _Located(
            key, list(dict.fromkeys(needed)), [self._passages.index(passage) for passage in found]
        )

    def _passages_for(self, lead: _Located, size: int) -> list[int]:
        hits = self._searcher.rerank(lead.key.question, [self._passages[at] for at in lead.found])
        ranked = list(dict.fromkeys([*(self._passages.index(hit.passage) for hit in hits), *lead.needed]))
        distractors = [at for at in ranked if at not in lead.needed][: max(0, size - len(lead.needed))]
        return [at for at in ranked if at in lead.needed or at in distractors]

    def _nearly_misses(self, question: _Located, shown: list[int]) -> bool:
        closest = [at for at in question.found if at not in question.needed][:2]
        return bool({*closest} & {*shown}) and not self._may_answer(
            question.key, [self._passages[at] for at in shown]
        )

    @staticmethod
    def _may_answer(key: Question, passages: list[Passage]) -> bool:
        """Errs toward yes: a decline taught where the answer stands is worse than a lost example."""
        if key.answer is None:
            return False
        news = set(content_stems(key.answer)) - set(content_stems(key.question))
        return any(
            any(place.is_in(passage.text, passage.source) for place in key.evidence)
            or key.is_answered_by(passage.text)
            or len(news & set(content_stems(passage.text))) > len(news) / 2
            for passage in passages
        )
