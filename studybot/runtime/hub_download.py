"""Downloads models with one announcement and one measure of progress, going on from where it last stopped.

huggingface_hub's own download gives each attempt a new temporary file, and deletes it after a fault.
"""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from huggingface_hub import constants, get_session
from huggingface_hub.utils import build_hf_headers, parse_ratelimit_headers  # type: ignore[attr-defined]

from studybot.errors import ModelError
from studybot.runtime.disk_space import free_disk_space
from studybot.runtime.download_progress import showing_download, size_in_words
from studybot.runtime.hub_listing import HubFile, Listing, list_missing

_FRUITLESS_TRIES, _PAUSE_SECONDS = 4, 1.0
_UPDATE_SECONDS = 0.1
_MOST_WAIT_SECONDS = 310  # the hub counts requests in windows of five minutes
_CHECK_THE_NETWORK = (
    "The first run needs the internet: check your connection and the name, "
    "or give the path of a folder that holds the model."
)
_RUN_AGAIN = "Check your connection and the disk, then try again: it goes on from where it stopped."
_GET_ACCESS = (
    "If the name is right, accept the model's terms on its page at huggingface.co, and set HF_TOKEN."
)
_WAIT = "The hub is limiting requests from this address. Try again later, or set HF_TOKEN for a higher limit."
_REMEDIES = {401: _GET_ACCESS, 403: _GET_ACCESS, 429: _WAIT}

Result = TypeVar("Result")
_logger = logging.getLogger(__name__)


def download(pins: dict[str, str | None], weights: bool) -> None:
    """`pins` has each model's name, with the commit that it should be taken at."""
    listings = []
    for name, pinned in pins.items():
        with _explaining(name, _CHECK_THE_NETWORK):
            listings.append(_within_the_rate(partial(list_missing, name, pinned, weights)))
    if lacking := [listing for listing in listings if listing.files]:
        _fetch_all(lacking, [one.name for one in lacking if pins[one.name] and not one.is_pinned])
    for listing in listings:
        _make_findable(listing)


def _make_findable(listing: Listing) -> None:
    with _explaining(listing.name, _RUN_AGAIN):
        listing.note_reference()


def _fetch_all(listings: list[Listing], off_their_pins: list[str]) -> None:
    total = sum(listing.size for listing in listings)
    held = {file: file.bytes_held() for listing in listings for file in listing.files}
    _require_room(total - sum(held.values()))
    with showing_download(_announcement(listings, sum(held.values()), off_their_pins)) as update:
        shown_at = -_UPDATE_SECONDS

        def note(file: HubFile, size: int) -> None:
            nonlocal shown_at
            held[file] = size
            if size == file.size or time.monotonic() - shown_at >= _UPDATE_SECONDS:
                done, shown_at = min(sum(held.values()), total), time.monotonic()
                update(f"{size_in_words(done)} of {size_in_words(total)}", done / max(total, 1))

        for listing in listings:
            with _explaining(listing.name, _RUN_AGAIN):
                for file in listing.files:
                    _fetch(file, note)
            _make_findable(listing)  # at once, so that it works offline even if the next one fails


def _announcement(listings: list[Listing], held: int, off_their_pins: list[str]) -> str:
    total = sum(listing.size for listing in listings)
    resumed = f", of which {size_in_words(held)} is here already" if held else ""
    return "\n".join(
        [
            f"Downloading {size_in_words(total)}{resumed}, once, into {constants.HF_HUB_CACHE}:",
            *(f"{size_in_words(listing.size):>9}  {listing.name}" for listing in listings),
            *(
                f"The hub lacks the tested revision of {name}, so this is its latest."
                for name in off_their_pins
            ),
        ]
    )


def _require_room(needed: int) -> None:
    if needed > (free := free_disk_space(Path(constants.HF_HUB_CACHE))):
        raise ModelError(
            f"The models need {size_in_words(needed)} of disk, and {size_in_words(free)} is free.",
            "Make room, set HF_HOME to a folder on another disk, or use --model small.",
        )


def _fetch(file: HubFile, note: Callable[[HubFile, int], None]) -> None:
    file.partial.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{file.partial}.lock"):
        if not file.path.is_file():  # another process may have had the lock first
            _fill_patiently(file, note)
            if not _is_intact(file):
                file.partial.unlink()
                raise ModelError(
                    f"{file.path.name} was damaged on its way from the hub.", "Try again, to fetch it afresh."
                )
            file.path.parent.mkdir(parents=True, exist_ok=True)
            file.partial.replace(file.path)
    note(file, file.size)


def _fill_patiently(file: HubFile, note: Callable[[HubFile, int], None]) -> None:
    file.partial.touch()
    furthest, fruitless = file.bytes_held(), 0
    while file.bytes_held() < file.size:
        try:
            _within_the_rate(partial(_append_the_rest, file, note))
        except Exception as error:
            if _status_of(error) in _REMEDIES:
                raise
            if file.bytes_held() > furthest:
                furthest, fruitless = file.bytes_held(), 0
            elif (fruitless := fruitless + 1) == _FRUITLESS_TRIES:
                raise
            time.sleep(_PAUSE_SECONDS * fruitless)


def _within_the_rate(request: Callable[[], Result]) -> Result:
    """After a 429 it waits for as long as the hub says."""
    for _ in range(_FRUITLESS_TRIES - 1):
        try:
            return request()
        except Exception as error:
            if _status_of(error) != 429 or (seconds := _seconds_to_wait(error)) > _MOST_WAIT_SECONDS:
                raise
            _logger.warning("The hub is limiting requests, so the download goes on in %d s.", seconds)
            time.sleep(seconds + _PAUSE_SECONDS)
    return request()


def _status_of(error: Exception) -> int:
    return getattr(getattr(error, "response", None), "status_code", 0)


def _seconds_to_wait(error: Exception) -> int:
    headers = error.response.headers  # type: ignore[attr-defined]
    if (stated := headers.get("Retry-After", "")).isdigit():
        return int(stated)
    limit = parse_ratelimit_headers(headers)
    return limit.reset_in_seconds if limit else 10


def _append_the_rest(file: HubFile, note: Callable[[HubFile, int], None]) -> None:
    # A range of a compressed reply would not be a range of the file.
    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if start := file.bytes_held():
        headers["Range"] = f"bytes={start}-"
    patience = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30)
    with get_session().stream(
        "GET", file.url, headers=headers, follow_redirects=True, timeout=patience
    ) as reply:
        reply.raise_for_status()
        # A server that ignores the range sends the file from its start.
        with file.partial.open("ab" if reply.status_code == 206 else "wb") as part:
            for chunk in reply.iter_bytes():
                part.write(chunk)
                note(file, part.tell())
            part.flush()
            os.fsync(part.fileno())
    if file.bytes_held() < file.size:
        raise ConnectionError("the reply ended early")


def _is_intact(file: HubFile) -> bool:
    if file.partial.stat().st_size != file.size:
        return False
    with file.partial.open("rb") as part:
        return file.sha256 is None or hashlib.file_digest(part, "sha256").hexdigest() == file.sha256


@contextmanager
def _explaining(name: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    # The hub's errors derive from whichever HTTP library its release uses, and share no base class.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:100] or type(error).__name__
        remedy = _REMEDIES.get(_status_of(error), remedy)
        raise ModelError(f"Can't download the model {name} ({cause}).", remedy) from error
