"""The index's SQL database: the source of truth for passages and their vectors."""

import hashlib
import sqlite3
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import NullPool, create_engine, delete, func, text, update
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlmodel import Session, col, select

from studybot.errors import IndexUnavailableError
from studybot.search import keywords, schema
from studybot.search.schema import IndexRow, IndexTable, PassageRow, SourceRow
from studybot.types import FileProblem, Passage, Sentence

DATABASE_NAME = "index.sqlite3"
_BUSY_SECONDS = 30
_IDS_PER_QUERY = 500


def searchable_text(passage: Passage) -> str:
    return f"{passage.context}\n{passage.spoken_text}" if passage.context else passage.spoken_text


def digest(passage: Passage) -> str:
    return hashlib.sha256(searchable_text(passage).encode()).hexdigest()


class Transaction:
    """One consistent view of the index."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def info(self) -> IndexRow:
        return self._session.exec(select(IndexRow)).one()

    def sources(self) -> dict[str, SourceRow]:
        return {row.path: row for row in self._session.exec(select(SourceRow).order_by(SourceRow.path))}

    def skipped(self) -> list[FileProblem]:
        kept = " Its last readable version is still in the index."
        return [
            FileProblem(source=row.path, reason=row.problem + (kept if row.fingerprint else ""))
            for row in self.sources().values()
            if row.problem
        ]

    def warnings(self) -> list[FileProblem]:
        rows = self.sources().values()
        return [FileProblem(source=row.path, reason=text) for row in rows for text in row.warnings]

    def passage_counts(self) -> dict[str, int]:
        return dict(
            self._session.exec(select(PassageRow.source, func.count()).group_by(PassageRow.source)).all()
        )

    def passage_ids(self, sources: Collection[str] | None = None, highlighted: bool = False) -> set[int]:
        query = select(PassageRow.id)
        if sources is not None:
            query = query.where(col(PassageRow.source).in_(sources))
        if highlighted:
            query = query.where(PassageRow.highlighted)
        return {passage_id for passage_id in self._session.exec(query) if passage_id is not None}

    def passages(self, ids: Sequence[int]) -> list[Passage]:
        rows = {
            row.id: row for row in self._session.exec(select(PassageRow).where(col(PassageRow.id).in_(ids)))
        }
        return [
            Passage(
                source=row.source,
                context=row.context,
                sentences=[*map(Sentence.model_validate, row.sentences)],
            )
            for row in (rows[passage_id] for passage_id in ids)
        ]

    def vectors_after(self, passage_id: int) -> Sequence[tuple[int | None, bytes]]:
        query = select(PassageRow.id, PassageRow.vector).where(col(PassageRow.id) > passage_id)
        return self._session.exec(query).all()

    def vectors_by_digest(self, digests: list[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for start in range(0, len(digests), _IDS_PER_QUERY):
            wanted = col(PassageRow.digest).in_(digests[start : start + _IDS_PER_QUERY])
            found.update(self._session.exec(select(PassageRow.digest, PassageRow.vector).where(wanted)).all())
        return found

    def keyword_matches(self, query: str, count: int, among: Collection[int] | None) -> list[int]:
        return keywords.best_matches(self._session.connection(), query, count, among)

    def put_source(self, source: SourceRow, passages: list[Passage], vectors: list[bytes]) -> None:
        self.remove_source(source.path)
        rows = [
            PassageRow(
                source=source.path,
                context=passage.context,
                sentences=[sentence.model_dump(exclude_defaults=True) for sentence in passage.sentences],
                highlighted=passage.highlighted,
                digest=digest(passage),
                vector=vector,
            )
            for passage, vector in zip(passages, vectors, strict=True)
        ]
        self._session.add_all([source, *rows])
        self._session.flush()
        texts = {
            row.id: searchable_text(passage) for row, passage in zip(rows, passages, strict=True) if row.id
        }
        keywords.add(self._session.connection(), texts)

    def note_problem(self, path: str, problem: str | None) -> None:
        """Leaves the passages of the file's last good version in place."""
        source = self._session.get(SourceRow, path) or SourceRow(path=path)
        source.problem, source.stamp = problem, None
        self._session.add(source)

    def note_stamps(self, stamps: dict[str, str]) -> None:
        for path, stamp in stamps.items():
            self._session.get_one(SourceRow, path).stamp = stamp

    def remove_source(self, path: str) -> None:
        connection = self._session.connection()
        keywords.remove_source(connection, path)
        connection.execute(delete(PassageRow).where(col(PassageRow.source) == path))
        connection.execute(delete(SourceRow).where(col(SourceRow.path) == path))
        connection.execute(update(IndexRow).values(revision=IndexRow.revision + 1))


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._journal = path.with_name(f"{path.name}-journal")
        # A connection for each transaction sees a rebuilt file at once. SQLite's default journal is kept
        # because WAL fails on network folders.
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None),
            poolclass=NullPool,
        )

    def exists(self) -> bool:
        return self.path.is_file()

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        self._journal.unlink(missing_ok=True)

    def move_over(self, other: "Store") -> None:
        # A journal left by a killed writer would be played back into the new file.
        other._journal.unlink(missing_ok=True)
        self.path.replace(other.path)

    def create(self, folder: str, embedder: str) -> None:
        with self._session("BEGIN IMMEDIATE") as session:
            IndexTable.metadata.create_all(session.connection())
            session.connection().execute(text(schema.KEYWORD_TABLE))
            build = uuid.uuid4().hex
            session.add(
                IndexRow(
                    format_version=schema.format_version(), folder=folder, embedder=embedder, build=build
                )
            )

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        self.require()
        with self._session("BEGIN") as session:
            yield Transaction(session)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        self.require()
        with self._session("BEGIN IMMEDIATE") as session:
            yield Transaction(session)

    def require(self) -> None:
        """Raises unless the index opens, and migrates one of an older format."""
        if not self.exists():
            raise IndexUnavailableError(
                f"There is no index in {self.path.parent} yet.",
                "Run `studybot index FOLDER` on your course folder, or name another index with --index.",
            )
        with self._session("BEGIN") as session:
            version = session.exec(select(IndexRow.format_version)).one()
        if version > schema.format_version():
            raise IndexUnavailableError(
                f"The index in {self.path.parent} was made by a newer Studybot (format {version}).",
                "Upgrade Studybot, or run `studybot index FOLDER --rebuild`.",
            )
        if version < schema.format_version():
            with self._session("BEGIN IMMEDIATE") as session:
                # Read again under the lock: another process may have just migrated it.
                for step in schema.MIGRATIONS[session.exec(select(IndexRow.format_version)).one() - 1 :]:
                    step(session.connection())
                session.connection().execute(update(IndexRow).values(format_version=schema.format_version()))

    @contextmanager
    def _session(self, begin: str) -> Iterator[Session]:
        try:
            with Session(self._engine, expire_on_commit=False) as session:
                # Python's driver starts no transaction for reads, which would then see a writer's commits.
                session.connection().execute(text(begin))
                yield session
                session.commit()
        except DatabaseError as error:
            if isinstance(error, OperationalError) and "no such" not in str(error.orig):
                raise IndexUnavailableError(
                    f"Can't use the index in {self.path.parent}: {error.orig}.",
                    "Check that the disk has room and the folder is writable, then try again.",
                ) from error
            raise IndexUnavailableError(
                f"The index in {self.path.parent} is damaged: {error.orig}.",
                "Run `studybot index FOLDER --rebuild`; your own files are unaffected.",
            ) from error
