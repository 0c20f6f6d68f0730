"""A course's saved conversations."""

from datetime import datetime

from sqlalchemy import delete, func
from sqlmodel import col, select

from studybot.revision.open_conversation import Conversation, Exchange
from studybot.storage.records.database import Records
from studybot.storage.records.schema import ExchangeRow
from studybot.types import Value


class Listed(Value):
    id: str
    first_question: str
    questions: int
    last_asked: datetime


class Conversations:
    def __init__(self, records: Records, course_id: str) -> None:
        self._records, self._course_id = records, course_id

    def save(self, conversation: Conversation, exchange: Exchange) -> None:
        row = ExchangeRow(
            course_id=self._course_id,
            conversation=conversation.id,
            asked_at=datetime.now().timestamp(),
            question=exchange.question,
            content=exchange.model_dump_json(),
        )
        with self._records.writing() as session:
            session.add(row)

    def listed(self) -> list[Listed]:
        """The latest first."""
        groups = (
            select(
                func.min(ExchangeRow.id).label("first"),
                func.count().label("size"),
                func.max(ExchangeRow.asked_at).label("last"),
            )
            .where(ExchangeRow.course_id == self._course_id)
            .group_by(ExchangeRow.conversation)
            .subquery()
        )
        query = select(ExchangeRow.conversation, ExchangeRow.question, groups.c.size, groups.c.last)
        with self._records.reading() as session:
            rows = session.exec(query.where(ExchangeRow.id == groups.c.first).order_by(groups.c.last.desc()))
            return [
                Listed(
                    id=name, first_question=question, questions=size, last_asked=datetime.fromtimestamp(last)
                )
                for name, question, size, last in rows
            ]

    def open(self, conversation_id: str) -> Conversation:
        query = select(ExchangeRow.content).where(ExchangeRow.conversation == conversation_id)
        with self._records.reading() as session:
            contents = session.exec(query.order_by(col(ExchangeRow.id))).all()
        return Conversation(conversation_id, [Exchange.model_validate_json(content) for content in contents])

    def delete(self, conversation_id: str) -> None:
        with self._records.writing() as session:
            session.connection().execute(
                delete(ExchangeRow).where(col(ExchangeRow.conversation) == conversation_id)
            )
