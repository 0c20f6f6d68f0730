"""One question's way from the passages to an answer: read, judge, write, align, check and cite."""

from collections.abc import Iterator
from dataclasses import dataclass

from studybot.answering import prompt
from studybot.answering.alignment import Closeness, Quote, align, closest, quoted_text
from studybot.answering.citing import BRIEF_WORDS, CitedAnswer
from studybot.answering.declining import declined, lacking, nearest
from studybot.answering.drafts import split_verdict, without_attribution
from studybot.answering.judge import Judge
from studybot.answering.selection import Selection, SentenceScores, picked_sentences, whole_passages
from studybot.answering.support import Fault
from studybot.answering.writer import Writer
from studybot.runtime.torch_device import release_freed_memory
from studybot.types import Answer, AnswerPiece, Hit

# What is left of the chance of an answer once a decoder tuned to copy has made up a number or a name.
_AFTER_AN_INVENTION = 0.5
_SENTENCES_OF_A_PART = 2


@dataclass(frozen=True)
class Answerer:
    writer: Writer
    sentence_scores: SentenceScores
    closeness: Closeness
    highlights: bool = False

    def select(self, question: str, hits: list[Hit]) -> Selection | None:
        selector = whole_passages if self.writer.reads_whole_passages else picked_sentences
        return selector(question, hits, self.sentence_scores, self.highlights)

    def stream(
        self, question: str, hits: list[Hit], strictness: float, is_follow_up: bool = False
    ) -> Iterator[AnswerPiece | Answer]:
        answer = CitedAnswer()
        yield from self._part(answer, question, hits, strictness, is_follow_up)
        yield from self.ending(answer, question, hits)

    def stream_parts(self, parts: dict[str, list[Hit]], strictness: float) -> Iterator[AnswerPiece | Answer]:
        """Each question is answered from its own passages, and those with no answer are named last."""
        answer, share, unanswered = CitedAnswer(), BRIEF_WORDS // len(parts), []
        for at, (question, hits) in enumerate(parts.items()):
            answer.start_part(share, _SENTENCES_OF_A_PART)
            yield from self._part(answer, question, hits, strictness, is_follow_up=at > 0)
            unanswered += [question] * answer.is_empty
        if not answer.cites_nothing:
            yield from (answer.add_remark(lacking(part, share)) for part in unanswered)
        yield from self.ending(answer, *next(iter(parts.items())))

    def ending(self, answer: CitedAnswer, question: str, hits: list[Hit]) -> Iterator[AnswerPiece | Answer]:
        if answer.cites_nothing:
            yield from declined(related=nearest(question, hits, self.sentence_scores, self.highlights))
        else:
            yield answer.finish()
        release_freed_memory()

    def _part(
        self, answer: CitedAnswer, question: str, hits: list[Hit], strictness: float, is_follow_up: bool
    ) -> Iterator[AnswerPiece]:
        if selection := self.select(question, hits):
            judge = Judge(self.writer, question, selection, is_follow_up)
            if (chance := judge.chance_of_an_answer()) >= strictness:
                is_sure = chance * _AFTER_AN_INVENTION >= strictness
                yield from self.written(judge, answer, is_sure)

    def written(self, judge: Judge, answer: CitedAnswer, is_sure: bool = True) -> Iterator[AnswerPiece]:
        verdict, sentence, fault = None, "", None
        pointers = quoted_text(judge.selection.pointers)
        request = prompt.to_answer(judge.question, self.writer.choice.is_tuned, pointers)
        for sentence in judge.reading.sentences(request):
            if answer.is_empty and verdict is None:
                verdict, sentence = split_verdict(sentence)
            sentence = without_attribution(sentence)
            if not sentence or (not answer.is_empty and answer.repeats(sentence)):
                continue
            quotes, fault = self.checked(judge, sentence)
            if fault or not answer.fits(sentence, quotes):
                break  # what follows may lean on it
            if answer.is_empty:
                answer.open_with(judge.verdict(verdict, sentence, quotes))
            yield answer.add(sentence, quotes)
            if answer.is_full:
                break
        if answer.is_empty and fault in ("number", "name") and self.writer.choice.is_tuned and not is_sure:
            return
        if answer.is_empty and (quotes := self._to_quote(judge, sentence or judge.question)):
            answer.open_with(judge.verdict(None, quoted_text(quotes), quotes))
            for quote in quotes:
                yield from answer.add_verbatim(quote)
        for quote in judge.selection.musts:
            if not answer.is_empty and not answer.cites(quote):
                yield from answer.add_verbatim(quote)

    def checked(self, judge: Judge, sentence: str, is_free: bool = False) -> tuple[list[Quote], Fault | None]:
        """A rewording may share the most words with the wrong place, so it gets a second one."""
        quotes = align(sentence, judge.selection.passages)
        if fault := judge.fault(sentence, quotes, is_free):
            wider = [quote.with_referent() for quote in quotes]
            if wider != quotes and not judge.fault(sentence, wider, is_free):
                return wider, None
            others = closest(sentence, judge.selection.shown, self.closeness)
            if any(not any(quote.holds(other) for quote in quotes) for other in others):
                return others, judge.fault(sentence, others, is_free)
        return quotes, fault

    def _to_quote(self, judge: Judge, failed: str) -> list[Quote]:
        """The source's own words, to stand in for a first sentence that failed."""
        quotes = align(failed, judge.selection.passages)
        if not self.writer.reads_whole_passages:
            return quotes[:1] or judge.selection.shown[:1]
        return quotes if quotes and judge.is_answered_by(quotes) else []
