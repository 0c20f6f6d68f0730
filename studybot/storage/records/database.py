"""Opens the records, making or migrating them when needed."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import inspect
from sqlmodel import Session, select

from studybot.errors import IndexUnavailableError
from studybot.settings import Settings
from studybot.storage.databases.base import Purpose
from studybot.storage.databases.locations import RECORDS_FILE, records_database
from studybot.storage.records import schema
from studybot.storage.records.schema import RecordsTable, VersionRow


class Records:
    def __init__(self, settings: Settings) -> None:
        self._database = records_database(settings)
        self.place = self._database.place
        self._is_prepared = False

    def exist(self) -> bool:
        """Lets a reader leave no file behind. Once they have been opened, their loss is an error."""
        return self._is_prepared or (self._database.exists() and not self._database.is_blank())

    def require_not_emptied(self) -> None:
        if self._database.is_blank():
            raise IndexUnavailableError(
                f"The file of records in {self.place} is empty, so any keys that it held are gone.",
                "Restore it from a backup, or make a new key with `studybot keys create --admin`. "
                f"If there never was a key, delete {RECORDS_FILE}.",
            )

    @contextmanager
    def reading(self) -> Iterator[Session]:
        self._prepare()
        with self._session("read") as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        self._prepare()
        with self._session("write") as session:
            yield session

    def _prepare(self) -> None:
        if self._is_prepared:
            return
        with self._session("create") as session:
            if not inspect(session.connection()).has_table("records_info"):
                RecordsTable.metadata.create_all(session.connection())
                session.add(VersionRow(format_version=schema.format_version()))
            stored = session.exec(select(VersionRow)).one()
            if stored.format_version > schema.format_version():
                raise IndexUnavailableError(
                    f"The records in {self.place} were written by a newer Studybot.",
                    "Upgrade Studybot.",
                )
            for step in schema.MIGRATIONS[stored.format_version - 1 :]:
                step(session.connection())
            stored.format_version = schema.format_version()
        self._is_prepared = True

    def _session(self, purpose: Purpose) -> AbstractContextManager[Session]:
        repair = (
            "Restore it from a backup, or move it away to start with no history or cards, and make new keys."
        )
        return self._database.transaction(purpose, "database of records", repair)
