"""Who is calling, and what they may do."""

import asyncio
import base64
import ipaddress
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from starlette.requests import Request

from studybot.api.console_cookie import is_own_page, token_in
from studybot.api.courses import ServedCourse, course_name
from studybot.api.failures import RefusalError
from studybot.api.rates import check_rate, counting_in, counting_in_memory
from studybot.api.refusal_log import RefusalLog
from studybot.settings import DEFAULT_COURSE, DEFAULT_RATE, Settings
from studybot.storage.custody import keys_gone
from studybot.storage.records.database import Records
from studybot.storage.records.keys import key_digest, list_keys
from studybot.storage.records.schema import KeyRow
from studybot.storage.records.sign_ins import signed_in

VISITOR_HEADER = "X-Studybot-Visitor"
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
_LIGHT_FACTOR = 10
_MAKE_A_KEY = "`studybot keys create --help` says how to make one."

Right = Literal["ask", "inspect", "change"]


@dataclass(frozen=True)
class Caller:
    key: KeyRow | None  # None where no key has been made, and for a teacher who is signed in
    is_local: bool
    # The index names that the cookie opens, each with the id of its admin key, or None for a link.
    sign_ins: Mapping[str, str | None] = field(default_factory=dict)

    @property
    def is_teacher(self) -> bool:
        return self.key.admin if self.key else bool(self.sign_ins)

    @property
    def rate(self) -> int:
        """Requests a minute from one visitor; 0 for no limit."""
        return self.key.rate if self.key else 0 if self.is_local or self.sign_ins else DEFAULT_RATE

    def opens(self, index_name: str) -> bool:
        if self.key:
            return self.key.index_name == index_name
        return not self.sign_ins or index_name in self.sign_ins


