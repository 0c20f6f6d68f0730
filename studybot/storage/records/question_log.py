"""What students asked and how they rated the answers, for the teacher's report."""

from datetime import date, timedelta

from sqlalchemy import delete, update
from sqlmodel import col, select

from studybot.storage.records.database import Records
from studybot.storage.records.schema import AskedRow
from studybot.text.wording import wording_of
from studybot.types import Answer, Sourced

SET_ASIDE = ""  # in place of a note
_LEAST_NEAR = -5.0  # the reranker's logits; below it, a decline's nearest passage is about something else


class QuestionLog:
    def __init__(self, records: Records, keep_days: int) -> None:
        self._records, self.keep_days = records, keep_days

    def add(self, answer_id: str, index_name: str, typed: str, taken_as: str, answer: Answer) -> None:
        nearest = [passage for passage in answer.related[:1] if passage.score >= _LEAST_NEAR]
        used: list[Sourced] = [*(answer.citations or nearest)]
        row = AskedRow(
            id=answer_id,
            index_name=index_name,
            day=date.today(),
            question=taken_as,
            typed=None if typed == taken_as else typed,
            squashed=wording_of(taken_as),
            answer=answer.answer,
            sources=[one.model_dump(mode="json", include={*Sourced.model_fields}) for one in used],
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

    def settle(self, index_name: str, question: str, note: str) -> None:
        """For the times that it has been asked so far. If it fails again, it is a gap again."""
        asked = col(AskedRow.index_name) == index_name, col(AskedRow.squashed) == wording_of(question)
        with self._records.writing() as session:
            session.connection().execute(update(AskedRow).where(*asked).values(settled_by=note))

    def follow_note(self, index_name: str, old: str, new: str) -> None:
        settled = col(AskedRow.index_name) == index_name, col(AskedRow.settled_by) == old
        with self._records.writing() as session:
            session.connection().execute(update(AskedRow).where(*settled).values(settled_by=new))

    def forget_old(self) -> None:
        """Of every course, since one that was moved, or is no longer served, has nobody else to do it."""
        if self._records.exist():
            with self._records.writing() as session:
                old = col(AskedRow.day) <= self._last_forgotten_day
                session.connection().execute(delete(AskedRow).where(old))

    def entries(self, index_name: str) -> list[AskedRow]:
        """By day, and within a day in no order that could tell who asked."""
        query = (
            select(AskedRow)
            .where(col(AskedRow.index_name) == index_name, col(AskedRow.day) > self._last_forgotten_day)
            .order_by(col(AskedRow.day), col(AskedRow.id))
        )
        with self._records.reading() as session:
            return list(session.exec(query))

    @property
    def _last_forgotten_day(self) -> date:
        return date.today() - timedelta(days=self.keep_days)
