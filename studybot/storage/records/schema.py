"""The tables of the records, and the steps that bring older ones up to date."""

import json
from datetime import date

from sqlalchemy import JSON, Connection, MetaData, bindparam, text
from sqlmodel import Field, SQLModel

from studybot.storage.databases.base import Migration
from studybot.text.wording import wording_of


class RecordsTable(SQLModel):
    metadata = MetaData()


class VersionRow(RecordsTable, table=True):
    __tablename__ = "records_info"

    id: int = Field(default=1, primary_key=True)
    format_version: int


class KeyRow(RecordsTable, table=True):
    __tablename__ = "access_key"

    id: str = Field(primary_key=True)
    digest: str = Field(unique=True)  # SHA-256 is enough, since the key is random and long
    index_name: str
    name: str
    admin: bool
    origins: list[str] = Field(sa_type=JSON)
    rate: int  # requests a minute from one visitor; 0 for no limit
    created: date
    revoked: bool = False


class AskedRow(RecordsTable, table=True):
    """Holds no address, key or time of day, and its id is random, so nothing leads back to a student."""

    __tablename__ = "asked"

    id: str = Field(primary_key=True)
    index_name: str
    day: date = Field(index=True)
    question: str  # as it was taken, which for a follow-up brings in its subject
    squashed: str  # groups the spellings of one question
    answer: str
    declined: bool
    helpful: bool | None = None
    comment: str | None = None
    typed: str | None = None  # the student's own words, where they differ
    # The `Sourced` of each citation, or of a decline's nearest passage. Format 1 kept none.
    sources: list[dict[str, object]] | None = Field(default=None, sa_type=JSON)
    settled_by: str | None = None  # the teacher's note that answers it, or "" if they set it aside


class SignInRow(RecordsTable, table=True):
    """One course that a browser's cookie opens in the console, or that a link will open."""

    __tablename__ = "sign_in"

    digest: str = Field(primary_key=True)
    index_name: str = Field(primary_key=True)
    key_id: str | None = None  # None for a link, and for a sign-in that came of one
    is_link: bool = False
    expires: float  # seconds since 1970


class ServedRow(RecordsTable, table=True):
    """Whose keys, sign-ins and question log are kept under an index's name."""

    __tablename__ = "served"

    index_name: str = Field(primary_key=True)
    folder: str
    mounted_from: str
    keep_days: int | None = None  # of its question log, as its latest server had it
    title: str | None = None  # what the teacher has named the course


class UsageRow(RecordsTable, table=True):
    """The requests in a visitor's present minute, where replicas must share the count."""

    __tablename__ = "usage"

    bucket: str = Field(primary_key=True)
    started: float = Field(index=True)
    requests: int


class CourseRow(RecordsTable, table=True):
    __tablename__ = "course"

    id: str = Field(primary_key=True)
    place: str  # its folder, or its server's address
    index_name: str


class ExchangeRow(RecordsTable, table=True):
    __tablename__ = "exchange"

    id: int | None = Field(default=None, primary_key=True)
    course_id: str = Field(index=True)
    conversation: str = Field(index=True)
    asked_at: float  # seconds since 1970
    question: str
    content: str  # the JSON of a `revision.open_conversation.Exchange`


class CardRow(RecordsTable, table=True):
    __tablename__ = "card"

    id: str = Field(primary_key=True)
    course_id: str = Field(index=True)
    number: int
    is_cloze: bool
    text: str = ""
    answer: str = ""
    topic: str = ""
    citations: list[dict[str, object]] = Field(default_factory=list, sa_type=JSON)
    schedule: str  # FSRS's own JSON, as is each review
    reviews: list[str] = Field(default_factory=list, sa_type=JSON)
    retired: bool = False  # its sentence has left the course
    dropped: bool = False  # by the student
    edited_from: str | None = None  # its text before the student changed it; it then follows no sentence


class QuizResultRow(RecordsTable, table=True):
    """The latest result on one question."""

    __tablename__ = "quiz_result"

    course_id: str = Field(primary_key=True)
    question: str = Field(primary_key=True)
    citation: dict[str, object] = Field(sa_type=JSON)  # the question's first, by which its topic is found
    is_right: bool
    answered_at: float  # seconds since 1970


