"""The vectors of a file that is not yet wholly embedded, so that an interrupted run loses none of them."""

from contextlib import AbstractContextManager

from sqlalchemy import MetaData
from sqlmodel import Field, Session, SQLModel, select

from studybot.errors import IndexUnavailableError
from studybot.storage.databases.base import Database, Purpose


class _ScratchTable(SQLModel):
    metadata = MetaData()


class _VectorRow(_ScratchTable, table=True):
    __tablename__ = "unfinished_vector"

    embedder: str = Field(primary_key=True)
    digest: str = Field(primary_key=True)
    vector: bytes


class UnfinishedVectors:
    """They stand apart from the index, where no reader sees them. Only the sole writer may use this."""

    def __init__(self, database: Database, embedder: str) -> None:
        self._database, self._embedder = database, embedder
        self._inherited = self._left_by_earlier_runs()

    def among(self, digests: list[str]) -> dict[str, bytes]:
        return {key: self._inherited[key] for key in digests if key in self._inherited}

    def keep(self, vectors: dict[str, bytes]) -> None:
        with self._session("create") as session:
            _ScratchTable.metadata.create_all(session.connection())
            for key, vector in vectors.items():
                session.merge(_VectorRow(embedder=self._embedder, digest=key, vector=vector))

    def clear(self) -> None:
        self._database.delete()

    def _left_by_earlier_runs(self) -> dict[str, bytes]:
        if not self._database.exists():
            return {}
        query = select(_VectorRow.digest, _VectorRow.vector).where(_VectorRow.embedder == self._embedder)
        try:
            with self._session("read") as session:
                return dict(session.exec(query).all())
        except IndexUnavailableError:
            self.clear()  # they can be made again
            return {}

    def _session(self, purpose: Purpose) -> AbstractContextManager[Session]:
        return self._database.transaction(purpose, "unfinished work", "Run the same command again.")