def caller_of(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


def visitor_of(request: Request) -> tuple[str, str]:
    """Their address, and the id that their page made up, since a class may share an address."""
    return _address(request), request.headers.get(VISITOR_HEADER, "")


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def is_on_own_machine(request: Request) -> bool:
    """Never with a site key, since a proxy on this machine may pass a student on without saying so."""
    caller = caller_of(request)
    return (
        caller.is_local
        and (caller.key is None or caller.key.admin)
        and ("origin" not in request.headers or is_own_page(request))
        and request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    )


def wants_a_page(request: Request) -> bool:
    is_page = str(request.scope["path"]).startswith(("/report", "/console"))
    return is_page and request.method == "GET" and "text/html" in request.headers.get("accept", "")


class Access:
    def __init__(self, settings: Settings, courses: dict[str, ServedCourse], records: Records) -> None:
        self._settings, self._courses, self._records = settings, courses, records
        self._count = counting_in(records) if settings.database_url else counting_in_memory()
        self._keyed = {course.index_name for course in courses.values() if course.custody.had_keys()}
        self.refusals = RefusalLog()

    def keys(self) -> list[KeyRow]:
        """Read for each request, so that a new or revoked key counts at once."""
        was_keyed = bool(self._keyed)  # noted first, since another thread may see the first key meanwhile
        keys = list_keys(self._records, [course.index_name for course in self._courses.values()])
        if was_keyed and not keys:  # even a revoked key stays listed
            raise keys_gone(self._records)
        newly_keyed = {key.index_name for key in keys} - self._keyed
        for course in self._courses.values():
            if course.index_name in newly_keyed:
                course.custody.note_keys()
        self._keyed |= newly_keyed
        return keys

    def origins(self, keys: list[KeyRow]) -> list[str]:
        listed = (origin for key in keys for origin in key.origins)
        return [*self._settings.allow_origin, *listed]

    async def identify(self, request: Request, keys: list[KeyRow]) -> Caller:
        is_local = self._settings.trusts_own_machine and _is_direct_from_loopback(request)
        origin, (scheme, secret) = request.headers.get("origin"), _credentials(request)
        # The cookie comes before a password, which a browser that was once given one never stops sending.
        if scheme != "bearer" and (sign_ins := await self._sign_ins(token_in(request))):
            return Caller(None, is_local, sign_ins)
        if not keys:
            if not (is_local or self._settings.allow_keyless):
                self.refusals.note("It may have come from another machine, and no key has been made.")
                raise _unauthorised(request, "A key is needed, and none has been made for this server.")
            if origin and not is_own_page(request) and not {origin, "*"} & {*self._settings.allow_origin}:
                self.note_unlisted(origin)
                raise RefusalError(403, "Pages of this origin may not call.", "Name it with --allow-origin.")
            return Caller(None, is_local)
        where = f"from {origin}" if origin else "with no origin"
        key = next((key for key in keys if key.digest == key_digest(secret)), None)
        if key is None or key.revoked:
            fault = f"the revoked key {key.id}" if key else "an unknown key" if secret else "no key"
            if secret or not wants_a_page(request):  # a teacher's way to the sign-in is no fault
                self.refusals.note(f"It came {where}, and had {fault}.")
            raise _unauthorised(request, "The key is unknown or revoked." if secret else "A key is needed.")
        allowed: Sequence[str | None] = key.origins or [None, *self._settings.allow_origin]
        if not (is_own_page(request) or origin in allowed or "*" in allowed):
            listed = " ".join(key.origins) or "no site"
            self.refusals.note(f"It came {where}, and key {key.id} lists {listed}.")
            raise RefusalError(403, "This key doesn't work from here.", "Make a key that lists this origin.")
        return Caller(key, is_local)

    def note_unlisted(self, origin: str) -> None:
        self.refusals.note(f"It came from {origin}, which no key lists, nor --allow-origin.")

    def open_to(self, request: Request) -> list[ServedCourse]:
        return [course for course in self._courses.values() if caller_of(request).opens(course.index_name)]

    async def admit(
        self, request: Request, wanted: str | None, right: Right, *, is_light: bool = False, cost: int = 1
    ) -> ServedCourse:
        """A light request needs no model, and is counted apart. `cost` is in requests of the rate."""
        caller, courses = caller_of(request), {course.name: course for course in self.open_to(request)}
        key, is_known = caller.key, bool(caller.key or caller.sign_ins)
        if not (right == "ask" or caller.is_teacher or (right == "inspect" and not key and caller.is_local)):
            problem = "This needs an admin key."
            raise RefusalError(403, problem, _MAKE_A_KEY) if key else _unauthorised(request, problem)
        if is_known and not (wanted or "").strip() and DEFAULT_COURSE not in courses:
            wanted = next(iter(courses))
        if course_name(wanted) not in courses:
            if key:
                self.refusals.note(f"It named a course that key {key.id} doesn't open.")
            problem = "This key doesn't open that course." if is_known else "There is no such course."
            raise RefusalError(403 if is_known else 404, problem, f"Name one of these: {', '.join(courses)}.")
        if rate := caller.rate:
            bucket = f"{key.digest if key else ''}{' light' * is_light}"
            rate *= _LIGHT_FACTOR if is_light else 1
            await asyncio.to_thread(check_rate, self._count, bucket, *visitor_of(request), rate, cost)
        return courses[course_name(wanted)]

    async def _sign_ins(self, token: str) -> dict[str, str | None]:
        """Those of this server's courses, since others may share the records."""
        found = await asyncio.to_thread(signed_in, self._records, token) if token else {}
        served = {course.index_name for course in self._courses.values()}
        return {name: key_id for name, key_id in found.items() if name in served}


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _is_direct_from_loopback(request: Request) -> bool:
    host = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    return (
        is_loopback(_address(request))
        and (host.removesuffix(".") == "localhost" or is_loopback(host))
        and not any(name in request.headers for name in _PROXY_HEADERS)
        and request.scope["http_version"] != "1.0"  # all that shows of nginx with a bare proxy_pass
    )


def _takes_a_password(request: Request) -> bool:
    """A browser sends a password again by itself, whoever asks it to, so only the report takes one."""
    return request.method == "GET" and str(request.scope["path"]).startswith("/report")


def _credentials(request: Request) -> tuple[str, str]:
    scheme, _, value = request.headers.get("authorization", "").strip().partition(" ")
    if scheme.lower() == "basic" and _takes_a_password(request):
        with suppress(ValueError):
            user, _, password = base64.b64decode(value).decode().partition(":")
            return "basic", (password or user).strip()
    return ("bearer", value.strip()) if scheme.lower() == "bearer" else ("", "")


def _unauthorised(request: Request, problem: str) -> RefusalError:
    # Not for another site's script, which could so make the browser prompt for the admin key.
    if _takes_a_password(request) and "origin" not in request.headers:
        remedy, challenge = "Give an admin key as the password.", 'Basic realm="Admin key as the password"'
    else:
        remedy, challenge = "Send a key as `Authorization: Bearer KEY`.", "Bearer"
    return RefusalError(401, problem, f"{remedy} {_MAKE_A_KEY}", {"WWW-Authenticate": challenge})
