"""Access keys. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import date

from sqlalchemy import delete
from sqlmodel import col, select

from studybot.errors import InputError
from studybot.storage.records.database import Records
from studybot.storage.records.schema import KeyRow, SignInRow


def key_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_key(
    records: Records, index_name: str, name: str, admin: bool, origins: list[str], rate: int
) -> tuple[KeyRow, str]:
    """The row, and the key itself, which can't be had again."""
    secret = f"sb_{'admin' if admin else 'site'}_{secrets.token_hex(20)}"
    row = KeyRow(
        id=secrets.token_hex(4),
        digest=key_digest(secret),
        index_name=index_name,
        name=name,
        admin=admin,
        origins=origins,
        rate=rate,
        created=date.today(),
    )
    with records.writing() as session:
        session.add(row)
        if admin:  # a link stands in for an admin key only until there is one
            by_link = col(SignInRow.index_name) == index_name, col(SignInRow.key_id).is_(None)
            session.connection().execute(delete(SignInRow).where(*by_link))
    return row, secret


def list_keys(records: Records, index_names: Collection[str] | None = None) -> list[KeyRow]:
    """Revoked ones too, since revoking the last key must not open a server to all."""
    if not records.exist():
        return []
    query = select(KeyRow).order_by(col(KeyRow.created), KeyRow.id)
    if index_names is not None:
        query = query.where(col(KeyRow.index_name).in_(index_names))
    with records.reading() as session:
        return list(session.exec(query))


def revoke_key(records: Records, id_or_key: str) -> KeyRow:
    wanted = id_or_key.strip().lower()
    with records.writing() as session:
        for row in session.exec(select(KeyRow)).all():
            if wanted == row.id or key_digest(wanted) == row.digest:
                row.revoked = True
                return row
    raise InputError("There is no such key.", "`studybot keys list` shows their ids.")
