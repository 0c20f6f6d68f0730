"""Making a site key with its tag, making admin keys, and revoking them."""

import asyncio
import ipaddress
import re
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from studybot.api.access import is_loopback
from studybot.api.console.frame import Frame
from studybot.api.console.rendering import PageRoute
from studybot.api.console_cookie import set_token, token_in
from studybot.api.failures import RefusalError
from studybot.api.service import Running, Service
from studybot.api.site_tag import site_tag
from studybot.errors import InputError
from studybot.settings import DEFAULT_RATE, web_origin
from studybot.storage.records.keys import create_key, revoke_key
from studybot.storage.records.sign_ins import sign_in_by_key
from studybot.text.cleaning import clean_text, one_line

router = APIRouter(route_class=PageRoute)
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]+\.)*[a-z][a-z0-9-]*")


class AdminKeyRequest(BaseModel):
    name: str = Field("", max_length=100)


class SiteKeyRequest(BaseModel):
    site: str = Field(max_length=2000)
    server: str = Field(max_length=2000)  # as the teacher's browser reached it, which a proxy hides from us


@router.get("/console/keys")
async def page(request: Request, service: Running, course: str | None = None) -> Response:
    return (await Frame.admitted(request, service, course, "change")).page("keys.html")


@router.post("/console/keys/site")
async def make_site_key(
    body: SiteKeyRequest, request: Request, service: Running, course: str | None = None
) -> Response:
    """From now on every caller needs a key, so a teacher who has no admin key is given one too."""
    frame = await Frame.admitted(request, service, course, "change")
    origin, server = _origin(body.site), body.server.rstrip("/")
    warning = _reach_warning(origin, _origin(server))

    def work() -> Response:
        _, key = create_key(service.records, frame.course.index_name, "", False, [origin], DEFAULT_RATE)
        site = {
            "origin": origin,
            "tag": site_tag(server, key),
            "link": f"{server}/#key={key}",
            "warning": warning,
        }
        if frame.admin_keys:
            return frame.page("made_keys.html", site=site, admin_key=None)
        return _with_admin_key(frame, service, "", site)

    return await asyncio.to_thread(work)


@router.post("/console/keys/admin")
async def make_admin_key(
    body: AdminKeyRequest, request: Request, service: Running, course: str | None = None
) -> Response:
    frame = await Frame.admitted(request, service, course, "change")
    return await asyncio.to_thread(_with_admin_key, frame, service, one_line(clean_text(body.name)), None)


@router.delete("/console/keys/{key_id}", status_code=204)
async def revoke(key_id: str, request: Request, service: Running, course: str | None = None) -> None:
    frame = await Frame.admitted(request, service, course, "change")
    if all(key.id != key_id for key in frame.keys):
        raise RefusalError(404, "This course has no such key.", "Load the page again.")
    if [key.id for key in frame.admin_keys] == [key_id]:
        raise RefusalError(409, "That is the course's only admin key.", "Make another before revoking it.")
    await asyncio.to_thread(revoke_key, service.records, key_id)


def _with_admin_key(frame: Frame, service: Service, name: str, site: object) -> Response:
    """The first admin key ends a sign-in by link, so the teacher is signed in again with that key."""
    row, key = create_key(service.records, frame.course.index_name, name, True, [], 0)
    frame.course.custody.note_keys()
    reply = frame.page("made_keys.html", site=site, admin_key=key)
    if frame.own_key_id is None:
        set_token(frame.request, reply, sign_in_by_key(service.records, row, token_in(frame.request)))
    return reply


def _origin(typed: str) -> str:
    address = typed.strip()
    try:
        origin = web_origin(address if "://" in address else f"https://{address}")
        host = urlsplit(origin).hostname or ""
        if not _HOST_NAME.fullmatch(host.removesuffix(".")):
            ipaddress.ip_address(host)
        # A word alone is a course's name, unless it comes as the address of an intranet's host.
        is_a_word = "://" not in address and host != "localhost" and not {".", ":"} & {*host.rstrip(".")}
        if is_a_word or len(address.split()) > 1 or "@" in address.split("://")[-1].partition("/")[0]:
            raise ValueError(address)
        return origin
    except ValueError as error:
        raise InputError("That is not a site's address.", "Give one like https://school.example.") from error


def _reach_warning(site: str, server: str) -> str | None:
    if _is_this_machine(server) and not _is_this_machine(site):
        return (
            f"This tag calls {server}, which only this computer can reach. "
            "For your students, put the server's public HTTPS address in its place."
        )
    if site.startswith("https:") and server.startswith("http:") and not _is_this_machine(server):
        return "Your site uses HTTPS, so browsers will block this tag until the server has HTTPS too."
    return None


def _is_this_machine(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    return host == "localhost" or is_loopback(host)
