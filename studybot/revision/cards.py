"""A course's flashcards and their schedule."""

import secrets
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import fsrs
from sqlmodel import Session, col, select

from studybot.answering.alignment import Quote
from studybot.answering.citing import citation_of
from studybot.errors import InputError
from studybot.revision.clozes import BLANK, Cloze, ClozeMaker, term_pattern
from studybot.revision.key_sentences import every_sentence
from studybot.storage.index.store import anchored, matches_any
from studybot.storage.records.database import Records
from studybot.storage.records.schema import CardRow
from studybot.text.cleaning import clean_text
from studybot.text.words import content_stems
from studybot.types import Citation, Passage, Value

DEFAULT_COUNT = 50
_LEAST_LIKENESS = 0.6  # the share of their words that a sentence and its edited self have in common


class Card(Value):
    id: str
    is_cloze: bool
    text: str  # a cloze's whole sentence, or else the question
    answer: str
    topic: str
    citations: list[Citation]
    due: datetime
    reviews: int
    was_missed: bool = False  # at its last review

    @property
    def front(self) -> str:
        return term_pattern(self.answer).sub(BLANK, self.text) if self.is_cloze else self.text


class Scope(NamedTuple):
    """Which cards are wanted. By default, all."""

    topic: str = ""
    sources: Sequence[str] = ()

    def among(self, sources: Collection[str]) -> "Scope":
        return self._replace(sources=anchored(self.sources, sources))

    def holds(self, text: str, source: str) -> bool:
        is_on_topic = not self.topic or set(content_stems(self.topic)) <= set(content_stems(text))
        return is_on_topic and (not self.sources or matches_any(source, self.sources))

    def holds_card(self, card: Card) -> bool:
        return any(
            self.holds(f"{card.topic} {cited.location.heading or ''} {card.text} {card.answer}", cited.source)
            for cited in card.citations
        )


EVERYTHING = Scope()


class Deck:
    def __init__(self, records: Records, course_id: str) -> None:
        self._records, self.course_id = records, course_id
        self._scheduler = fsrs.Scheduler()

    def cards(self, scope: Scope = EVERYTHING) -> list[Card]:
        with self._records.reading() as session:
            return _in_use(self._rows(session), scope)

    def edit(self, card_id: str, text: str | None, answer: str | None) -> Card:
        """It keeps its schedule. None leaves a side as it is."""
        with self._records.writing() as session:
            row = session.get(CardRow, clean_text(card_id))
            if not row or row.course_id != self.course_id:
                raise InputError(f"There is no card {card_id}.", "`studybot cards` lists each card's id.")
            text, answer = (
                old if new is None else clean_text(new).strip()
                for new, old in ((text, row.text), (answer, row.answer))
            )
            if not (text and answer):
                raise InputError("A card needs both a text and an answer.", "Fill in both, or drop the card.")
            if row.is_cloze and not term_pattern(answer).search(text):
                raise InputError(f"“{answer}” is not in the card's sentence.", "Hide words that stand in it.")
            row.edited_from, row.text, row.answer = row.edited_from or row.text, text, answer
        return _card(row)

    def review(self, card_id: str, rating: fsrs.Rating, now: datetime) -> Card:
        with self._records.writing() as session:
            row = session.get_one(CardRow, card_id)
            scheduled, log = self._scheduler.review_card(fsrs.Card.from_json(row.schedule), rating, now)
            row.schedule, row.reviews = scheduled.to_json(), [*row.reviews, log.to_json()]
        return _card(row)

    def drop(self, card_id: str, dropped: bool = True) -> None:
        """The row stays, so that the card isn't made again."""
        with self._records.writing() as session:
            session.get_one(CardRow, card_id).dropped = dropped

    def save_answer(self, question: str, answer: str, citations: list[Citation]) -> Card:
        with self._records.writing() as session:
            rows = self._rows(session)
            same = (row for row in rows if not row.is_cloze and row.text == question)
            row = next(same, None) or self._new_row(len(rows), is_cloze=False)
            row.text, row.answer, row.dropped = question, answer, False
            row.citations = [citation.model_dump(mode="json") for citation in citations]
            session.add(row)
        return _card(row)

    def refresh(self, passages: list[Passage], count: int = DEFAULT_COUNT, scope: Scope = EVERYTHING) -> None:
        """Makes cloze cards until `count` are in the scope.

        One whose sentence was edited follows it, and keeps its schedule. One whose sentence has gone is put
        aside until the sentence comes back.
        """
        maker, scope = ClozeMaker(passages), scope.among({passage.source for passage in passages})
        sentences = {quote.text: quote for quote in every_sentence(passages)}
        wanted = [
            cloze
            for cloze in maker.best()
            if scope.holds(f"{cloze.quote.passage.context} {cloze.text}", cloze.quote.passage.source)
        ]
        with self._records.writing() as session:
            rows = self._rows(session)
            clozes = [row for row in rows if row.is_cloze]
            unclaimed = sentences.keys() - {
                text for row in clozes for text in (row.edited_from, _quoted(row))
            }
            stems = {text: {*content_stems(text)} for text in sentences if text in unclaimed}
            for row in (row for row in clozes if not row.edited_from):
                text = _quoted(row) if _quoted(row) in sentences else _edited(row.text, stems)
                row.retired = not (text and _follow(row, sentences[text], maker))
                stems.pop(row.text, None)
            room = count - len(_in_use(clozes, scope))
            # Even in a full deck, a new highlight earns a card if it is among the best sentences.
            marked = {cloze.text for cloze in wanted[:count] if cloze.quote.sentences[0].highlighted}
            unmade = (cloze for cloze in wanted if cloze.text in stems)
            fresh = [cloze for rank, cloze in enumerate(unmade) if rank < room or cloze.text in marked]
            for number, cloze in enumerate(fresh, start=len(rows)):
                session.add(row := self._new_row(number, is_cloze=True))
                _fill(row, cloze)

    def _rows(self, session: Session) -> list[CardRow]:
        query = select(CardRow).where(CardRow.course_id == self.course_id).order_by(col(CardRow.number))
        return list(session.exec(query))

    def _new_row(self, number: int, is_cloze: bool) -> CardRow:
        schedule = fsrs.Card(card_id=number, due=datetime.now(UTC)).to_json()
        return CardRow(
            id=secrets.token_hex(8),
            course_id=self.course_id,
            number=number,
            is_cloze=is_cloze,
            schedule=schedule,
        )


