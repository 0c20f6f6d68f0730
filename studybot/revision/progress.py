"""What a student got right and wrong, and so which topics need work."""

from collections import Counter
from datetime import UTC, datetime

from sqlmodel import col, select

from studybot.revision.cards import Deck
from studybot.storage.records.database import Records
from studybot.storage.records.schema import QuizResultRow
from studybot.text.questions import MOST_EXCLUDED
from studybot.types import Citation, QuizQuestion, Value


class TopicProgress(Value):
    topic: str
    right: int  # quiz questions and cards, each at its latest try
    missed: int
    due: int  # cards


class Progress:
    def __init__(self, records: Records, deck: Deck) -> None:
        self._records, self._deck = records, deck

    def note(self, item: QuizQuestion, is_right: bool) -> None:
        """A missed question becomes a card. Noting it again overrules that, and drops the card if unused."""
        row = QuizResultRow(
            course_id=self._deck.course_id,
            question=item.question,
            topic=_topic(item.citations[0]),
            is_right=is_right,
            answered_at=datetime.now().timestamp(),
        )
        with self._records.writing() as session:
            session.merge(row)
        if not is_right:
            self._deck.save_answer(item.question, item.answer, item.citations)
        for card in self._deck.cards() if is_right else []:
            if card.text == item.question and not card.reviews:
                self._deck.drop(card.id)

    def asked(self) -> list[str]:
        """The latest questions, which a new quiz leaves out."""
        return [row.question for row in self._results()[-MOST_EXCLUDED:]]

    def topics(self) -> list[TopicProgress]:
        """The weakest first. Once a missed question's card has been reviewed, the card speaks for it."""
        cards, now = self._deck.cards(), datetime.now(UTC)
        reviewed = {card.text: card for card in cards if card.reviews}
        tries = Counter((row.topic, row.is_right) for row in self._results() if row.question not in reviewed)
        tries.update((_topic(card.citations[0]), not card.was_missed) for card in reviewed.values())
        due = Counter(_topic(card.citations[0]) for card in cards if card.due <= now)
        topics = [
            TopicProgress(topic=topic, right=tries[topic, True], missed=tries[topic, False], due=due[topic])
            for topic in sorted({topic for topic, _ in tries} | due.keys())
        ]
        return sorted(topics, key=lambda one: (-one.missed / (1 + one.right + one.missed), -one.due))

    def _results(self) -> list[QuizResultRow]:
        query = select(QuizResultRow).where(QuizResultRow.course_id == self._deck.course_id)
        with self._records.reading() as session:
            return list(session.exec(query.order_by(col(QuizResultRow.answered_at))))


def _topic(cited: Citation) -> str:
    return " › ".join(filter(None, [cited.source, cited.location.heading]))
