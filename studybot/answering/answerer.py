"""Decides whether to answer, and lets through only the sentences that the passages support."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from studybot.answering.alignment import Quote, align
from studybot.answering.citing import CitedAnswer
from studybot.answering.confidence import Signals
from studybot.answering.prompt import Excerpt, worth_reading
from studybot.answering.support import find_fault
from studybot.answering.writer import Writer
from studybot.types import Answer, AnswerPiece, Hit, Passage

DECLINE_TEXT = "The course material doesn't say."
_RELATED = 3

Relevance = Callable[[str, list[str]], list[float]]


@dataclass
class Trace:
    """How an answer came about, for evaluation."""

    signals: Signals | None = None
    confidence: float = 0.0
    drafted: list[tuple[str, str | None]] = field(default_factory=list)  # each sentence, with its fault
    fell_back: bool = False


class Answerer:
    def __init__(self, writer: Writer, relevance: Relevance) -> None:
        self._writer, self._relevance = writer, relevance

    def stream(
        self, question: str, hits: list[Hit], strictness: float, trace: Trace
    ) -> Iterator[AnswerPiece | Answer]:
        answer = CitedAnswer()
        if passages := [hit.passage for hit in worth_reading(hits, self._writer.tokenizer)]:
            excerpts = [Excerpt.of(passage) for passage in passages]
            decline, sentences = self._writer.read(question, excerpts)
            trace.signals = Signals.gather(question, map(str, excerpts), decline, hits[0].score)
            trace.confidence = self._writer.calibration.confidence(trace.signals)
            if trace.confidence >= strictness:
                for text in self._checked(question, sentences, passages, answer, trace):
                    yield AnswerPiece(text=text)
        if answer.is_empty:
            yield AnswerPiece(text=DECLINE_TEXT)
            yield Answer(
                status="declined", answer=DECLINE_TEXT, related=[hit.result() for hit in hits[:_RELATED]]
            )
        else:
            yield answer.finish()

    def _checked(
        self,
        question: str,
        sentences: Iterator[str],
        passages: list[Passage],
        answer: CitedAnswer,
        trace: Trace,
    ) -> Iterator[str]:
        for sentence in sentences:
            if not answer.is_empty and answer.repeats(sentence):
                break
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
        if answer.is_empty:
            trace.fell_back = True
            for quote in best_quotes(question, passages, self._relevance, count=2):
                yield from answer.add_verbatim(quote)


def best_quotes(question: str, passages: list[Passage], relevance: Relevance, count: int) -> list[Quote]:
    """The single sentences that the reranker finds closest to the question."""
    quotes = [
        Quote(passage, at, at + 1)
        for passage in passages
        for at, sentence in enumerate(passage.sentences)
        if sentence.kind not in ("heading", "columns")
    ]
    scores = relevance(question, [f"{quote.passage.context}\n{quote.text}" for quote in quotes])
    return [quotes[at] for at in sorted(range(len(quotes)), key=lambda at: -scores[at])[:count]]
