"""One question's way from the passages to an answer: read, judge, write, align, check and cite."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from studybot.answering import prompt
from studybot.answering.alignment import Closeness, Quote, align, closest, quoted_text
from studybot.answering.citing import CitedAnswer
from studybot.answering.drafts import split_verdict, without_attribution
from studybot.answering.judge import Judge
from studybot.answering.selection import Selection, SentenceScores, picked_sentences, whole_passages
from studybot.answering.support import Fault, find_fault, is_copied
from studybot.answering.writer import Writer
from studybot.types import Answer, AnswerPiece, Hit

DECLINE_TEXT = "No answer was found in the course material."
_RELATED = 3
_READ_AGAIN = 2  # passages


@dataclass
class Trace:
    """How an answer came about, for evaluation."""

    confidence: float = 0.0
    second_query: str | None = None
    drafted: list[tuple[str, Fault | None]] = field(default_factory=list)
    fell_back: bool = False


@dataclass(frozen=True)
class Answerer:
    writer: Writer
    search: Callable[[str], list[Hit]]
    sentence_scores: SentenceScores
    closeness: Closeness
    highlights: bool = False

    def select(self, question: str, hits: list[Hit]) -> Selection | None:
        if self.writer.reads_whole_passages:
            return whole_passages(hits, self.highlights)
        return picked_sentences(question, hits, self.sentence_scores, self.highlights)

    def stream(
        self, question: str, hits: list[Hit], strictness: float, trace: Trace
    ) -> Iterator[AnswerPiece | Answer]:
        answer = CitedAnswer()
        for judge in self._readings(question, hits, trace):
            chance = judge.chance_of_an_answer()
            trace.confidence = max(trace.confidence, chance)
            if chance >= strictness:
                yield from (AnswerPiece(text=text) for text in self._written(judge, answer, trace))
            if not answer.is_empty:
                yield answer.finish()
                return
        yield AnswerPiece(text=DECLINE_TEXT)
        yield Answer(
            status="declined", answer=DECLINE_TEXT, related=[hit.result() for hit in hits[:_RELATED]]
        )

    def _readings(self, question: str, hits: list[Hit], trace: Trace) -> Iterator[Judge]:
        """A student may lack the course's word for a thing, and a draft that failed the check may have it."""
        if not (first := self.select(question, hits)):
            return
        yield Judge(self.writer, question, first)
        if self.writer.reads_whole_passages and trace.drafted:
            trace.second_query = trace.drafted[0][0]
            found = self.search(trace.second_query)[:_READ_AGAIN]
            if second := self.select(question, [hit for hit in found if hit.passage not in first.passages]):
                yield Judge(self.writer, question, second)

    def _written(self, judge: Judge, answer: CitedAnswer, trace: Trace) -> Iterator[str]:
        verdict, sentence = None, ""
        for sentence in judge.reading.sentences(
            prompt.to_answer(judge.question, self.writer.choice.is_tuned)
        ):
            if answer.is_empty and verdict is None:
                verdict, sentence = split_verdict(sentence)
            sentence = without_attribution(sentence)
            if not sentence or (not answer.is_empty and answer.repeats(sentence)):
                continue
            quotes, fault = self._checked(judge, sentence)
            trace.drafted.append((sentence, fault))
            if fault or not answer.fits(sentence, quotes):
                break  # what follows may lean on it
            if answer.is_empty:
                answer.open_with(judge.verdict(verdict, sentence))
            yield answer.add(sentence, quotes)
            if answer.is_full:
                break
        if answer.is_empty and (quotes := self._to_quote(judge, sentence or judge.question)):
            trace.fell_back = True
            answer.open_with(judge.verdict(None, quoted_text(quotes)))
            yield from answer.add_verbatim(quotes[0])

    def _checked(self, judge: Judge, sentence: str) -> tuple[list[Quote], Fault | None]:
        """A free rewording may share the most words with the wrong place, so it gets a second one."""

        def fault_against(quotes: list[Quote]) -> Fault | None:
            if fault := find_fault(sentence, quotes, judge.question, judge.selection.passages):
                return fault
            return None if is_copied(sentence, quotes) or judge.supports(sentence, quotes) else "meaning"

        quotes = align(sentence, judge.selection.passages)
        if fault := fault_against(quotes):
            others = closest(sentence, judge.selection.shown, self.closeness)
            if any(not any(quote.holds(other) for quote in quotes) for other in others):
                return others, fault_against(others)
        return quotes, fault

    def _to_quote(self, judge: Judge, failed: str) -> list[Quote]:
        """The source's own words, to stand in for a first sentence that failed.

        The large decoder mostly fails where the passages lack the answer, and then any quote is beside the
        point. But to a yes-or-no question it may just have agreed with the asker.
        """
        if not self.writer.reads_whole_passages:
            return align(failed, judge.selection.passages)[:1] or judge.selection.shown[:1]
        return closest(failed, judge.selection.shown, self.closeness) if judge.asks_yes_or_no() else []
