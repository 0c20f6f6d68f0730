"""A database in one file."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

from filelock import FileLock, Timeout
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlmodel import Session

from studybot.errors import IndexUnavailableError
from studybot.storage.databases.base import DamageError, Database, Purpose

_BUSY_SECONDS, _PAUSE_SECONDS = 30, 0.05
_SIGNS_OF_DAMAGE = ("no such", "Could not decode")


class SqliteFile(Database):
    _outage_remedy = "Check that the disk has room and the folder is writable, then try again."

    def __init__(self, path: Path) -> None:
        self.path, self.place = path, str(path.parent)
        self._journal = path.with_name(f"{path.name}-journal")
        # With mode=rw, a file that has gone is not made again, empty.
        address = f"file:{quote(os.fsencode(path), safe='')}?mode=rw"
        # A connection for each transaction sees a rebuilt file at once. SQLite's default journal is kept
        # because WAL fails on network folders.
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(address, timeout=_BUSY_SECONDS, isolation_level=None, uri=True),
            poolclass=NullPool,
            hide_parameters=True,
            json_deserializer=_stored_json,
        )

    def exists(self) -> bool:
        try:
            return self.path.is_file()
        except OSError as error:
            raise IndexUnavailableError(
                f"Can't open {self.place}: {error.strerror}.",
                "Check its permissions, and those of the folders above it.",
            ) from error

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        self._journal.unlink(missing_ok=True)

    def aside(self) -> Self:
        return type(self)(self.path.with_name(f"new-{self.path.name}"))

    def scratch(self) -> Self:
        return type(self)(self.path.with_name(f"scratch-{self.path.name}"))

    def key_mark(self) -> Self:
        return type(self)(self.path.with_name(f"keyed-{self.path.name}"))

    def is_blank(self) -> bool:
        return self.exists() and not self.path.stat().st_size

    def move_over(self, other: Self) -> None:
        deadline = time.monotonic() + _BUSY_SECONDS
        while not (self._renamed_over(other) or self._copied_into(other)):
            if time.monotonic() > deadline:
                raise IndexUnavailableError(
                    f"Can't replace {other.path}: another program holds it open, or it is read-only.",
                    "Close that program or allow writing, then run the same command again.",
                )
            time.sleep(_PAUSE_SECONDS)

    def _renamed_over(self, other: Self) -> bool:
        try:
            # A journal left by a killed writer would be played back into the new file.
            other._journal.unlink(missing_ok=True)
            self.path.replace(other.path)
        except PermissionError:  # on Windows, while anyone has the file open
            return False
        return True

    def _copied_into(self, other: Self) -> bool:
        """SQLite's backup is one transaction, and new readers wait for it. A ruined header defeats it."""

        def give_up_if_busy(status: int, _remaining: int, _total: int) -> None:
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise sqlite3.OperationalError("busy")  # or Python would go on trying for ever

        with suppress(sqlite3.DatabaseError):
            with (
                closing(sqlite3.connect(self.path)) as new,
                closing(sqlite3.connect(other.path, timeout=_BUSY_SECONDS)) as old,
            ):
                new.backup(old, progress=give_up_if_busy)
            with suppress(PermissionError):  # the next run of indexing clears it away
                self.delete()
            return True
        return False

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
        if purpose == "create" and not self.exists():
            with suppress(
                OSError, sqlite3.OperationalError
            ):  # the connection below fails too, and is explained
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                sqlite3.connect(self.path).close()
        # Python's driver starts no transaction for reads, which would then see a writer's commits.
        session.connection().execute(text("BEGIN" if purpose == "read" else "BEGIN IMMEDIATE"))

    def _is_damage(self, error: DBAPIError) -> bool:
        cause = str(error.orig)
        return not isinstance(error, OperationalError) or any(sign in cause for sign in _SIGNS_OF_DAMAGE)

    def _is_gone(self) -> bool:
        return not self.exists()


def _stored_json(stored: str) -> object:
    try:
        return json.loads(stored)
    except ValueError as error:
        raise DamageError("a stored value can't be read") from error
