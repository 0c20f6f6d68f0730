"""The cookie of a teacher who is signed in. It counts only where the server's own page sent it."""

from starlette.requests import Request
from starlette.responses import Response

from studybot.storage.records.sign_ins import SIGN_IN_SECONDS

_NAME = "studybot_console"


def is_own_page(request: Request) -> bool:
    if (origin := request.headers.get("origin")) is None:
        return request.headers.get("sec-fetch-site") == "same-origin"
    return origin.partition("://")[2] == request.headers.get("host")


def is_sent_by_own_page(request: Request) -> bool:
    """SameSite is not enough, since to a browser school.example and bot.school.example are one site."""
    return is_own_page(request) and request.headers.get("sec-fetch-site", "same-origin") == "same-origin"


def token_in(request: Request) -> str:
    """Another site may link to a page of ours, which only the teacher then sees."""
    # Over plain HTTP a browser doesn't say how a GET came about, but it names the origin that would read it.
    mode = request.headers.get("sec-fetch-mode", "navigate")
    is_visit = request.method == "GET" and mode == "navigate" and "origin" not in request.headers
    return request.cookies.get(_NAME, "") if is_visit or is_sent_by_own_page(request) else ""


def set_token(request: Request, response: Response, token: str) -> None:
    """An empty token deletes the cookie. The origin tells of HTTPS even where a proxy doesn't."""
    response.set_cookie(
        _NAME,
        token,
        max_age=SIGN_IN_SECONDS if token else 0,
        secure=request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="lax",
    )
