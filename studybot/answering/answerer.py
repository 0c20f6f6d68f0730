"""Decides whether to answer, and lets through only the sentences that the passages support."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from studybot.answering import focus
from studybot.answering.alignment import align
from studybot.answering.citing import CitedAnswer
from studybot.answering.confidence import Signals
from studybot.answering.support import find_fault
from studybot.answering.writer import Writer
from studybot.types import Answer, AnswerPiece, Hit, Passage

DECLINE_TEXT = "The course material doesn't say."
_RELATED = 3
_OBJECTION = 2.0  # log odds of declining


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
        narrowed = focus.narrow(question, hits, self._sentence_scores, highlights)
        if picks := narrowed.shown:
            excerpts = focus.excerpts_of(picks)
            decline, sentences = self._writer.read(question, excerpts)
            trace.signals = Signals.gather(question, map(str, excerpts), decline, picks[0].score)
            trace.confidence = self._writer.calibration.confidence(trace.signals)
            if trace.confidence >= strictness:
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
        """The decoder tends to stop early, so it is shown each needed sentence that it left out, alone."""
        yield from _checked(question, sentences, focus.passages_of(narrowed.shown), answer, trace)
        if answer.is_empty:
            trace.fell_back = True
            for _, pick in narrowed.needed:
                yield from answer.add_verbatim(pick.quote)
        for asked, pick in narrowed.needed:
            if answer.is_full or answer.cites(pick.quote) or answer.repeats(pick.quote.text):
                continue
            decline, sentences = self._writer.read(asked, focus.excerpts_of([pick]))
            if decline < _OBJECTION or pick is narrowed.shown[0]:
                yield from _checked(asked, sentences, [pick.quote.passage], answer, trace)


def _checked(
    question: str, sentences: Iterator[str], passages: list[Passage], answer: CitedAnswer, trace: Trace
) -> Iterator[str]:
    for sentence in sentences:
        if not answer.is_empty and answer.repeats(sentence):
            continue
        quotes = align(sentence, passages)
        fault = find_fault(sentence, quotes, question)
        trace.drafted.append((sentence, fault))
        if fault is None and answer.fits(sentence, quotes):
            yield answer.add(sentence, quotes)
        elif not quotes or fault == "wording":
            break  # the decoder has left the passages, so its words point to no quote
        elif pieces := answer.add_verbatim(quotes[0]):
            trace.fell_back = True
            yield from pieces
        if answer.is_full:
            break
