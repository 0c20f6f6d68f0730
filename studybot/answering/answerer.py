"""One question's way from the passages to an answer: read, judge, write, align, check and cite."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from studybot.answering import prompt
from studybot.answering.alignment import Quote, align, quoted_text
from studybot.answering.citing import CitedAnswer
from studybot.answering.judge import Judge
from studybot.answering.selection import Selection, SentenceScores, picked_sentences, whole_passages
from studybot.answering.support import Fault, find_fault, is_copied, share_quoted
from studybot.answering.verdicts import split_verdict
from studybot.answering.writer import Writer
from studybot.types import Answer, AnswerPiece, Hit

DECLINE_TEXT = "No answer was found in the course material."
_RELATED = 3
_GUESS_TOKENS = 20
_LEAST_SHARE_TO_QUOTE = 0.4

Search = Callable[[str], list[Hit]]


@dataclass
class Trace:
    """How an answer came about, for evaluation."""

    confidence: float = 0.0
    second_query: str | None = None
    drafted: list[tuple[str, Fault | None]] = field(default_factory=list)
    fell_back: bool = False


class Answerer:
    def __init__(
        self, writer: Writer, sentence_scores: SentenceScores, search: Search, highlights: bool = False
    ) -> None:
        self._writer, self._sentence_scores = writer, sentence_scores
        self._search, self._highlights = search, highlights

    def select(self, question: str, hits: list[Hit]) -> Selection | None:
        if self._writer.reads_whole_passages:
            return whole_passages(hits, self._highlights)
        return picked_sentences(question, hits, self._sentence_scores, self._highlights)

    def stream(
        self, question: str, hits: list[Hit], strictness: float, trace: Trace
    ) -> Iterator[AnswerPiece | Answer]:
        answer = CitedAnswer()
        for judge in self._readings(question, hits, trace):
            trace.confidence = max(trace.confidence, judge.chance_of_an_answer())
            if trace.confidence >= strictness:
                yield from (AnswerPiece(text=text) for text in self._written(question, judge, answer, trace))
                break
        if answer.is_empty:
            yield AnswerPiece(text=DECLINE_TEXT)
            related = [hit.result() for hit in hits[:_RELATED]]
            yield Answer(status="declined", answer=DECLINE_TEXT, related=related)
        else:
            yield answer.finish()

    def _readings(self, question: str, hits: list[Hit], trace: Trace) -> Iterator[Judge]:
        """A student may not know the course's word for a thing, so the decoder's guess gets a search too."""
        if not (first := self.select(question, hits)):
            return
        yield (judge := Judge(self._writer, question, first))
        if not self._writer.reads_whole_passages:
            return
        guesses = [text for text, _ in judge.reading.drafts(prompt.to_guess_terms(question), _GUESS_TOKENS)]
        trace.second_query = " ".join([question, *guesses[-1:]])
        found = self._search(trace.second_query)
        if found and found[0].passage not in first.passages and (second := self.select(question, found[:2])):
            yield Judge(self._writer, question, second)

    def _written(self, question: str, judge: Judge, answer: CitedAnswer, trace: Trace) -> Iterator[str]:
        """A sentence that fails the check gives way to the source's own words, if it came from any."""
        read, verdict = judge.selection.passages, None
        for sentence in judge.reading.sentences(prompt.to_answer(question, self._writer.choice.is_tuned)):
            if answer.is_empty and verdict is None:
                verdict, sentence = split_verdict(sentence)
            if not sentence or (not answer.is_empty and answer.repeats(sentence)):
                continue
            quotes = align(sentence, read)
            fault = find_fault(sentence, quotes, question, read)
            if not fault and not is_copied(sentence, quotes) and not judge.supports(sentence, quotes):
                fault = "meaning"
            trace.drafted.append((sentence, fault))
            if fault and not (quotes and share_quoted(sentence, quotes[0]) >= _LEAST_SHARE_TO_QUOTE):
                break  # what follows may lean on it
            fact = quoted_text(quotes[:1]) if fault else sentence
            if answer.is_empty and (settled := judge.verdict(verdict, fact, not fault)) is not None:
                answer.open_with(settled)
            if not fault and answer.fits(sentence, quotes):
                yield answer.add(sentence, quotes)
            elif answer.is_empty or (fault and not answer.cites(quotes[0])):
                yield from _quoted(quotes[0], answer, trace)
            if answer.is_full:
                return
        if answer.is_empty and not self._writer.reads_whole_passages:
            yield from _quoted(judge.selection.shown[0], answer, trace)


def _quoted(quote: Quote, answer: CitedAnswer, trace: Trace) -> list[str]:
    pieces = answer.add_verbatim(quote)
    trace.fell_back |= bool(pieces)
    return pieces
