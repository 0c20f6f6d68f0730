"""What students asked and how they rated the answers, for the teacher's report."""

from collections.abc import Collection
from datetime import date, timedelta

from cachetools import LRUCache
from sqlalchemy import delete, update
from sqlmodel import col, select

from studybot.errors import IndexUnavailableError
from studybot.storage.records.database import Records
from studybot.storage.records.schema import AskedRow, ServedRow
from studybot.text.wording import wording_of
from studybot.types import Answer, Sourced

SET_ASIDE = ""  # in place of a note
_LEAST_NEAR = -5.0  # the reranker's logits; below it, a decline's nearest passage is about something else
_MOST_UNWRITTEN = 2000


class QuestionLog:
    def __init__(self, records: Records, keep_days: int) -> None:
        self._records, self.keep_days = records, keep_days
        # What a full disk refused, by id. One thread at a time adds and rates.
        self._unwritten: LRUCache[str, dict[str, object]] = LRUCache(_MOST_UNWRITTEN)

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
        fields = row.model_dump()
        try:
            with self._records.writing() as session:
                session.add(row)
        except IndexUnavailableError:
            self._unwritten[answer_id] = fields
            raise

    def rate(self, answer_id: str, index_name: str, helpful: bool, comment: str | None) -> bool:
        """False if this course gave no such answer. A second rating replaces the first.

        An answer that couldn't be logged is tried again, so the rating is kept or fails for the true cause.
        """
        unwritten = self._unwritten.get(answer_id)
        with self._records.writing() as session:
            row = session.get(AskedRow, answer_id) or (
                AskedRow.model_validate(unwritten) if unwritten else None
            )
            if row is None or row.index_name != index_name:
                return False
            if not helpful and (row.helpful, row.comment) != (helpful, comment) and not _is_outdated(row):
                row.settled_by = None
            row.helpful, row.comment = helpful, comment
            session.add(row)
        self._unwritten.pop(answer_id, None)
        return True

    def settle(self, index_name: str, question: str, note: str) -> None:
        """For the times that it has been asked so far. If it fails again, it is a gap again."""
        asked = col(AskedRow.index_name) == index_name, col(AskedRow.squashed) == wording_of(question)
        with self._records.writing() as session:
            session.connection().execute(update(AskedRow).where(*asked).values(settled_by=note))

    def follow_note(self, index_name: str, old: str, new: str | None) -> None:
        """What the note `old` settled is settled by `new`, or with None is a gap again."""
        settled = col(AskedRow.index_name) == index_name, col(AskedRow.settled_by) == old
        with self._records.writing() as session:
            session.connection().execute(update(AskedRow).where(*settled).values(settled_by=new))

    def forget_old(self, served: Collection[str]) -> None:
        """Notes this period for the served indexes, then holds every course to its own.

        That includes the others, since one that is no longer served has nobody else to do it.
        """
        if not self._records.exist():
            return
        with self._records.writing() as session:
            connection = session.connection()
            own = col(ServedRow.index_name).in_(served)
            connection.execute(update(ServedRow).where(own).values(keep_days=self.keep_days))
            noted = dict(session.exec(select(ServedRow.index_name, ServedRow.keep_days)).all())
            for index_name, days in (noted | dict.fromkeys(served, self.keep_days)).items():
                if days is not None:
                    old = col(AskedRow.index_name) == index_name, col(AskedRow.day) <= _days_ago(days)
                    connection.execute(delete(AskedRow).where(*old))

    def entries(self, index_name: str) -> list[AskedRow]:
        """By day, and within a day in no order that could tell who asked."""
        query = (
            select(AskedRow)
            .where(col(AskedRow.index_name) == index_name, col(AskedRow.day) > _days_ago(self.keep_days))
            .order_by(col(AskedRow.day), col(AskedRow.id))
        )
        with self._records.reading() as session:
            return list(session.exec(query))


def _is_outdated(row: AskedRow) -> bool:
    """The teacher has since written another answer than this one."""
    cited = [source["source"] for source in row.sources or ()]
    return bool(row.settled_by) and row.settled_by not in cited


def _days_ago(days: int) -> date:
    return date.today() - timedelta(days=days)
