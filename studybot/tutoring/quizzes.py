"""Sets questions from the course, and marks replies to them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise
from typing import TypeVar

from studybot.answering.alignment import Quote
from studybot.answering.answerer import Answerer
from studybot.answering.citing import BRIEF_WORDS, MARKER
from studybot.answering.engine import Engine
from studybot.answering.marking import marked
from studybot.answering.task import Task
from studybot.revision.clozes import Cloze, ClozeMaker
from studybot.revision.facts import facts_to_learn
from studybot.revision.key_sentences import Repeats
from studybot.revision.key_terms import KeyTerms
from studybot.revision.mapping import map_of
from studybot.text.words import content_stems, squash
from studybot.tutoring.material import Material
from studybot.tutoring.named_sources import names_a_file, passages_named
from studybot.tutoring.question_writing import (
    REASONING,
    RECALL,
    Kind,
    Written,
    request_for,
    written,
)
from studybot.tutoring.work_cache import WorkCache
from studybot.types import Answer, Hit, Mark, Passage, QuizQuestion, Value

_TOPIC_PASSAGES, _TOPIC_GAP, _LEAST_TOPIC_SCORE = 16, 7.0, -3.0  # the reranker's logits
_TRIES_A_QUESTION, _SPARE_TRIES = 5, 15
_CHECKED_PASSAGES, _MOST_ANSWER_WORDS = 2, 55
_LEAST_AGREEMENT = 0.5  # of the words that the shorter of two texts adds to the question
_MARKING_STRICTNESS = 0.3  # of the usual: whoever sends a reply expects that the course has the answer
_HIGHLIGHTS = re.compile(r"(?:my |the )?highlights|what i highlighted", re.IGNORECASE)
_LEAST_CHANCE = 0.8  # of an answer: a question that is hard to answer from the course is hard to understand
_CITED_END = re.compile(rf"(?:{MARKER.pattern})+\.?")
_MOST_ALIKE = 0.75  # the share of their words that two questions may have in common

Item = TypeVar("Item")


class _Checked(Value):
    own: Answer | None  # None unless it agrees with the fact


@dataclass
class _Paper:
    """What one quiz has used up."""

    asked: set[str]  # squashed: those to leave out
    tries: float  # new questions that the decoder may still write
    facts: Repeats
    questions: list[set[str]]  # the stems of each that has had its turn

    def has_one_like(self, question: str) -> bool:
        stems = {*content_stems(question)}
        return any(len(stems & other) > _MOST_ALIKE * len(stems | other) for other in self.questions)


@dataclass(frozen=True)
class Examiner:
    material: Material
    answerer: Answerer
    kept: WorkCache
    strictness: float

    def questions(self, count: int, topic: str, exclude: Collection[str]) -> Iterator[QuizQuestion]:
        """Always in the same order, so that those made before cost nothing."""
        if _HIGHLIGHTS.fullmatch(topic):
            marked_only = replace(self, material=replace(self.material, highlights=True))
            yield from marked_only.questions(count, "", exclude)
            return
        parts, asked = self._parts(topic), {*map(squash, exclude)}
        paper = _Paper(asked, _TRIES_A_QUESTION * count + _SPARE_TRIES, Repeats(), [])
        engine = self.answerer.writer.instructed
        for item in self._written(engine, parts, topic, paper) if engine else self._gaps(parts, topic):
            if squash(item.question) not in asked:
                asked.add(squash(item.question))
                own = Answer(status="answered", answer=item.answer, citations=item.citations)
                self.kept.keep(self._origin(item.question), own)
                yield item
                if not (count := count - 1):
                    return

    def mark(self, question: str, reply: str) -> Mark:
        hits, strictness = self.material.search(question), _MARKING_STRICTNESS * self.strictness
        own = self.kept.made(
            self._origin(question), Answer, partial(self._own_answer, question, hits, strictness)
        )
        return marked(self.answerer.writer, question, own, reply, [hit.passage for hit in hits])

    def _origin(self, question: str) -> object:
        return self.material.store.state(), question

    def _parts(self, topic: str) -> list[list[Passage]]:
        """The passages of each topic on the course's map that is named, or else those found for it."""
        if titled := topic and map_of(self.material.store).titled(topic):
            allowed = {place[0] for place in self.material.places()}
            parts = [self.material.read([at for at in one.passage_ids if at in allowed]) for one in titled]
            if any(parts):
                return parts
        return [self._passages(topic)]

    def _passages(self, topic: str) -> list[Passage]:
        ids = passages_named(topic, self.material) if not topic or names_a_file(topic) else []
        if ids or not topic:
            return self.material.read(ids)
        hits = self.material.search(topic, _TOPIC_PASSAGES)
        return [
            hit.passage for hit in hits if hit.score >= max(hits[0].score - _TOPIC_GAP, _LEAST_TOPIC_SCORE)
        ]

    def _is_wanted(self, fact: Quote) -> bool:
        return fact.sentences[-1].highlighted or not self.material.highlights

    def _gaps(self, parts: list[list[Passage]], topic: str) -> Iterator[QuizQuestion]:
        """For a decoder that can't write questions. The answer is the source's own word."""
        best = _in_turn(*(iter(ClozeMaker(part).best()) for part in parts))
        clozes = [cloze for cloze in best if self._is_wanted(cloze.quote)]
        return map(Cloze.as_question, sorted(clozes, key=lambda cloze: not _mentions(cloze.text, topic)))

    def _written(
        self, engine: Engine, parts: list[list[Passage]], topic: str, paper: _Paper
    ) -> Iterator[QuizQuestion]:
        """Every other one asks for reasoning, while the course has any to ask for."""
        terms = KeyTerms([passage for part in parts for passage in part])
        facts = [*_in_turn(*(filter(self._is_wanted, facts_to_learn(part, terms)) for part in parts))]
        for is_on_topic in (True, False):
            some = [fact for fact in facts if _mentions(fact.text, topic) == is_on_topic]
            reasoned = [(fact, kind) for fact in some for kind in REASONING if kind.in_fact.search(fact.text)]
            recalled = [(fact, RECALL) for fact in some]
            runs = (self._checked(engine, wanted, paper) for wanted in (reasoned, recalled))
            yield from _in_turn(*runs)

    def _checked(
        self, engine: Engine, wanted: list[tuple[Quote, Kind]], paper: _Paper
    ) -> Iterator[QuizQuestion | None]:
        """None holds the turn of a question that was asked before, so that the order stays the same."""
        for fact, kind in wanted:
            if paper.facts.holds(fact.text):
                continue
            request = request_for(fact, kind)
            if not (draft := self.kept.find(request, Written)):
                if paper.tries <= 0:
                    return
                draft = self.kept.keep(request, written(engine, fact, kind))
                paper.tries -= draft.cost
            question = draft.question
            if not question or paper.has_one_like(question):
                continue
            item = None
            if squash(question) not in paper.asked:
                if not (own := self._agreeing_answer(question, fact)):
                    continue
                item = QuizQuestion(question=question, answer=own.answer, citations=own.citations)
            paper.facts.met(fact.text)
            paper.questions.append({*content_stems(question)})
            yield item

    def _agreeing_answer(self, question: str, fact: Quote) -> Answer | None:
        """Studybot's own, given nothing but the question."""
        hits = self.material.search(question, _CHECKED_PASSAGES)
        # Search is quick, and a question that doesn't lead back to its sentence is not clear enough.
        if not any(hit.score >= 0 and _share_words(question, fact.text, hit.passage.text) for hit in hits):
            return None
        strictness = max(self.strictness, _LEAST_CHANCE)

        def checked() -> _Checked:
            own = self._own_answer(question, hits, strictness, _MOST_ANSWER_WORDS)
            return _Checked(own=_part_on(fact, question, own))

        origin = question, fact.text, [hit.passage.model_dump_json() for hit in hits], strictness
        return self.kept.made(origin, _Checked, checked).own

    def _own_answer(
        self, question: str, hits: list[Hit], strictness: float, most_words: int = BRIEF_WORDS
    ) -> Answer:
        task = Task(question, most_words=most_words, highlights=self.material.highlights)
        *_, own = self.answerer.stream(task, hits, strictness)
        assert isinstance(own, Answer)
        return own


