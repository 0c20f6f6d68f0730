"""A course's flashcards and their schedule."""

import secrets
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import fsrs
from sqlmodel import Session, col, select

from studybot.answering.alignment import Quote
from studybot.answering.citing import MARKER, citation_of
from studybot.errors import InputError
from studybot.revision.clozes import BLANK, Cloze, ClozeMaker, gap_question, term_pattern
from studybot.revision.key_sentences import every_sentence
from studybot.storage.index.store import anchored, matches_any
from studybot.storage.records.database import Records
from studybot.storage.records.schema import CardRow
from studybot.text.cleaning import clean_text
from studybot.text.sentences import split_sentences
from studybot.text.words import content_stems
from studybot.types import Citation, Passage, QuizQuestion, Value

_LEAST_LIKENESS = 0.6  # the share of their words that a sentence and its edited self have in common


class Card(Value):
    id: str
    is_cloze: bool
    text: str  # a cloze's whole sentence, or else the question
    answer: str
    topic: str  # empty for a question that the student saved or missed
    citations: list[Citation]
    due: datetime
    reviews: int
    was_missed: bool = False  # at its last review

    @property
    def is_checked_question(self) -> bool:
        """Studybot made it from a quiz's question, where the student neither saved nor missed one."""
        return not self.is_cloze and bool(self.topic)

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
        words = f"{card.topic} {card.text} {card.answer}"
        return any(
            self.holds(f"{words} {cited.location.heading or ''} {cited.quote}", cited.source)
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
            row.text, row.answer, row.dropped, row.retired = question, answer, False, False
            row.citations = [citation.model_dump(mode="json") for citation in citations]
            session.add(row)
        return _card(row)

    def add(self, item: QuizQuestion) -> Card | None:
        """None if the deck has it, or had it until the student dropped it.

        A card that was put aside comes back with the new answer, and keeps its schedule.
        """
        cited, term = item.citations[0], MARKER.sub("", item.answer).removesuffix(".")
        is_cloze = item.question == gap_question(cited.quote, term)
        text, answer = (cited.quote, term) if is_cloze else (item.question, item.answer)
        with self._records.writing() as session:
            rows = self._rows(session)
            same = [row for row in rows if text in (row.text, row.edited_from)]
            if any(row.dropped or not row.retired for row in same):
                return None
            row = same[0] if same else self._new_row(len(rows), is_cloze)
            row.text, row.answer, row.retired = text, answer, False
            heading = cited.location.heading or ""
            row.topic = _without(term, heading) if is_cloze else heading or cited.source
            row.citations = [citation.model_dump(mode="json") for citation in item.citations]
            session.add(row)
        return _card(row)

    def questions(self) -> list[str]:
        """As a quiz would put them: those that no new card should ask."""
        with self._records.reading() as session:
            rows = [row for row in self._rows(session) if row.dropped or not row.retired]
        asked = ((row.edited_from or row.text, row) for row in rows)
        return [gap_question(text, row.answer) if row.is_cloze else text for text, row in asked]

    def refresh(self, passages: list[Passage]) -> None:
        """Makes the cards that Studybot made follow the course. The student's own words are left alone.

        A cloze whose sentence was edited follows it, and keeps its schedule. Any card whose quote has gone is
        put aside until the quote comes back.
        """
        maker, sentences = ClozeMaker(passages), {quote.text: quote for quote in every_sentence(passages)}
        whole = " ".join(" ".join(passage.text for passage in passages).split())
        with self._records.writing() as session:
            rows = self._rows(session)
            clozes = [row for row in rows if row.is_cloze]
            claimed = {text for row in clozes for text in (row.edited_from, _quoted(row))}
            stems = {text: {*content_stems(text)} for text in sentences if text not in claimed}
            for row in (row for row in rows if not row.edited_from):
                if row.is_cloze:
                    text = _quoted(row) if _quoted(row) in sentences else _edited(row.text, stems)
                    row.retired = not (text and _follow(row, sentences[text], maker))
                    stems.pop(row.text, None)
                elif row.topic:
                    row.retired = any(" ".join(str(c["quote"]).split()) not in whole for c in row.citations)
                    row.citations = [_moved(cited, sentences) for cited in row.citations]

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
    row.topic = _without(cloze.term, cloze.quote.passage.context)
    row.citations = [citation_of(1, cloze.quote).model_dump(mode="json")]


def _without(term: str, context: str) -> str:
    """A heading often names the very thing that is hidden."""
    hidden = {*content_stems(term)}
    return " › ".join(part for part in context.split(" › ") if not hidden & {*content_stems(part)})


def _moved(cited: dict[str, object], sentences: dict[str, Quote]) -> dict[str, object]:
    """To where its first sentence now stands."""
    old = Citation.model_validate(cited)
    if not (first := sentences.get(old.quote) or sentences.get(next(iter(split_sentences(old.quote)), ""))):
        return cited
    return citation_of(old.n, first).model_dump(mode="json") | {"quote": old.quote, "has_code": old.has_code}


def _card(row: CardRow) -> Card:
    stated = row.model_dump(include={"id", "is_cloze", "text", "answer", "topic", "citations"})
    was_missed = any(fsrs.ReviewLog.from_json(log).rating == fsrs.Rating.Again for log in row.reviews[-1:])
    due = fsrs.Card.from_json(row.schedule).due
    return Card(**stated, due=due, reviews=len(row.reviews), was_missed=was_missed)
