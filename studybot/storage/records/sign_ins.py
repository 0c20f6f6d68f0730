"""Which browsers are signed in to the console, and the links that sign one in. Only hashes are stored."""

import secrets
import time
from collections.abc import Collection

from sqlalchemy import delete, or_
from sqlmodel import Session, col, select

from studybot.storage.records.database import Records
from studybot.storage.records.keys import key_digest
from studybot.storage.records.schema import KeyRow, SignInRow

LINK_SECONDS, SIGN_IN_SECONDS = 24 * 3600, 30 * 24 * 3600


def create_link(records: Records, index_names: Collection[str]) -> str:
    """For courses that have no admin key. Making one ends the link, and any sign-in that came of it."""
    token, expires = secrets.token_urlsafe(24), time.time() + LINK_SECONDS
    with records.writing() as session:
        session.connection().execute(delete(SignInRow).where(col(SignInRow.expires) <= time.time()))
        session.add_all(
            SignInRow(digest=key_digest(token), index_name=name, is_link=True, expires=expires)
            for name in index_names
        )
    return token


def sign_in_by_link(records: Records, link: str, old_token: str) -> str | None:
    """The browser's new token, or None if the link is used up. The other links of its courses end too."""
    with records.writing() as session:
        if not (names := [row.index_name for row in _live(session, link, is_link=True)]):
            return None
        links = col(SignInRow.is_link), col(SignInRow.index_name).in_(names)
        session.connection().execute(delete(SignInRow).where(*links))
        return _renewed(session, old_token, dict.fromkeys(names))


def sign_in_by_key(records: Records, key: KeyRow, old_token: str) -> str:
    with records.writing() as session:
        return _renewed(session, old_token, {key.index_name: key.id})


def sign_out(records: Records, token: str) -> None:
    with records.writing() as session:
        _end(session, token)


def signed_in(records: Records, token: str) -> dict[str, str | None]:
    """The index names that a browser's token opens, each with the id of the key that it gave."""
    if not (token and records.exist()):
        return {}
    with records.reading() as session:
        return {row.index_name: row.key_id for row in _live(session, token, is_link=False)}


def _live(session: Session, token: str, is_link: bool) -> list[SignInRow]:
    query = (
        select(SignInRow)
        .outerjoin(KeyRow, col(KeyRow.id) == col(SignInRow.key_id))
        .where(
            SignInRow.digest == key_digest(token),
            SignInRow.is_link == is_link,
            SignInRow.expires > time.time(),
            or_(col(SignInRow.key_id).is_(None), col(KeyRow.revoked).is_(False)),
        )
    )
    return list(session.exec(query))


def _renewed(session: Session, old_token: str, key_ids: dict[str, str | None]) -> str:
    """The browser keeps its other courses, under a new token: someone else may have planted the old one."""
    token, expires = secrets.token_urlsafe(32), time.time() + SIGN_IN_SECONDS
    kept = {row.index_name: (row.key_id, row.expires) for row in _live(session, old_token, is_link=False)}
    _end(session, old_token)
    session.add_all(
        SignInRow(digest=key_digest(token), index_name=name, key_id=key_id, expires=until)
        for name, (key_id, until) in (kept | {name: (one, expires) for name, one in key_ids.items()}).items()
    )
    return token


def _end(session: Session, token: str) -> None:
    ended = or_(col(SignInRow.digest) == key_digest(token), col(SignInRow.expires) <= time.time())
    session.connection().execute(delete(SignInRow).where(ended))
