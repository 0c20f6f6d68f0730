"""A database as one schema of a PostgreSQL server. Needs the `postgres` extra."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Self

from sqlalchemy import Engine, create_engine, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.schema import CreateSchema, DropSchema
from sqlmodel import Session

from studybot.errors import InputError
from studybot.storage.databases.base import Database, Purpose

_LOCK_NOT_AVAILABLE, _NO_SUCH_TABLE, _NO_SUCH_COLUMN = "55P03", "42P01", "42703"


@cache
def _engine_for(url: str) -> Engine:
    try:
        parsed = make_url(url)
        # A host with an @ in it is the tail of a password, which the driver's messages would then show.
        if parsed.get_backend_name() not in ("postgres", "postgresql") or "@" in (parsed.host or ""):
            raise ValueError
        return create_engine(
            parsed.set(drivername="postgresql+psycopg"),
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 5, "prepare_threshold": None, "client_encoding": "utf8"},
        )
    except (ArgumentError, ValueError):
        raise InputError(
            "The setting database_url is not a PostgreSQL address.",
            "Write it as postgresql://user:password@host/database, with %40 for an @ in the password.",
        ) from None
    except ImportError as error:
        raise InputError(
            "PostgreSQL's driver is an optional extra.", "Install Studybot with [postgres]."
        ) from error


class PostgresSchema(Database):
    _outage_remedy = "Check that PostgreSQL is running, and the address and rights in STUDYBOT_DATABASE_URL."

    def __init__(self, url: str, name: str, suffix: str = "") -> None:
        self._url, self._name, self._engine = url, name, _engine_for(url)
        readable = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[-30:]
        self._schema = f"studybot_{readable}_{hashlib.sha256(name.encode()).hexdigest()[:8]}{suffix}"
        self.place = f"PostgreSQL ({name})"

    def exists(self) -> bool:
        with self._explaining(), self._engine.connect() as connection:
            query = text("SELECT 1 FROM pg_namespace WHERE nspname = :schema")
            return connection.scalar(query, {"schema": self._schema}) is not None

    def delete(self) -> None:
        with self._explaining(), self._engine.begin() as connection:
            connection.execute(DropSchema(self._schema, cascade=True, if_exists=True))

    def aside(self) -> Self:
        return type(self)(self._url, self._name, "_new")

    def scratch(self) -> Self:
        return type(self)(self._url, self._name, "_scratch")

    def key_mark(self) -> Self:
        return type(self)(self._url, self._name, "_keyed")

    def move_over(self, other: Self) -> None:
        with self._explaining(), self._engine.begin() as connection:
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": other._lock("in use")})
            connection.execute(DropSchema(other._schema, cascade=True, if_exists=True))
            connection.execute(text(f"ALTER SCHEMA {self._schema} RENAME TO {other._schema}"))

    @contextmanager
    def sole_writer(self, patience_seconds: float) -> Iterator[None]:
        with self._explaining(), self._engine.connect() as connection:
            connection.detach()  # so that leaving closes it, which frees the lock
            connection.execute(text(f"SET lock_timeout = {round(patience_seconds * 1000)}"))
            try:
                connection.execute(text("SELECT pg_advisory_lock(:key)"), {"key": self._lock("indexing")})
            except OperationalError as error:
                if _code(error) == _LOCK_NOT_AVAILABLE:
                    raise self._busy() from error
                raise
            connection.commit()
            yield

    def _begin(self, session: Session, purpose: Purpose) -> None:
        isolation = "REPEATABLE READ" if purpose == "read" else "READ COMMITTED"
        connection = session.connection(execution_options={"isolation_level": isolation})
        connection.execute(
            text("SELECT pg_advisory_xact_lock_shared(:key), set_config('search_path', :schema, true)"),
            {"key": self._lock("in use"), "schema": self._schema},
        )
        if purpose != "read":
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": self._lock("writing")})
        if purpose == "create":
            connection.execute(CreateSchema(self._schema, if_not_exists=True))

    def _is_damage(self, error: DBAPIError) -> bool:
        return _code(error) in (_NO_SUCH_TABLE, _NO_SUCH_COLUMN)

    def _lock(self, use: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self._schema} {use}".encode()).digest()[:8], signed=True)


def _code(error: DBAPIError) -> str | None:
    return getattr(error.orig, "sqlstate", None)