class PlanRow(RecordsTable, table=True):
    """What a revision plan is made from. Its days are worked out afresh from the latest results."""

    __tablename__ = "revision_plan"

    course_id: str = Field(primary_key=True)
    exam: date | None = None
    minutes: int  # a day
    sources: list[str] = Field(default_factory=list, sa_type=JSON)  # globs; none for the whole course
    # When each topic was last ticked off, in seconds since 1970, by its id.
    ticked: dict[str, float] = Field(default_factory=dict, sa_type=JSON)


def _add_quiz_results_and_edits(connection: Connection) -> None:
    connection.execute(text("ALTER TABLE card ADD COLUMN edited_from VARCHAR"))
    connection.execute(
        text(
            """CREATE TABLE quiz_result (course_id VARCHAR NOT NULL, question VARCHAR NOT NULL,
            topic VARCHAR NOT NULL, is_right BOOLEAN NOT NULL, answered_at FLOAT NOT NULL,
            PRIMARY KEY (course_id, question))"""
        )
    )


def _add_the_console(connection: Connection) -> None:
    for column in ("typed VARCHAR", "sources JSON", "settled_by VARCHAR"):
        connection.execute(text(f"ALTER TABLE asked ADD COLUMN {column}"))
    connection.execute(
        text(
            """CREATE TABLE sign_in (digest VARCHAR NOT NULL, index_name VARCHAR NOT NULL, key_id VARCHAR,
            is_link BOOLEAN NOT NULL, expires FLOAT NOT NULL, PRIMARY KEY (digest, index_name))"""
        )
    )


def _regroup_questions(connection: Connection) -> None:
    """By today's rule of which wordings are one question."""
    asked = connection.execute(text("SELECT id, question FROM asked"))
    if regrouped := [{"id": row.id, "squashed": wording_of(row.question)} for row in asked]:
        connection.execute(text("UPDATE asked SET squashed = :squashed WHERE id = :id"), regrouped)


def _cite_quiz_results(connection: Connection) -> None:
    """Format 2 kept only "source › heading". A missed question's card has its whole citation."""
    cards = connection.execute(text("SELECT course_id, text, CAST(citations AS TEXT) FROM card"))
    of_cards = {(course, question): json.loads(citations) for course, question, citations in cards}
    results = [dict(row) for row in connection.execute(text("SELECT * FROM quiz_result")).mappings()]
    for result in results:
        source, _, heading = result.pop("topic").partition(" › ")
        location = {"heading": heading} if heading else {}
        placed = {"n": 1, "source": source, "location": location, "quote": "", "highlighted": False}
        result["citation"] = (of_cards.get((result["course_id"], result["question"])) or [placed])[0]
    connection.execute(text("DROP TABLE quiz_result"))
    connection.execute(
        text(
            """CREATE TABLE quiz_result (course_id VARCHAR NOT NULL, question VARCHAR NOT NULL,
            citation JSON NOT NULL, is_right BOOLEAN NOT NULL, answered_at FLOAT NOT NULL,
            PRIMARY KEY (course_id, question))"""
        )
    )
    if results:
        insert = text(
            "INSERT INTO quiz_result VALUES (:course_id, :question, :citation, :is_right, :answered_at)"
        )
        connection.execute(insert.bindparams(bindparam("citation", type_=JSON)), results)


def _add_plans(connection: Connection) -> None:
    connection.execute(
        text(
            """CREATE TABLE revision_plan (course_id VARCHAR NOT NULL, exam DATE, minutes INTEGER NOT NULL,
            sources JSON NOT NULL, ticked JSON NOT NULL, PRIMARY KEY (course_id))"""
        )
    )


def _to_format_2(connection: Connection) -> None:
    _add_quiz_results_and_edits(connection)
    _add_the_console(connection)


def _to_format_3(connection: Connection) -> None:
    connection.execute(
        text(
            """CREATE TABLE served (index_name VARCHAR NOT NULL, folder VARCHAR NOT NULL,
            mounted_from VARCHAR NOT NULL, keep_days INTEGER, title VARCHAR, PRIMARY KEY (index_name))"""
        )
    )
    _regroup_questions(connection)
    _cite_quiz_results(connection)
    _add_plans(connection)


# MIGRATIONS[n] turns format n + 1 into n + 2. Append a step for any change to what is stored.
MIGRATIONS: list[Migration] = [_to_format_2, _to_format_3]


def format_version() -> int:
    return len(MIGRATIONS) + 1
