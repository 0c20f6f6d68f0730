"""Sets questions from the course, and marks replies to them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse

from studybot.answering.alignment import Quote
from studybot.answering.answerer import Answerer
from studybot.answering.citing import MARKER, citation_of
from studybot.answering.engine import Engine
from studybot.answering.marking import marked
from studybot.answering.prompt import Briefing, Worked
from studybot.answering.task import Task
from studybot.revision.clozes import BLANK, ClozeMaker, term_pattern
from studybot.revision.key_sentences import Repeats, scored_sentences, spread_over_files, stands_alone
from studybot.text.cleaning import clean_text
from studybot.text.words import content_stems, squash
from studybot.tutoring.material import Material
from studybot.tutoring.named_sources import names_a_file, passages_named
from studybot.tutoring.work_cache import WorkCache
from studybot.types import Answer, Hit, Mark, Passage, QuizQuestion, Value

_TOPIC_PASSAGES, _TOPIC_GAP, _LEAST_TOPIC_SCORE = 16, 7.0, -3.0  # the reranker's logits
_TRIES_A_QUESTION, _SPARE_TRIES = 3, 4
_QUESTION_TOKENS, _CHECKED_PASSAGES = 28, 2
_LEAST_AGREEMENT = 0.5  # of the words that the shorter of two texts adds to the question
_MARKING_STRICTNESS = 0.3  # of the usual: whoever sends a reply expects that the course has the answer
_HIGHLIGHTS = re.compile(r"(?:my |the )?highlights|what i highlighted", re.IGNORECASE)
_MOST_FACT_WORDS, _MOST_QUESTION_WORDS = 32, 18
_LEAST_CHANCE = 0.8  # of an answer: a question that is hard to answer from the course is hard to understand
_DEFINES = re.compile(
    r"\b(?:(?:is|are) (?:an?|the|when)|called|known as|refers? to|means|consists? of|involves)\b"
)
_OF_ITS_AUTHOR = re.compile(r"\b(?:I|[Ww]e|[Oo]ur|[Mm]y)\b")
_WITHOUT_ITS_PAGE = re.compile(
    r"^(?:is|are|was|were|do|does|did|can)\b|called\?|\b(?:this|these|those|he|she|here|mentioned|described"
    r"|the (?:text|passage|fact|context|speaker|authors?|study|experiment|figure|table|example|given))\b",
    re.IGNORECASE,
)


def _request(fact: str, title: str) -> str:
    """The title is given only to say who "we" are, since the decoder would put it into every question."""
    source = f"From: {title}\n" if _OF_ITS_AUTHOR.search(fact) else ""
    return f"{source}Fact: {fact}\nAsk for it in at most 10 plain words."


_EXAMPLES = Briefing(
    "You write flashcards. Give one short, simple question whose answer is the fact's main point. "
    "Name what it is about, and don't give the answer away.",
    tuple(
        Worked(_request(fact, title), question)
        for fact, title, question in (
            ("Neap tides are weak because the sun and moon pull apart.", "", "Why are neap tides weak?"),
            ("The region that makes ribosomes is known as the nucleolus.", "", "What is the nucleolus?"),
            (
                "We use 9 injectors, set in a ring.",
                "The Ariel engine",
                "How many injectors has the Ariel engine?",
            ),
            ("Bile, which the liver makes, breaks up fats in the gut.", "", "What does bile do?"),
        )
    ),
)


class _Draft(Value):
    question: str


class _Checked(Value):
    own: Answer | None  # None unless it agrees with the fact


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
        passages, asked = self._passages(topic), {*map(squash, exclude)}
        tries = _TRIES_A_QUESTION * count + _SPARE_TRIES
        engine = self.answerer.writer.instructed
        for item in (
            self._written(engine, passages, topic, tries, asked) if engine else self._gaps(passages, topic)
        ):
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

    def _written(
        self, engine: Engine, passages: list[Passage], topic: str, tries: int, asked: set[str]
    ) -> Iterator[QuizQuestion]:
        """`tries` bounds the new questions that the decoder writes."""
        ranked = (quote for quote, _ in sorted(scored_sentences(passages), key=lambda pair: -pair[1]))
        facts = [
            q
            for q in ranked
            if stands_alone(q) and self._is_wanted(q) and len(q.text.split()) <= _MOST_FACT_WORDS
        ]
        repeats = Repeats()
        # A definition makes a better question than an anecdote does.
        spread = spread_over_files([*filter(_is_to_learn, facts)])
        spread += spread_over_files([*filterfalse(_is_to_learn, facts)])
        for fact in sorted(spread, key=lambda fact: not _mentions(fact.text, topic)):
            if repeats.met(fact.text):
                continue
            request = _request(fact.text, fact.passage.context.partition(" › ")[0])
            if not self.kept.find((_EXAMPLES, request), _Draft) and (tries := tries - 1) < 0:
                return
            question = self.kept.made((_EXAMPLES, request), _Draft, partial(_draft, engine, request)).question
            if _makes_sense_alone(question) and squash(question) not in asked:
                yield from self._if_agreed(question, fact.text)

    def _if_agreed(self, question: str, fact: str) -> Iterator[QuizQuestion]:
        """If Studybot, given nothing but the question, answers with the fact."""
        hits = self.material.search(question, _CHECKED_PASSAGES)
        if not hits or hits[0].score < 0:
            return
        strictness = max(self.strictness, _LEAST_CHANCE)

        def checked() -> _Checked:
            own = self._own_answer(question, hits, strictness)
            agrees = bool(own.citations) and (
                _share_words(question, fact, MARKER.sub("", own.answer))
                or marked(self.answerer.writer, question, own, fact).verdict == "right"
            )
            return _Checked(own=own if agrees else None)

        origin = question, fact, [hit.passage.model_dump_json() for hit in hits], strictness
        if own := self.kept.made(origin, _Checked, checked).own:
            yield QuizQuestion(question=question, answer=own.answer, citations=own.citations)

    def _own_answer(self, question: str, hits: list[Hit], strictness: float) -> Answer:
        *_, own = self.answerer.stream(Task(question, highlights=self.material.highlights), hits, strictness)
        assert isinstance(own, Answer)
        return own


def _draft(engine: Engine, request: str) -> _Draft:
    lines = engine.read(_EXAMPLES).free_lines(request, _QUESTION_TOKENS)
    return _Draft(question=" ".join(clean_text(" ".join(lines)).split()))


def _is_to_learn(fact: Quote) -> bool:
    return fact.sentences[0].highlighted or bool(_DEFINES.search(fact.text))


def _makes_sense_alone(question: str) -> bool:
    is_one_question = question.endswith("?") and len(question.split()) <= _MOST_QUESTION_WORDS
    return is_one_question and not _WITHOUT_ITS_PAGE.search(question)


def _share_words(question: str, fact: str, answer: str) -> bool:
    in_fact, in_answer = (set(content_stems(text)) - set(content_stems(question)) for text in (fact, answer))
    return len(in_fact & in_answer) >= max(1, _LEAST_AGREEMENT * min(len(in_fact), len(in_answer)))


def _mentions(text: str, topic: str) -> bool:
    return set(content_stems(topic)) <= set(content_stems(text))
