"""BM25 over SQLite's full-text index, which changes in the same transaction as the passages."""

import json
import re
from collections.abc import Collection

from sqlalchemy import Connection, text

from studybot.words import FUNCTION_WORDS


def add(connection: Connection, texts: dict[int, str]) -> None:
    if texts:
        rows = [{"id": passage_id, "text": words} for passage_id, words in texts.items()]
        connection.execute(text("INSERT INTO keywords (rowid, text) VALUES (:id, :text)"), rows)


def remove_source(connection: Connection, source: str) -> None:
    statement = "DELETE FROM keywords WHERE rowid IN (SELECT id FROM passage WHERE source = :source)"
    connection.execute(text(statement), {"source": source})


def best_matches(connection: Connection, query: str, count: int, among: Collection[int] | None) -> list[int]:
    words = [word for word in dict.fromkeys(re.findall(r"\w+", query.lower())) if word not in FUNCTION_WORDS]
    if not words:
        return []
    # Quoted, so that no word is read as an operator. The + keeps SQLite from matching once for each id.
    values = {"match": " OR ".join(f'"{word}"' for word in words), "count": count}
    narrowing = "" if among is None else "AND +rowid IN (SELECT value FROM json_each(:among))"
    statement = (
        f"SELECT rowid FROM keywords WHERE keywords MATCH :match {narrowing} ORDER BY rank LIMIT :count"
    )
    return list(connection.scalars(text(statement), values | {"among": json.dumps(list(among or ()))}))
