"""The one loop from passages to a reply: read, write, check, mend and cite."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice

from studybot.answering.alignment import Quote
from studybot.answering.checking import Checker, Claim, reads_well
from studybot.answering.citing import CitedAnswer
from studybot.answering.declining import (
    DECLINE_TEXT,
    LACKING_WORDS,
    NO_MORE,
    UNCONFIRMED,
    declined,
    lacking,
    nearest,
)
from studybot.answering.drafts import split_list_mark, split_verdict, without_attribution
from studybot.answering.outline import outline
from studybot.answering.selection import SentenceScores, most_needed, rank_sentences
from studybot.answering.showing import Layout, shown
from studybot.answering.task import Task
from studybot.answering.understanding import assumption
from studybot.answering.writer import Draft, Writer
from studybot.runtime.torch_device import release_freed_memory
from studybot.text.words import holds_phrase
from studybot.types import Answer, AnswerPiece, Hit

_WORDS_A_SENTENCE = 20  # which sets the most sentences of a reply
_OPENING_SENTENCES, _CORRECTING_SENTENCES, _SENTENCES_A_THING = 2, 2, 2
_CORRECTION = "Not quite."


@dataclass(frozen=True)
class Answerer:
    writer: Writer
    sentence_scores: SentenceScores

    def stream(self, task: Task, hits: list[Hit], strictness: float) -> Iterator[AnswerPiece | Answer]:
        answer = CitedAnswer(task.most_words, task.most_words // _WORDS_A_SENTENCE, task.known)
        write = self._explanation if task.manner in ("explain", "steps", "more") else self._answer
        yield from write(task, hits, strictness, answer)
        if answer.cites_nothing and task.manner == "simply":  # no simple wording passed the check
            yield from self._explanation(replace(task, manner="explain"), hits, strictness, answer)
        yield from self._left_out(task, hits, strictness, answer)
        if answer.cites_nothing:
            related = nearest(task.question, hits, self.sentence_scores, task.highlights)
            yield from declined(NO_MORE if task.known else DECLINE_TEXT, related)
        else:
            yield from [answer.add_remark(task.remark)] if task.remark else []
            yield answer.finish()
        release_freed_memory()

    def first_claim(self, task: Task, hits: list[Hit]) -> Claim | None:
        """For a caller that cites it in a list of its own."""
        draft = self.writer.draft(task, hits, 0)
        first = next(draft.sentences(), None) if draft else None
        if not draft or not first or isinstance(first, Quote):
            return None
        sentence = without_attribution(split_list_mark(first[1])[1])
        return next(iter(Checker(draft, task).claims(sentence, must_answer=False)), None)

    def _answer(
        self, task: Task, hits: list[Hit], strictness: float, answer: CitedAnswer
    ) -> Iterator[AnswerPiece]:
        if draft := self.writer.draft(task, hits, strictness):
            yield from self._written(draft, task, answer)
        elif task.typed:  # the heads learned from whole questions, and may not trust "how did he do it"
            yield from self._answer(replace(task, typed=""), hits, strictness, answer)
            return
        if answer.cites_nothing and task.manner is None and hits:
            yield from self._correction(task, hits, strictness, answer)

    def _written(self, draft: Draft, task: Task, answer: CitedAnswer) -> Iterator[AnswerPiece]:
        """A gap in an answer is often a guess at what stands further down, so the writer reads on."""
        checker = Checker(draft, task)
        gap = yield from shown(draft, checker, task, answer)
        if gap and answer.is_empty and draft.narrow():
            gap = yield from shown(draft, checker, task, answer)
        if gap and not answer.is_full and draft.read_on():
            said = answer.room
            later = yield from shown(draft, checker, task, answer, is_again=True)
            gap = later or (gap if answer.room == said else None)
        if (
            task.manner is None
            and self.writer.instructed
            and not answer.is_empty
            and gap in (None, UNCONFIRMED)
        ):
            said = answer.room
            yield from self._passed_over(draft, checker, task, answer, bool(gap))
            gap = gap if answer.room == said else None
        if gap and not task.manner and not answer.is_empty and answer.room >= LACKING_WORDS:
            yield answer.add_remark(gap)

    def _passed_over(
        self, draft: Draft, checker: Checker, task: Task, answer: CitedAnswer, has_gap: bool
    ) -> Iterator[AnswerPiece]:
        """The writer may stop early or take the wrong line, and the picker's faults are other ones."""
        line = most_needed(task.question, draft.passages, self.sentence_scores, task.highlights)
        # Beside a whole answer, a line of another file is likely to be about something else.
        if not line or not (has_gap or answer.cites_from(line.passage.source)):
            return
        if not (answer.is_full or answer.cites(line) or answer.repeats(line.text)):
            for claim in checker.from_alone(line.with_referent()):
                yield from Layout(task, answer).add(claim)

    def _explanation(
        self, task: Task, hits: list[Hit], strictness: float, answer: CitedAnswer
    ) -> Iterator[AnswerPiece]:
        """The idea is written, and the rest is the source's own words wherever they read well.

        Asked for a whole explanation, a small model gives its own from memory, and the check leaves scraps.
        """
        if not task.known:
            opening = task if task.manner == "steps" else Task(task.question, highlights=task.highlights)
            if opening is not task:
                answer.start_part(min(opening.most_words, task.most_words), _OPENING_SENTENCES)
            if draft := self.writer.draft(opening, hits, strictness):
                yield from shown(draft, Checker(draft, opening), opening, answer)
            if answer.cites_nothing and task.is_a_question:
                yield from self._correction(opening, hits, strictness, answer)
                return
            if answer.cites_nothing and not task.is_named_in(hit.passage for hit in hits):
                return
        answer.start_part(task.most_words - answer.words, sys.maxsize)
        for _, runs in groupby(outline(task, hits, self.sentence_scores, answer), lambda run: run.passage):
            answer.new_line()
            yield from (piece for run in runs for piece in self._retold(run, task, answer))

    def _retold(self, run: Quote, task: Task, answer: CitedAnswer) -> list[AnswerPiece]:
        """Broken speech is made into a clean sentence, with its whole passage in view, or is left out."""
        lines = (line for line in run.each_sentence() if not line.text.endswith("?"))
        if run.sentences[0].kind != "speech" or all(map(reads_well, lines)):
            return answer.add_quoted(run)
        heard = [Hit(passage=run.passage, score=0)]
        text, quotes, _ = self.first_claim(Task(task.subject, "point"), heard) or Claim(None, [])
        is_new = text and not answer.repeats(text) and not all(map(answer.cites, quotes))
        return [answer.add(text, quotes)] if text and is_new and answer.fits(text, quotes) else []

    def _correction(
        self, task: Task, hits: list[Hit], strictness: float, answer: CitedAnswer
    ) -> Iterator[AnswerPiece]:
        """A question may have no answer because the course denies what it takes for granted."""
        engine = self.writer.instructed
        if not engine or not (assumed := assumption(engine, task.question)):
            return
        task = Task(assumed, highlights=task.highlights)
        if not (draft := self.writer.draft(task, hits, strictness)) or not draft.denies():
            return
        checker, layout = Checker(draft, task), Layout(task, answer)
        drafted = (split_verdict(one[1])[1] for one in draft.sentences() if not isinstance(one, Quote))
        sentences = islice(filter(None, map(without_attribution, drafted)), _CORRECTING_SENTENCES)
        claims = [claim for sentence in sentences for claim in checker.claims(sentence, must_answer=False)]
        quotes = [quote for claim in claims for quote in claim.quotes]
        if quotes and draft.is_answered_by(quotes) and draft.verdict_of(quotes) is False:
            answer.open_with(_CORRECTION)
            yield from (piece for claim in claims for piece in layout.add(claim))

    def _left_out(
        self, task: Task, hits: list[Hit], strictness: float, answer: CitedAnswer
    ) -> Iterator[AnswerPiece]:
        """A point on each of the things compared that has none yet, or a line that says there is none."""
        unfound = []
        for thing in task.things:
            if not answer.repeats(thing) and answer.room >= LACKING_WORDS:
                answer.start_part(answer.room, most_sentences=_SENTENCES_A_THING)
                answer.new_line("-")
                own = replace(task, subject=thing, manner="gist", things=())
                yield from self._answer(own, hits, strictness, answer)
                if answer.is_empty and not own.is_named_in(hit.passage for hit in hits):
                    unfound.append(thing)
                elif answer.is_empty:
                    ranked = rank_sentences(own.question, hits, self.sentence_scores, task.highlights)
                    lines = (
                        one for _, one in ranked if holds_phrase(one.text, thing) and not answer.cites(one)
                    )
                    if line := next(filter(reads_well, lines), None):
                        yield from answer.add_quoted(line)
        for thing in [] if answer.cites_nothing else unfound:
            answer.new_line()
            yield answer.add_remark(lacking(f"anything about {thing}", f"anything {thing}"))
