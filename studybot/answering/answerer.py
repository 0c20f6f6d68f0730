"""Decides whether to answer, and lets through only the sentences that the passages support."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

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


class _Readings:
    """Within one answer, the decoder reads no prompt twice, and writes from none twice."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._read: dict[tuple[object, ...], tuple[float, Iterator[str]]] = {}

    def objection(self, asked: str, picks: list[focus.Pick]) -> float:
        return self._read[self._key_once_read(asked, picks)][0]

    def sentences(self, asked: str, picks: list[focus.Pick]) -> Iterator[str]:
        objection, sentences = self._read[key := self._key_once_read(asked, picks)]
        self._read[key] = objection, iter(())
        return sentences

    def _key_once_read(self, asked: str, picks: list[focus.Pick]) -> tuple[object, ...]:
        excerpts = focus.excerpts_of(picks)
        if (key := (asked, *excerpts)) not in self._read:
            self._read[key] = self._writer.read(asked, excerpts)
        return key


class Answerer:
    def __init__(self, writer: Writer, sentence_scores: focus.SentenceScores) -> None:
        self._writer, self._sentence_scores = writer, sentence_scores

    def stream(
        self, question: str, hits: list[Hit], strictness: float, trace: Trace, highlights: bool = False
    ) -> Iterator[AnswerPiece | Answer]:
        answer, readings = CitedAnswer(), _Readings(self._writer)
        rank = focus.ranker(hits, self._sentence_scores, highlights)
        if picks := focus.worth_reading(rank(question)):
            decline = readings.objection(question, picks)
            trace.signals = Signals(decline, *focus.search_signals(question, hits, picks))
            trace.confidence = self._writer.calibration.confidence(trace.signals)
            if trace.confidence >= strictness:
                narrowed = focus.narrow(question, rank, partial(readings.objection, question))
                for text in _written(question, readings, narrowed, answer, trace):
                    yield AnswerPiece(text=text)
        if answer.is_empty:
            yield AnswerPiece(text=DECLINE_TEXT)
            yield Answer(
                status="declined", answer=DECLINE_TEXT, related=[hit.result() for hit in hits[:_RELATED]]
            )
        else:
            yield answer.finish()


def _written(
    question: str, readings: _Readings, narrowed: focus.Focus, answer: CitedAnswer, trace: Trace
) -> Iterator[str]:
    """The decoder tends to stop early, so it is shown each needed sentence that it left out, alone.

    If its words for one that is owed fail the check then too, that one is quoted.
    """

    def checked(asked: str, picks: list[focus.Pick], is_owed: bool = True) -> Iterator[str]:
        """Stops at the first fault, since what follows may lean on it."""
        for sentence in readings.sentences(asked, picks):
            if not answer.is_empty and answer.repeats(sentence):
                continue
            if not is_owed and answer.adds_only_a_figure(sentence, question):
                return
            quotes = align(sentence, focus.passages_of(picks))
            fault = find_fault(sentence, quotes, asked, narrowed.rivals)
            trace.drafted.append((sentence, fault))
            if fault or not answer.fits(sentence, quotes):
                return
            yield answer.add(sentence, quotes)
            if answer.is_full:
                return

    yield from checked(question, narrowed.shown)
    for asked, pick, is_owed in narrowed.needed:
        if answer.is_full or answer.cites(pick.quote) or answer.repeats(pick.quote.text):
            continue
        may_object = asked != question or not is_owed
        if may_object and readings.objection(asked, [pick]) >= _OBJECTION:
            continue
        yield from checked(asked, [pick], is_owed)
        if is_owed and not answer.cites(pick.quote) and (pieces := answer.add_verbatim(pick.quote)):
            trace.fell_back = True
            yield from pieces
