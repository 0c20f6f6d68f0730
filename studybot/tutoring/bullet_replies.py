"""A reply that is a list of cited points. It has no limit of words."""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from studybot.answering.alignment import QUOTE_WORDS, Quote
from studybot.answering.citing import CitedAnswer
from studybot.answering.declining import DECLINE_TEXT, declined
from studybot.revision.key_sentences import every_sentence, scored_sentences
from studybot.text.quoting import holds_code, quotation, without_markers
from studybot.text.results import result_of
from studybot.types import Answer, AnswerEvent, AnswerPiece, Citation, Passage, PassagesFound, QuizQuestion


class Point(NamedTuple):
    text: str
    quotes: list[Quote]
    progress: float | None = None

    @classmethod
    def quoting(cls, quote: Quote, opening: str = "") -> "Point":
        gap = "\n" if opening and holds_code(quote.sentences) else ""
        return cls(opening + gap + quotation(quote.sentences), [quote])


def key_quote(passages: list[Passage]) -> Quote:
    """A drawing or a table may have only lines to offer."""
    scored = scored_sentences(passages) or [
        (quote, len(quote.text) * (len(quote.text.split()) <= QUOTE_WORDS))
        for quote in every_sentence(passages)
    ]
    return max(scored, key=lambda pair: pair[1])[0]


def listed(
    question: str, passages: Iterable[Passage], points: Iterable[Point], if_none: str = DECLINE_TEXT
) -> Iterator[AnswerEvent]:
    """`points` may be slow, and is read only as the events are."""
    yield PassagesFound(
        question=question, passages=[*map(result_of, {id(one): one for one in passages}.values())]
    )
    answer = CitedAnswer(sys.maxsize)
    for point in points:
        answer.new_line("-")
        yield answer.add(point.text, point.quotes).model_copy(update={"progress": point.progress})
    yield from declined(if_none) if answer.cites_nothing else [answer.finish()]


def self_test(question: str, items: Iterable[QuizQuestion], count: int) -> Iterator[AnswerEvent]:
    """For where nothing marks a reply: each question's citation is its answer."""
    yield PassagesFound(question=question, passages=[])
    text, citations = "", list[Citation]()
    for number, item in enumerate(items, start=1):
        citations.append(item.citations[0].model_copy(update={"n": number}))
        opening = "" if text else "Answer these, then check them against their quotes."
        piece = f"{opening}\n{number}.{without_markers(f' {item.question}')} [{number}]"
        text += piece
        yield AnswerPiece(text=piece, citations=(citations[-1],), progress=round(number / count, 2))
    yield from [Answer(status="answered", answer=text, citations=citations)] if text else declined()


def listed_at_once(question: str, points: list[Point], if_none: str = DECLINE_TEXT) -> Iterator[AnswerEvent]:
    return listed(question, (quote.passage for point in points for quote in point.quotes), points, if_none)
