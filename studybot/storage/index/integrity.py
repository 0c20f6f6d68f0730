"""Notices stored passages that are no longer as they were written. SQLite itself keeps no checksums."""

from collections.abc import Callable

from pydantic import ValidationError
from sqlalchemy import func, text
from sqlmodel import Session, select

from studybot.storage.databases.base import DamageError
from studybot.storage.index.schema import PassageRow, SourceRow
from studybot.types import Passage


def checked_passage(row: PassageRow | None, digest: Callable[[Passage], str]) -> Passage:
    if row is None:
        raise DamageError("a passage is missing")
    try:
        passage = Passage.model_validate(row, from_attributes=True)
    except ValidationError as error:
        raise DamageError("a passage can't be read") from error
    if digest(passage) != row.digest:
        raise DamageError("a passage is not as it was written")
    return passage


def check_tables(session: Session) -> None:
    connection = session.connection()
    if connection.dialect.name == "sqlite" and connection.scalar(text("PRAGMA quick_check(1)")) != "ok":
        raise DamageError("its file fails SQLite's own check")
    if {*session.exec(select(PassageRow.source).distinct())} - {*session.exec(select(SourceRow.path))}:
        raise DamageError("a passage belongs to no file")
    if len(session.exec(select(func.length(PassageRow.vector)).distinct()).all()) > 1:
        raise DamageError("its vectors differ in length")
