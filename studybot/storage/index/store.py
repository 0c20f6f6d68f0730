"""The index's SQL database: the source of truth for passages and their vectors."""

import hashlib
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from sqlalchemy import delete, func, update
from sqlmodel import Session, col, select

from studybot.errors import IndexUnavailableError
from studybot.settings import Settings
from studybot.storage.databases.base import Database, Purpose
from studybot.storage.databases.locations import index_database
from studybot.storage.databases.sqlite import SqliteFile
from studybot.storage.index import integrity, keywords, schema
from studybot.storage.index.schema import IndexRow, IndexTable, PassageRow, SourceRow
from studybot.types import FileProblem, Passage

_IDS_PER_QUERY = 500


def searchable_text(passage: Passage) -> str:
    return f"{passage.context}\n{passage.spoken_text}" if passage.context else passage.spoken_text


def matches_any(source: str, globs: Sequence[str]) -> bool:
    """By its whole path or its name, in any letter case. "./notes.md" is that one path."""
    names = source, PurePosixPath(source).name
    return f"./{source}" in globs or any(
        name == glob or fnmatchcase(name.casefold(), glob.casefold()) for name in names for glob in globs
    )


def anchored(globs: Sequence[str], sources: Collection[str]) -> list[str]:
    """One that is a source's very path then matches no other: notes.md is not week2/notes.md."""
    return [f"./{glob}" if glob in sources else glob for glob in globs]


def digest(passage: Passage) -> str:
    """Stored passages are checked against it, so a change to the text that it covers needs a migration."""
    return hashlib.sha256(searchable_text(passage).encode()).hexdigest()


class Transaction:
    """One consistent view of the index."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def info(self) -> IndexRow:
        return self._session.exec(select(IndexRow)).one()

    def sources(self) -> dict[str, SourceRow]:
        rows = sorted(self._session.exec(select(SourceRow)), key=lambda row: row.path)
        return {row.path: row for row in rows}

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

    def narrowed(self, globs: Sequence[str], highlights: bool) -> set[int] | None:
        """The ids of the passages that pass the filters, or None if there are no filters."""
        if not globs:
            return self.passage_ids(highlighted=True) if highlights else None
        return self.passage_ids(self.sources_matching(globs), highlights)

    def sources_matching(self, globs: Sequence[str]) -> list[str]:
        sources = self.sources()
        globs = anchored(globs, sources)
        return [path for path in sources if matches_any(path, globs)]

    def places(self) -> list[tuple[int, str, str]]:
        """Each passage's id, source and context, in reading order."""
        rows = self._session.exec(select(PassageRow.source, PassageRow.id, PassageRow.context))
        return [(passage_id or 0, source, context) for source, passage_id, context in sorted(rows)]

    def passages(self, ids: Sequence[int]) -> list[Passage]:
        return list(self.each_passage(ids))

    def each_passage(self, ids: Sequence[int]) -> Iterator[Passage]:
        for start in range(0, len(ids), _IDS_PER_QUERY):
            wanted = ids[start : start + _IDS_PER_QUERY]
            query = select(PassageRow).where(col(PassageRow.id).in_(wanted))
            rows = {row.id: row for row in self._session.exec(query)}
            for passage_id in wanted:
                yield integrity.checked_passage(rows.get(passage_id), digest)

    def check_whole(self) -> None:
        """Reads every passage, and raises if any is damaged."""
        integrity.check_tables(self._session)
        for _ in self.each_passage(sorted(self.passage_ids())):
            pass

    def passages_of(self, source: str) -> list[Passage]:
        """In reading order."""
        return self.passages(sorted(self.passage_ids([source])))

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
    def __init__(self, database: Database) -> None:
        self.database = database

    @classmethod
    def of(cls, settings: Settings) -> "Store":
        return cls(index_database(settings))

    @classmethod
    def in_file(cls, path: Path) -> "Store":
        return cls(SqliteFile(path))

    def create(self, folder: str, embedder: str) -> None:
        with self._session("create") as session:
            IndexTable.metadata.create_all(session.connection())
            keywords.create(session.connection())
            version, build = schema.format_version(), uuid.uuid4().hex
            session.add(IndexRow(format_version=version, folder=folder, embedder=embedder, build=build))

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        self.require()
        with self._session("read") as session:
            yield Transaction(session)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        self.require()
        with self._session("write") as session:
            yield Transaction(session)

    def state(self) -> tuple[str, int]:
        """Differs after any change that search could see."""
        with self.reading() as view:
            info = view.info()
        return info.build, info.revision

    def require(self) -> None:
        """Raises unless the index opens, and migrates one of an older format."""
        if not self.database.exists():
            raise IndexUnavailableError(
                f"There is no index in {self.database.place} yet.",
                "Run `studybot index FOLDER` on your course folder, or name another index with --index.",
            )
        with self._session("read") as session:
            version = session.exec(select(IndexRow.format_version)).one()
        if version > schema.format_version():
            raise IndexUnavailableError(
                f"The index in {self.database.place} was made by a newer Studybot (format {version}).",
                "Upgrade Studybot, or run `studybot index FOLDER --rebuild`.",
            )
        if version < schema.format_version():
            with self._session("write") as session:
                # Read again under the lock: another process may have just migrated it.
                for step in schema.MIGRATIONS[session.exec(select(IndexRow.format_version)).one() - 1 :]:
                    step(session.connection())
                session.connection().execute(update(IndexRow).values(format_version=schema.format_version()))

    def _session(self, purpose: Purpose) -> AbstractContextManager[Session]:
        repair = "Run `studybot index FOLDER --rebuild`; your own files are unaffected."
        return self.database.transaction(purpose, "index", repair)
