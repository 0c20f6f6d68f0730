"""Signing in to the console, with an admin key or the link that `serve` printed, and signing out."""

import asyncio

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from studybot.api.console.rendering import rendered
from studybot.api.console_cookie import is_sent_by_own_page, set_token, token_in
from studybot.api.courses import course_name
from studybot.api.failures import RefusalError
from studybot.api.service import Running, Service
from studybot.storage.records import sign_ins
from studybot.storage.records.keys import key_digest

router = APIRouter()


class SignIn(BaseModel):
    key: str = ""
    link: str = ""
    course: str = ""  # whose page the teacher came for


def _require_own_page(request: Request) -> None:
    if not is_sent_by_own_page(request):
        raise RefusalError(
            403,
            "This didn't come from the console's own page.",
            "If there is a proxy in front of the server, have it pass on the Host header.",
        )


@router.get("/console/sign-in")
async def page(request: Request, course: str = "") -> Response:
    return rendered(request, "sign_in.html", wanted=course)


@router.post("/console/sign-in", dependencies=[Depends(_require_own_page)])
async def sign_in(body: SignIn, request: Request, response: Response, service: Running) -> dict[str, str]:
    """Replies with the course that a key opened. A link may open several."""
    token, course = await asyncio.to_thread(
        _by_link if body.link else _by_key, service, body, token_in(request)
    )
    set_token(request, response, token)
    return {"course": course}


@router.post("/console/sign-out", status_code=204, dependencies=[Depends(_require_own_page)])
async def sign_out(request: Request, response: Response, service: Running) -> None:
    await asyncio.to_thread(sign_ins.sign_out, service.records, token_in(request))
    set_token(request, response, "")


def _by_link(service: Service, body: SignIn, old_token: str) -> tuple[str, str]:
    if token := sign_ins.sign_in_by_link(service.records, body.link, old_token):
        return token, ""
    raise RefusalError(
        403,
        "That link has been used, or is over a day old.",
        "Sign in with an admin key. If there is none yet, restart `studybot serve` for a new link.",
    )


def _by_key(service: Service, body: SignIn, old_token: str) -> tuple[str, str]:
    digest, keys = key_digest(body.key.strip()), service.access.keys()
    key = next((key for key in keys if key.digest == digest and not key.revoked), None)
    if key is None:
        raise RefusalError(403, "That key is unknown or revoked.", "Check that you copied all of it.")
    if not key.admin:
        raise RefusalError(403, "That is a site key.", "Give an admin key, which begins with sb_admin_.")
    opened = [name for name, course in service.courses.items() if course.index_name == key.index_name]
    if body.course and course_name(body.course) not in opened:
        raise RefusalError(
            403,
            f"That key is for the course {opened[0]}.",
            f"Give an admin key for {course_name(body.course)}.",
        )
    token = sign_ins.sign_in_by_key(service.records, key, old_token)
    return token, course_name(body.course) if body.course else opened[0]
