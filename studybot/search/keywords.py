"""BM25 over SQLite's full-text index, which changes in the same transaction as the passages."""

import json
import re
from collections.abc import Collection
from itertools import accumulate

from sqlalchemy import Connection, text

from studybot.words import FUNCTION_WORDS

_MOST_SCORED = 4000  # matches


def add(connection: Connection, texts: dict[int, str]) -> None:
    if texts:
        rows = [{"id": passage_id, "text": words} for passage_id, words in texts.items()]
        connection.execute(text("INSERT INTO keywords (rowid, text) VALUES (:id, :text)"), rows)


def remove_source(connection: Connection, source: str) -> None:
    statement = "DELETE FROM keywords WHERE rowid IN (SELECT id FROM passage WHERE source = :source)"
    connection.execute(text(statement), {"source": source})


def best_matches(connection: Connection, query: str, count: int, among: Collection[int] | None) -> list[int]:
    words = [word for word in dict.fromkeys(re.findall(r"\w+", query.lower())) if word not in FUNCTION_WORDS]
    terms = [f'"{word}"' for word in words]  # quoted, so that no word is read as an operator
    if among is None:
        terms = _rarest(connection, terms)
    if not terms:
        return []
    values = {"match": " OR ".join(terms), "count": count}
    # The + keeps SQLite from matching once for each id.
    narrowing = "" if among is None else "AND +rowid IN (SELECT value FROM json_each(:among))"
    statement = (
        f"SELECT rowid FROM keywords WHERE keywords MATCH :match {narrowing} ORDER BY rank LIMIT :count"
    )
    return list(connection.scalars(text(statement), values | {"among": json.dumps(list(among or ()))}))


def _rarest(connection: Connection, terms: list[str]) -> list[str]:
    """In a large index, the commonest words take most of the time and tell the least."""
    statement = text("SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH :term LIMIT :most)")
    counts = {term: connection.scalar(statement, {"term": term, "most": _MOST_SCORED + 1}) for term in terms}
    terms = sorted(terms, key=counts.__getitem__)
    totals = accumulate(counts[term] for term in terms)
    return [term for term, total in zip(terms, totals, strict=True) if total <= _MOST_SCORED]
