"""A browser's player can't send a key, so a recording's address holds a ticket made with the key.

It is signed with the key's stored hash, so it works on every replica and ends when the key is revoked. It
shows only that its maker had the key: what that key may open is checked again.
"""

import hmac
import time

from studybot.storage.records.schema import KeyRow

_HOUR, _GOOD_HOURS = 3600, 12


def ticket_for(key: KeyRow, source: str) -> str:
    return _signed(key, source, int(time.time() // _HOUR))


def key_behind(ticket: str, source: str, keys: list[KeyRow]) -> KeyRow | None:
    now = int(time.time() // _HOUR)
    hours = range(now - _GOOD_HOURS, now + 2)  # another replica's clock may be ahead
    for key in keys:
        made = (_signed(key, source, hour).encode() for hour in hours)
        if not key.revoked and any(hmac.compare_digest(one, ticket.encode()) for one in made):
            return key
    return None


def _signed(key: KeyRow, source: str, hour: int) -> str:
    return hmac.new(key.digest.encode(), f"recording {hour} {source}".encode(), "sha256").hexdigest()
