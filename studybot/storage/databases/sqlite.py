"""A database in one file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlmodel import Session

from studybot.errors import IndexUnavailableError
from studybot.storage.databases.base import Database, Purpose

_BUSY_SECONDS = 30


class SqliteFile(Database):
    _outage_remedy = "Check that the disk has room and the folder is writable, then try again."

    def __init__(self, path: Path) -> None:
        self.path, self.place = path, str(path.parent)
        self._journal = path.with_name(f"{path.name}-journal")
        # A connection for each transaction sees a rebuilt file at once. SQLite's default journal is kept
        # because WAL fails on network folders.
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None),
            poolclass=NullPool,
            hide_parameters=True,
        )

    def exists(self) -> bool:
        return self.path.is_file()

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        self._journal.unlink(missing_ok=True)

    def aside(self) -> Self:
        return type(self)(self.path.with_name(f"new-{self.path.name}"))

    def move_over(self, other: Self) -> None:
        # A journal left by a killed writer would be played back into the new file.
        other._journal.unlink(missing_ok=True)
        self.path.replace(other.path)

    @contextmanager
    def sole_writer(self, patience_seconds: float) -> Iterator[None]:
        lock = FileLock(self.path.with_name("writer.lock"), timeout=patience_seconds)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout as error:
            raise self._busy() from error
        except OSError as error:
            raise IndexUnavailableError(
                f"Can't write to {self.place}: {error.strerror}.",
                "Name a folder that you may write to with --index.",
            ) from error
        try:
            yield
        finally:
            lock.release()

    def _begin(self, session: Session, purpose: Purpose) -> None:
        if purpose == "create":
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Python's driver starts no transaction for reads, which would then see a writer's commits.
        session.connection().execute(text("BEGIN" if purpose == "read" else "BEGIN IMMEDIATE"))

    def _is_damage(self, error: DBAPIError) -> bool:
        return not isinstance(error, OperationalError) or "no such" in str(error.orig)
