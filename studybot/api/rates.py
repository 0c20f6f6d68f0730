"""Limits on how often one visitor, and one address, may ask."""

import hashlib
import ipaddress
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from cachetools import TTLCache
from sqlalchemy import delete
from sqlmodel import col

from studybot.api.failures import RefusalError
from studybot.storage.records.database import Records
from studybot.storage.records.schema import UsageRow

_MINUTE = 60
_VISITORS_AN_ADDRESS = 50  # a class may share one, but a visitor's id is only its own word
_MOST_BUCKETS = 200_000

Count = Callable[[str, float, int], UsageRow]  # adds requests, at a time, to a bucket's present minute


def counting_in_memory() -> Count:
    buckets: TTLCache[str, UsageRow] = TTLCache(_MOST_BUCKETS, _MINUTE)
    lock = threading.Lock()

    def count(bucket: str, now: float, cost: int) -> UsageRow:
        with lock:
            usage = buckets.setdefault(bucket, UsageRow(bucket=bucket, started=now, requests=0))
            usage.requests += cost
            return usage.model_copy()

    return count


def counting_in(records: Records) -> Count:
    def count(bucket: str, now: float, cost: int) -> UsageRow:
        with records.writing() as session:
            session.connection().execute(delete(UsageRow).where(col(UsageRow.started) <= now - _MINUTE))
            usage = session.get(UsageRow, bucket) or UsageRow(bucket=bucket, started=now, requests=0)
            usage.requests += cost
            session.add(usage)
        return usage

    return count


def check_rate(count: Count, key: str, address: str, visitor: str, rate: int, cost: int = 1) -> None:
    """The visitor counts first, so that one who is refused uses up nothing of the class's."""
    with suppress(ValueError):
        parsed = ipaddress.IPv6Address(address)
        address = str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
    now, cost = time.time(), min(cost, rate)  # or a long quiz could never be had
    for who, limit in (((key, address, visitor), rate), ((key, address), rate * _VISITORS_AN_ADDRESS)):
        bucket = hashlib.sha256(repr(who).encode()).hexdigest()
        usage = count(bucket, now, cost)
        if usage.requests > limit:
            if cost > 1:  # what is left of the minute may still serve for questions
                count(bucket, now, -cost)
            seconds = max(1, math.ceil(usage.started + _MINUTE - now))
            raise RefusalError(
                429,
                f"That is more than the limit of {limit} requests a minute."
                + " Each quiz question counts as one." * (cost > 1),
                f"Try again in {seconds} s.",
                {"Retry-After": str(seconds)},
            )
