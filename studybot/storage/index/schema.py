"""The index's tables, and the steps that bring an older index up to date."""

from sqlalchemy import JSON, MetaData
from sqlmodel import Field, SQLModel

from studybot.storage.databases.base import Migration


class IndexTable(SQLModel):
    metadata = MetaData()  # apart from the tables of a program that imports us


class IndexRow(IndexTable, table=True):
    """The one row that describes the index."""

    __tablename__ = "index_info"

    id: int = Field(default=1, primary_key=True)
    format_version: int
    folder: str
    embedder: str
    build: str  # new for each rebuild, after which passage ids mean something else
    revision: int = 0  # rises with each change
    ignored: list[str] = Field(default_factory=list, sa_type=JSON)  # the paths that the ignore file left out


class SourceRow(IndexTable, table=True):
    __tablename__ = "source"

    path: str = Field(primary_key=True)
    fingerprint: str | None = None  # of the bytes and the code that gave its passages; None if it has none
    stamp: str | None = None  # of the file's size and times; while it holds, the bytes needn't be read
    problem: str | None = None  # why its present bytes can't be read
    warnings: list[str] = Field(default_factory=list, sa_type=JSON)


class PassageRow(IndexTable, table=True):
    __tablename__ = "passage"
    __table_args__ = ({"sqlite_autoincrement": True},)  # FAISS holds ids, so none may be used twice

    id: int | None = Field(default=None, primary_key=True)
    source: str = Field(index=True)
    context: str
    sentences: list[dict[str, object]] = Field(sa_type=JSON)
    highlighted: bool
    digest: str = Field(index=True)  # of the text that was embedded
    vector: bytes  # little-endian float32, of length 1


# MIGRATIONS[n] turns format n + 1 into n + 2. Append a step for any change to what is stored.
MIGRATIONS: list[Migration] = []


def format_version() -> int:
    return len(MIGRATIONS) + 1
