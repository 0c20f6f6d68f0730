"""Decides whether to answer, and lets through only the sentences that the passages support."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from studybot.answering import focus
from studybot.answering.alignment import align
from studybot.answering.citing import CitedAnswer
from studybot.answering.confidence import Signals
from studybot.answering.support import find_fault
from studybot.answering.writer import Writer
from studybot.types import Answer, AnswerPiece, Hit

DECLINE_TEXT = "The course material doesn't say."
_RELATED = 3
_OBJECTION = 3.0  # log odds of declining


@dataclass
class Trace:
    """How an answer came about, for evaluation."""

    signals: Signals | None = None
    confidence: float = 0.0
    drafted: list[tuple[str, str | None]] = field(default_factory=list)  # each sentence, with its fault
    fell_back: bool = False


class Answerer:
    def __init__(self, writer: Writer, sentence_scores: focus.SentenceScores) -> None:
        self._writer, self._sentence_scores = writer, sentence_scores

    def stream(
        self, question: str, hits: list[Hit], strictness: float, trace: Trace, highlights: bool = False
    ) -> Iterator[AnswerPiece | Answer]:
        answer = CitedAnswer()
        rank = focus.ranker(hits, self._sentence_scores, highlights)
        if picks := focus.worth_reading(rank(question)):
            excerpts = focus.excerpts_of(picks)
            decline, sentences = self._writer.read(question, excerpts)
            trace.signals = Signals(decline, *focus.search_signals(question, hits, picks))
            trace.confidence = self._writer.calibration.confidence(trace.signals)
            if trace.confidence >= strictness:
                narrowed = focus.narrow(question, rank, lambda shown: self._writer.read(question, shown)[0])
                if (settled := focus.excerpts_of(narrowed.shown)) != excerpts:
                    _, sentences = self._writer.read(question, settled)
                for text in self._written(question, sentences, narrowed, answer, trace):
                    yield AnswerPiece(text=text)
        if answer.is_empty:
            yield AnswerPiece(text=DECLINE_TEXT)
            yield Answer(
                status="declined", answer=DECLINE_TEXT, related=[hit.result() for hit in hits[:_RELATED]]
            )
        else:
            yield answer.finish()

    def _written(
        self,
        question: str,
        sentences: Iterator[str],
        narrowed: focus.Focus,
        answer: CitedAnswer,
        trace: Trace,
    ) -> Iterator[str]:
        """The decoder tends to stop early, so it is shown each needed sentence that it left out, alone.

        If its words for the best one, or for a part of the question, fail the check then too, that is quoted.
        """
        best = narrowed.shown[0]
        yield from _checked(question, sentences, narrowed.shown, answer, trace)
        for asked, pick in narrowed.needed:
            if answer.is_full or answer.cites(pick.quote) or answer.repeats(pick.quote.text):
                continue
            if (asked, [pick]) != (question, narrowed.shown):
                decline, sentences = self._writer.read(asked, focus.excerpts_of([pick]))
                if decline >= _OBJECTION and pick is not best:
                    continue
                yield from _checked(asked, sentences, [pick], answer, trace)
            is_owed = (pick is best or asked != question) and not answer.cites(pick.quote)
            if is_owed and (pieces := answer.add_verbatim(pick.quote)):
                trace.fell_back = True
                yield from pieces


def _checked(
    question: str, sentences: Iterator[str], picks: list[focus.Pick], answer: CitedAnswer, trace: Trace
) -> Iterator[str]:
    """Stops at the first fault, since what follows may lean on it."""
    for sentence in sentences:
        if not answer.is_empty and answer.repeats(sentence):
            continue
        quotes = align(sentence, focus.passages_of(picks))
        fault = find_fault(sentence, quotes, question)
        trace.drafted.append((sentence, fault))
        if fault or answer.is_full or not answer.fits(sentence, quotes):
            return
        yield answer.add(sentence, quotes)
        if answer.is_full:
            return
