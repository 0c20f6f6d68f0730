"""What the engines that run on another server share: the client, and its errors in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx

from studybot.errors import ModelError

_TIMEOUT = httpx.Timeout(300, connect=5)  # a server may first load its model, and a model may think
_MOST_CAUSE = 200  # characters
_UNEXPECTED = (LookupError, TypeError, ValueError, AttributeError)  # a reply in another format


def client_for(url: str, key: str | None) -> httpx.Client:
    """It heeds no proxy variable and follows no redirect, so notes go only where they were sent."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx.Client(base_url=url, headers=headers, timeout=_TIMEOUT, trust_env=False)


@contextmanager
def explaining(url: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, *_UNEXPECTED) as error:
        cause = str(error) if isinstance(error, httpx.HTTPError) else "its reply is not in OpenAI's format"
        if isinstance(error, httpx.HTTPStatusError):
            cause = f"{error.response.status_code} {error.response.reason_phrase}"
            # A refusal of the key may quote it, and students see these errors.
            with suppress(httpx.ResponseNotRead, *_UNEXPECTED):
                stated = error.response.json()["error"]
                if error.response.status_code not in (401, 403):
                    cause += f": {stated if isinstance(stated, str) else stated['message']}"
        cause = " ".join(cause.split())[:_MOST_CAUSE].rstrip(".")
        raise ModelError(f"Can't use the model at {url} ({cause}).", remedy) from error