def _in_turn(*runs: Iterator[Item | None]) -> Iterator[Item]:
    """Each is drawn on only when its turn has come."""
    going = [*runs]
    while going:
        run = going.pop(0)
        for item in islice(run, 1):
            going.append(run)
            if item:
                yield item


def _part_on(fact: Quote, question: str, own: Answer) -> Answer | None:
    """Its opening sentences, for as long as they tell the fact. A reply would be marked down for any more."""
    ends = [found.end() for found in _CITED_END.finditer(own.answer)]
    if not ends or content_stems(own.answer[ends[-1] :]):  # a remark there tells of a gap
        return None
    kept = ""
    for start, end in pairwise([0, *ends]):
        if not _share_words(question, fact.text, MARKER.sub("", own.answer[start:end])):
            break
        kept = own.answer[:end]
    citations, quoted = [one for one in own.citations if f" [{one.n}]" in kept], Repeats()
    quoted.met(" ".join(one.quote for one in citations))
    is_from_the_fact = any(quoted.holds(sentence.text) for sentence in fact.sentences)
    return Answer(status="answered", answer=kept, citations=citations) if is_from_the_fact else None


def _share_words(question: str, fact: str, answer: str) -> bool:
    in_fact, in_answer = (set(content_stems(text)) - set(content_stems(question)) for text in (fact, answer))
    return len(in_fact & in_answer) >= max(1, _LEAST_AGREEMENT * min(len(in_fact), len(in_answer)))


def _mentions(text: str, topic: str) -> bool:
    return set(content_stems(topic)) <= set(content_stems(text))
