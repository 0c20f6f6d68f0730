"""Sets questions from the course, and marks replies to them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial

from studybot.answering.alignment import Quote
from studybot.answering.answerer import Answerer
from studybot.answering.citing import MARKER, citation_of
from studybot.answering.marking import marked
from studybot.answering.prompt import WorkedExamples
from studybot.study.clozes import BLANK, ClozeMaker, term_pattern
from studybot.study.key_sentences import Repeats, scored_sentences, spread_over_files, stands_alone
from studybot.text.words import content_stems, squash
from studybot.tutoring.kept_work import KeptWork
from studybot.tutoring.material import Material
from studybot.tutoring.naming import names_a_file, passages_named
from studybot.types import Answer, Mark, Passage, QuizQuestion, Value

_TOPIC_PASSAGES, _TOPIC_GAP, _LEAST_TOPIC_SCORE = 16, 7.0, -3.0  # the reranker's logits
_TRIES_A_QUESTION, _SPARE_TRIES = 2, 4
_QUESTION_TOKENS, _CHECKED_PASSAGES = 40, 2
_LEAST_AGREEMENT = 0.6  # of the words that the answer adds to the question, the share that are the fact's
_MARKING_STRICTNESS = 0.3  # of the usual: whoever sends a reply expects that the course has the answer
_HIGHLIGHTS = re.compile(r"(?:my |the )?highlights|what i highlighted", re.IGNORECASE)
_WITHOUT_ITS_PAGE = re.compile(
    r"^(?:is|are|was|were|do|does|did|can)\b|\b(?:this|these|those|he|she|we|our|here|above|mentioned"
    r"|described|the (?:text|passage|fact|speaker|authors?|study|experiment|figure|table|example|given))\b",
    re.IGNORECASE,
)
_EXAMPLES = WorkedExamples(
    "Write one short exam question that the fact answers. Ask for its main point, and don't give the "
    "answer away. Name what the question is about, since the student won't see the fact.",
    (
        (
            "Topic: Tides\nFact: Neap tides are weak because the sun and the moon pull at right angles.",
            "Why are neap tides weak?",
        ),
        (
            "Topic: The nucleus\nFact: The region where ribosomes are made is called the nucleolus.",
            "What is the nucleolus?",
        ),
        (
            "Topic: The Falcon engine\nFact: In our design we use 9 fuel injectors, arranged in a ring.",
            "How many fuel injectors does the Falcon engine use?",
        ),
        (
            "Topic: Ostrom talk\nFact: We found that villages which set their own rules kept their forests.",
            "What did Ostrom find about villages that set their own rules?",
        ),
    ),
)


class _Set(Value):
    question: QuizQuestion | None = None  # None if the decoder's question was not kept


@dataclass(frozen=True)
class Examiner:
    material: Material
    answerer: Answerer
    kept: KeptWork
    strictness: float

    def questions(self, count: int, topic: str, exclude: Collection[str]) -> Iterator[QuizQuestion]:
        """Always in the same order, so that those made before cost nothing."""
        if _HIGHLIGHTS.fullmatch(topic):
            marked_only = replace(self, material=replace(self.material, highlights=True))
            yield from marked_only.questions(count, "", exclude)
            return
        passages, asked = self._passages(topic), {*map(squash, exclude)}
        tries = _TRIES_A_QUESTION * count + _SPARE_TRIES
        can_write = self.answerer.writer.reads_whole_passages
        for item in self._written(passages, topic, tries) if can_write else self._gaps(passages, topic):
            if squash(item.question) not in asked:
                asked.add(squash(item.question))
                own = Answer(status="answered", answer=item.answer, citations=item.citations)
                self.kept.keep(self._origin(item.question), own)
                yield item
                if not (count := count - 1):
                    return

    def mark(self, question: str, reply: str) -> Mark:
        def answer() -> Answer:
            asked = self.material.searcher.spelt(question)
            strictness = _MARKING_STRICTNESS * self.strictness
            *_, own = self.answerer.stream(asked, self.material.search(asked), strictness)
            assert isinstance(own, Answer)
            return own

        own = self.kept.made(self._origin(question), Answer, answer)
        return marked(self.answerer.writer, question, own, self.material.searcher.spelt(reply))

    def _origin(self, question: str) -> object:
        return self.material.store.state(), question

    def _passages(self, topic: str) -> list[Passage]:
        ids = passages_named(topic, self.material) if not topic or names_a_file(topic) else []
        if ids or not topic:
            return self.material.read(ids)
        hits = self.material.search(topic, _TOPIC_PASSAGES)
        return [
            hit.passage for hit in hits if hit.score >= max(hits[0].score - _TOPIC_GAP, _LEAST_TOPIC_SCORE)
        ]

    def _is_wanted(self, fact: Quote) -> bool:
        return fact.sentences[0].highlighted or not self.material.highlights

    def _gaps(self, passages: list[Passage], topic: str) -> Iterator[QuizQuestion]:
        """For a decoder that can't write questions. The answer is the source's own word."""
        clozes = [cloze for cloze in ClozeMaker(passages).best() if self._is_wanted(cloze.quote)]
        for quote, text, term in sorted(clozes, key=lambda cloze: not _mentions(cloze.text, topic)):
            question = f"Fill the gap: {term_pattern(term).sub(BLANK, text)}"
            yield QuizQuestion(question=question, answer=f"{term} [1].", citations=[citation_of(1, quote)])

    def _written(self, passages: list[Passage], topic: str, tries: int) -> Iterator[QuizQuestion]:
        ranked = sorted(scored_sentences(passages), key=lambda pair: -pair[1])
        facts = spread_over_files([q for q, _ in ranked if stands_alone(q) and self._is_wanted(q)])
        repeats = Repeats()
        for fact in sorted(facts, key=lambda fact: not _mentions(fact.text, topic)):
            if repeats.met(fact.text):
                continue
            origin = _EXAMPLES, fact.passage.model_dump_json(), fact.start, self.strictness
            if not self.kept.find(origin, _Set) and (tries := tries - 1) < 0:
                return
            if item := self.kept.made(origin, _Set, partial(self._set_on, fact)).question:
                yield item

    def _set_on(self, fact: Quote) -> _Set:
        """The question is kept only if Studybot, given nothing but the question, answers with the fact."""
        request = f"Topic: {fact.passage.context}\nFact: {fact.text}"
        question = " ".join(self.answerer.writer.taught(_EXAMPLES).free_lines(request, _QUESTION_TOKENS))
        if not question.endswith("?") or _WITHOUT_ITS_PAGE.search(question):
            return _Set()
        hits = self.material.search(question, _CHECKED_PASSAGES)
        if all(hit.passage != fact.passage for hit in hits):
            return _Set()
        *_, own = self.answerer.stream(question, hits, self.strictness)
        assert isinstance(own, Answer)
        added = set(content_stems(MARKER.sub("", own.answer))) - set(content_stems(question))
        agreed = added & set(content_stems(fact.text))
        cites_it = any(fact.text in cited.quote for cited in own.citations)
        # A quote from elsewhere could change while the kept question stays.
        cites_no_other = all(cited.quote in fact.passage.text for cited in own.citations)
        if not (cites_it and cites_no_other and agreed and len(agreed) >= _LEAST_AGREEMENT * len(added)):
            return _Set()
        return _Set(question=QuizQuestion(question=question, answer=own.answer, citations=own.citations))


def _mentions(text: str, topic: str) -> bool:
    return set(content_stems(topic)) <= set(content_stems(text))
