"""Turns the console's templates into replies, and a refusal into a page that says what to do."""

from collections.abc import Callable, Coroutine
from datetime import date
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute

from studybot.api.access import wants_a_page
from studybot.api.console.note_edits import version_of
from studybot.api.failures import malformed_error, response_to
from studybot.errors import StudybotError

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _short_date(day: date) -> str:
    return f"{day.day} {day:%b}" + f" {day.year}" * (day.year != date.today().year)


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("studybot.api", "web/console"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(counted=_counted, short_date=_short_date, version=version_of)


def rendered(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    # Addresses are relative, so that a proxy may put the server under a path.
    root = "../" * (str(request.scope["path"]).count("/") - 1) or "./"

    def url(route: str, **query: object) -> str:
        stated = {"course": values.get("course")} | query
        return f"{root}{route}?{urlencode({name: one for name, one in stated.items() if one is not None})}"

    html = _templates.get_template(template).render(root=root, url=url, **values)
    return HTMLResponse(html, status, HEADERS)


def refusal_page(request: Request, error: StudybotError) -> Response:
    status = response_to(error).status_code
    if status not in (401, 403):
        return rendered(request, "problem.html", status, error=error)
    page = rendered(request, "sign_in.html", status, wanted=request.query_params.get("course", ""))
    if status == 401:  # not Basic, or the browser would put its own prompt in front of the page
        page.headers["WWW-Authenticate"] = "Bearer"
    return page


class PageRoute(APIRoute):
    """A browser that came for a page gets its refusal as a page too."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await usual(request)
            except (StudybotError, RequestValidationError) as error:
                if not wants_a_page(request):
                    raise
                told = error if isinstance(error, StudybotError) else malformed_error(request, error)
                return refusal_page(request, told)

        return handle
