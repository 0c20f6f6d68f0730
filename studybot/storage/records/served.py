"""Which course the keys, sign-ins and question log under an index's name belong to."""

from typing import NamedTuple

from sqlalchemy import delete, update
from sqlmodel import Session, col

from studybot.storage.records.database import Records
from studybot.storage.records.schema import AskedRow, KeyRow, ServedRow, SignInRow


class Place(NamedTuple):
    folder: str
    mounted_from: str  # in a container, where every course has the same folder

    def __str__(self) -> str:
        return f"{self.mounted_from} (at {self.folder})" if self.mounted_from else self.folder


def place_of(records: Records, index_name: str) -> Place | None:
    if not records.exist():
        return None
    with records.reading() as session:
        row = session.get(ServedRow, index_name)
    return Place(row.folder, row.mounted_from) if row else None


def note_place(records: Records, index_name: str, place: Place) -> None:
    """It is the same course, so it keeps everything."""
    with records.writing() as session:
        _note(session, index_name, place)


def given_title(records: Records, index_name: str) -> str | None:
    if not records.exist():
        return None
    with records.reading() as session:
        row = session.get(ServedRow, index_name)
    return row.title if row else None


def give_title(records: Records, index_name: str, title: str | None) -> None:
    """To a course whose place has been noted."""
    with records.writing() as session:
        session.get_one(ServedRow, index_name).title = title


def hand_over(records: Records, index_name: str, old: Place, new: Place) -> None:
    """The old course's keys and sign-ins end. Its question log is put by, in case the course comes back."""
    with records.writing() as session:
        connection = session.connection()
        connection.execute(update(KeyRow).where(col(KeyRow.index_name) == index_name).values(revoked=True))
        connection.execute(delete(SignInRow).where(col(SignInRow.index_name) == index_name))
        _note(session, index_name, old)
        _rename_log(session, index_name, f"{index_name}\n{old}")
        _rename_log(session, f"{index_name}\n{new}", index_name)
        _note(session, index_name, new)


def _note(session: Session, index_name: str, place: Place) -> None:
    row = session.get(ServedRow, index_name) or ServedRow(index_name=index_name, **place._asdict())
    row.folder, row.mounted_from = place
    session.add(row)
    session.flush()


def _rename_log(session: Session, old: str, new: str) -> None:
    """With the period that it is kept for."""
    if row := session.get(ServedRow, old):
        session.merge(ServedRow.model_validate(row.model_dump() | {"index_name": new}))
        session.delete(row)
        session.flush()
    session.connection().execute(
        update(AskedRow).where(col(AskedRow.index_name) == old).values(index_name=new)
    )
