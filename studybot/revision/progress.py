"""A student's stored quiz results."""

from collections.abc import Callable
from datetime import UTC, datetime

from sqlmodel import col, select

from studybot.revision.cards import Deck
from studybot.revision.standing import Result, TopicProgress, progress_by_topic
from studybot.revision.topics import CourseMap
from studybot.storage.records.database import Records
from studybot.storage.records.schema import QuizResultRow
from studybot.text.questions import MOST_EXCLUDED
from studybot.types import Citation, QuizQuestion


class Progress:
    def __init__(self, records: Records, deck: Deck, course_map: Callable[[], CourseMap]) -> None:
        self._records, self._deck, self._course_map = records, deck, course_map

    def note(self, item: QuizQuestion, is_right: bool) -> None:
        """A missed question becomes a card. Noting it again overrules that, and drops the card if unused."""
        row = QuizResultRow(
            course_id=self._deck.course_id,
            question=item.question,
            citation=item.citations[0].model_dump(mode="json"),
            is_right=is_right,
            answered_at=datetime.now().timestamp(),
        )
        with self._records.writing() as session:
            session.merge(row)
        if not is_right:
            self._deck.save_answer(item.question, item.answer, item.citations)
        for card in self._deck.cards() if is_right else []:
            if card.text == item.question and not (card.reviews or card.is_checked_question):
                self._deck.drop(card.id)

    def asked(self) -> list[str]:
        """The latest questions, which a new quiz leaves out."""
        return [result.question for result in self.results()[-MOST_EXCLUDED:]]

    def topics(self) -> list[TopicProgress]:
        """Every topic of the course, the weakest first."""
        return progress_by_topic(self._course_map(), self.results(), self._deck.cards(), datetime.now(UTC))

    def results(self) -> list[Result]:
        """The latest on each question, the oldest first."""
        query = select(QuizResultRow).where(QuizResultRow.course_id == self._deck.course_id)
        with self._records.reading() as session:
            return [
                Result(
                    question=row.question,
                    is_right=row.is_right,
                    citation=Citation.model_validate(row.citation),
                    answered_at=datetime.fromtimestamp(row.answered_at, UTC),
                )
                for row in session.exec(query.order_by(col(QuizResultRow.answered_at)))
            ]
