"""Keyword search in the database's own full-text index, which changes in the passages' transaction."""

import json
import math
import re
from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from sqlalchemy import Connection, text

from studybot.text.words import FUNCTION_WORDS

_MOST_SCORED = 4000  # matches


class _Statements(NamedTuple):
    create: list[str]
    add: str
    matching: str
    best: str


_STATEMENTS = {
    "sqlite": _Statements(
        create=[
            """CREATE VIRTUAL TABLE keywords
            USING fts5(text, tokenize = 'porter unicode61 remove_diacritics 2')"""
        ],
        add="INSERT INTO keywords (rowid, text) VALUES (:id, :text)",
        matching="keywords MATCH :term",
        # The + keeps SQLite from matching once for each id.
        best="""SELECT rowid FROM keywords WHERE keywords MATCH :any
            AND (:everywhere OR +rowid IN (SELECT value FROM json_each(:among)))
            ORDER BY rank LIMIT :count""",
    ),
    "postgresql": _Statements(
        create=[
            "CREATE TABLE keywords (rowid integer PRIMARY KEY, words tsvector NOT NULL)",
            "CREATE INDEX ON keywords USING gin (words)",
        ],
        # Without its punctuation, which would be parsed as paths and tags.
        add="""INSERT INTO keywords
            VALUES (:id, to_tsvector('english', translate(:text, '<>/.@-', '      ')))""",
        matching="words @@ plainto_tsquery('english', :term)",
        # ts_rank knows nothing of a word's rarity, so each term brings that as a weight.
        best="""SELECT rowid FROM keywords
            JOIN unnest(CAST(:terms AS text[]), CAST(:weights AS float8[])) AS asked (term, weight)
            ON words @@ plainto_tsquery('english', term)
            WHERE :everywhere
            OR rowid IN (SELECT CAST(json_array_elements_text(CAST(:among AS json)) AS integer))
            GROUP BY rowid
            ORDER BY sum(weight * ts_rank(words, plainto_tsquery('english', term), 1)) DESC, rowid
            LIMIT :count""",
    ),
}


def create(connection: Connection) -> None:
    for statement in _STATEMENTS[connection.dialect.name].create:
        connection.execute(text(statement))


def add(connection: Connection, texts: dict[int, str]) -> None:
    if texts:
        rows = [{"id": passage_id, "text": words} for passage_id, words in texts.items()]
        connection.execute(text(_STATEMENTS[connection.dialect.name].add), rows)


def remove_source(connection: Connection, source: str) -> None:
    statement = "DELETE FROM keywords WHERE rowid IN (SELECT id FROM passage WHERE source = :source)"
    connection.execute(text(statement), {"source": source})


def best_matches(connection: Connection, query: str, count: int, among: Collection[int] | None) -> list[int]:
    statements = _STATEMENTS[connection.dialect.name]
    words = [word for word in dict.fromkeys(re.findall(r"\w+", query.lower())) if word not in FUNCTION_WORDS]
    counting = text(
        f"SELECT count(*) FROM (SELECT 1 FROM keywords WHERE {statements.matching} LIMIT :most) AS m"
    )
    matches = {
        term: connection.scalar(counting, {"term": term, "most": _MOST_SCORED + 1})
        for term in (f'"{word}"' for word in words)  # quoted, so that no word is read as an operator
    }
    terms = _rarest(matches) if among is None else [*matches]
    if not terms:
        return []
    values = {
        "any": " OR ".join(terms),
        "terms": terms,
        "weights": [math.log(1 + max(matches.values()) / max(1, matches[term])) for term in terms],
        "everywhere": among is None,
        "among": json.dumps(list(among or ())),
        "count": count,
    }
    return list(connection.scalars(text(statements.best), values))


def _rarest(matches: dict[str, int]) -> list[str]:
    """In a large index, the commonest words take most of the time and tell the least."""
    terms = sorted(matches, key=matches.__getitem__)
    totals = accumulate(matches[term] for term in terms)
    return [term for term, total in zip(terms, totals, strict=True) if total <= _MOST_SCORED]