def _in_use(rows: list[CardRow], scope: Scope) -> list[Card]:
    cards = (_card(row) for row in rows if not (row.retired or row.dropped))
    scope = scope.among({str(cited["source"]) for row in rows for cited in row.citations})
    return [card for card in cards if scope.holds_card(card)]


def _quoted(row: CardRow) -> str:
    """A cloze's sentence as its source had it, whatever has become of the card's own text."""
    return str(row.citations[0]["quote"])


def _edited(old: str, stems: dict[str, set[str]]) -> str | None:
    before = {*content_stems(old)}
    likeness = {text: len(before & now) / max(1, len(before), len(now)) for text, now in stems.items()}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= _LEAST_LIKENESS else None


def _follow(row: CardRow, quote: Quote, maker: ClozeMaker) -> bool:
    """If the hidden words were themselves changed, what took their place is hidden."""
    text = quote.text
    if term_pattern(row.answer).search(text):
        terms = [row.answer]
    else:
        terms = sorted(maker.terms(text), key=lambda term: bool(term_pattern(term).search(row.text)))
    if terms:
        _fill(row, Cloze(quote, text, terms[0]))
    return bool(terms)


def _fill(row: CardRow, cloze: Cloze) -> None:
    row.text, row.answer = cloze.text, cloze.term
    # A heading often names the very thing that is hidden.
    hidden = {*content_stems(cloze.term)}
    row.topic = " › ".join(
        p for p in cloze.quote.passage.context.split(" › ") if not hidden & {*content_stems(p)}
    )
    row.citations = [citation_of(1, cloze.quote).model_dump(mode="json")]


def _card(row: CardRow) -> Card:
    stated = row.model_dump(include={"id", "is_cloze", "text", "answer", "topic", "citations"})
    was_missed = any(fsrs.ReviewLog.from_json(log).rating == fsrs.Rating.Again for log in row.reviews[-1:])
    due = fsrs.Card.from_json(row.schedule).due
    return Card(**stated, due=due, reviews=len(row.reviews), was_missed=was_missed)
