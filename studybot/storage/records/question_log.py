"""What students asked and how they rated the answers, for the teacher's report."""

from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlmodel import col

from studybot.storage.records.database import Records
from studybot.storage.records.schema import AskedRow
from studybot.text.words import squash
from studybot.types import Answer


class QuestionCount(NamedTuple):
    """The times that one question got one answer."""

    question: str
    asked: int
    declined: int
    rated_up: int
    rated_down: int
    last_day: date
    answer: str
    comments: str


class QuestionLog:
    def __init__(self, records: Records, keep_days: int) -> None:
        self._records, self.keep_days = records, keep_days

    def add(self, answer_id: str, index_name: str, question: str, answer: Answer) -> None:
        row = AskedRow(
            id=answer_id,
            index_name=index_name,
            day=date.today(),
            question=question,
            squashed=squash(question),
            answer=answer.answer,
            declined=answer.status == "declined",
        )
        with self._records.writing() as session:
            session.add(row)

    def rate(self, answer_id: str, index_name: str, helpful: bool, comment: str | None) -> bool:
        """False if this course gave no such answer. A second rating replaces the first."""
        with self._records.writing() as session:
            row = session.get(AskedRow, answer_id)
            if row is None or row.index_name != index_name:
                return False
            row.helpful, row.comment = helpful, comment
        return True

    def forget_old(self, _: object = None) -> None:
        """Of every course, since one that was moved, or is no longer served, has nobody else to do it."""
        if self._records.exist():
            with self._records.writing() as session:
                old = col(AskedRow.day) <= self._last_forgotten_day
                session.connection().execute(delete(AskedRow).where(old))

    def counts(self, index_name: str) -> list[QuestionCount]:
        """The most asked first."""
        helpful, question = col(AskedRow.helpful), func.min(AskedRow.question)
        query = (
            select(
                question,
                func.count(),
                func.count().filter(col(AskedRow.declined)),
                func.count().filter(helpful.is_(True)),
                func.count().filter(helpful.is_(False)),
                func.max(AskedRow.day),
                col(AskedRow.answer),
                func.coalesce(func.aggregate_strings(col(AskedRow.comment), " | "), ""),
            )
            .where(col(AskedRow.index_name) == index_name, col(AskedRow.day) > self._last_forgotten_day)
            .group_by(AskedRow.squashed, AskedRow.answer)
            .order_by(func.count().desc(), question)
        )
        with self._records.reading() as session:
            return [QuestionCount(*row) for row in session.connection().execute(query)]

    @property
    def _last_forgotten_day(self) -> date:
        return date.today() - timedelta(days=self.keep_days)
