"""What every request passes before its route: the Host check, CORS, its key and the limit on its body."""

import asyncio
import ipaddress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from studybot.api.access import Access, wants_a_page
from studybot.api.answers import ANSWER_ID_HEADER
from studybot.api.console.rendering import refusal_page
from studybot.api.failures import RefusalError, response_to
from studybot.errors import StudybotError
from studybot.readers import MAX_MEGABYTES
from studybot.storage.records.schema import KeyRow

MOST_BODY_BYTES = 64 * 1024
_LARGER_BODIES = {
    ("PUT", "/v1/sources/"): MAX_MEGABYTES * 1_000_000,
    ("POST", "/v1/chat/completions"): 20_000_000,  # a client sends a picture again with every later turn
    ("POST", "/v1/revision/"): 2_000_000,  # a term's cards and results
}
_GUARDED, _OPEN = ("/v1/", "/report", "/console"), ("/console/sign-", "/console/static/")


class RequestChecks:
    def __init__(self, app: ASGIApp, access: Access, hosts: list[str]) -> None:
        self._app, self._access, self._hosts = app, access, hosts
        # A browser hides a refusal of its origin from a page, which can then ask whether the server is up.
        self._for_any_page = CORSMiddleware(app, allow_origins=["*"], allow_private_network=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] == "/healthz":
            await self._for_any_page(scope, receive, send)
            return
        if scope["type"] != "http" or scope["path"] == "/readyz":  # probes come under any name
            await self._app(scope, receive, send)
            return
        request, app = Request(scope), self._app
        try:
            self._check_host(request.headers.get("host", ""))
            if scope["path"].startswith(_GUARDED) and not scope["path"].startswith(_OPEN):
                app = await self._for_caller(request, await asyncio.to_thread(self._access.keys))
        except StudybotError as error:
            app = _refusal(request, error)
        await app(scope, _limited(request, receive), send)

    def _check_host(self, stated: str) -> None:
        """A page can point a name of its own at this machine, but it can't do that with an address."""
        try:
            host = (urlsplit(f"//{stated}").hostname or "").removesuffix(".")
            if not {host, "*"} & {"localhost", *self._hosts}:
                ipaddress.ip_address(host)
        except ValueError as error:
            self._access.refusals.note(f"It was for the host {stated}, which --allow-host doesn't list.")
            raise RefusalError(
                400, "This server doesn't go by that host name.", "Start it with --allow-host NAME."
            ) from error

    async def _for_caller(self, request: Request, keys: list[KeyRow]) -> ASGIApp:
        app, origins = self._app, self._access.origins(keys)
        origin = request.headers.get("origin")
        is_listed = bool({origin, "*"} & {*origins})
        if origin and request.method == "OPTIONS" and "access-control-request-method" in request.headers:
            # A browser's question ahead of a request, which never has the key.
            if not is_listed:
                self._access.note_unlisted(origin)
                raise RefusalError(403, "Pages of this origin may not call.", "Make a key that lists it.")
        else:
            try:
                request.state.caller = await self._access.identify(request, keys)
            except StudybotError as error:
                app = _refusal(request, error)
        if not is_listed:
            return app
        # Round a refusal too, so that the page can show it.
        return CORSMiddleware(
            app,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["*"],
            allow_private_network=True,
            expose_headers=[ANSWER_ID_HEADER, "Retry-After"],
        )


def _refusal(request: Request, error: StudybotError) -> ASGIApp:
    return refusal_page(request, error) if wants_a_page(request) else response_to(error)


def _limited(request: Request, receive: Receive) -> Receive:
    larger = (
        most
        for (method, route), most in _LARGER_BODIES.items()
        if request.method == method and request.scope["path"].startswith(route)
    )
    limit, received = next(larger, MOST_BODY_BYTES), 0
    stated = request.headers.get("content-length", "")

    async def counting() -> Message:
        nonlocal received
        if not (stated.isdecimal() and int(stated) > limit):
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise HTTPException(413, f"The body is over {limit:,} bytes")  # the one kind that FastAPI lets by

    return counting
