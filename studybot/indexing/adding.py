"""Copies a file, or fetches a URL, into a course folder."""

import filecmp
import itertools
import mimetypes
import re
import shutil
import time
from email.message import Message
from pathlib import Path, PurePosixPath

import httpx

from studybot import readers
from studybot.errors import InputError, UnreadableFileError
from studybot.indexing.origins import note_origin
from studybot.indexing.staging import staging
from studybot.text.links import video_named_in, web_url

MOST_SECONDS = 300
_SILENT_SECONDS = 20
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]')
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d|studybot)", re.IGNORECASE)


def add_source(source: str, folder: Path) -> Path:
    """Returns where it stands. Nothing is overwritten, and nothing unreadable is kept."""
    is_url = "://" in source
    with staging(folder) as scratch:
        try:
            arrived = _fetch(source, scratch) if is_url else Path(source).expanduser()
            loaded = readers.load_file(arrived)
            if loaded.data is not None:  # a recording is transcribed once, when it is indexed
                loaded.read()
        except UnreadableFileError as error:
            raise InputError(f"Can't add {source}. {error.problem}", error.remedy) from error
        if not is_url and arrived.resolve().is_relative_to(folder.resolve()):
            return arrived
        target = _free_or_same(folder / safe_name(arrived.name), arrived)
        if is_url:
            note_origin(folder, target.name, source)
        if not target.exists():
            whole = arrived if is_url else shutil.copyfile(arrived, scratch / "copy")
            whole.rename(target)
    return target


def _free_or_same(wanted: Path, arrived: Path) -> Path:
    numbered = (wanted.with_stem(f"{wanted.stem} ({number})") for number in itertools.count(2))
    return next(
        path
        for path in itertools.chain([wanted], numbered)
        if not (path.exists() or path.is_symlink()) or (path.is_file() and filecmp.cmp(path, arrived, False))
    )


def safe_name(name: str) -> str:
    """Valid on every system, and not hidden from the indexer."""
    path = Path(_UNSAFE.sub("_", name).strip(". ~$#") or "source")
    stem = path.stem.encode(errors="replace")[:180].decode(errors="ignore")
    return f"{stem}{'_' if _RESERVED.fullmatch(stem) else ''}{path.suffix[:16]}"


def _fetch(url: str, folder: Path) -> Path:
    if not web_url(url):
        raise InputError(
            f"{url} is not a web address.", "Give an http or https URL with no spaces, or a path."
        )
    if video_named_in(url):
        raise InputError(
            "A video's page doesn't hold its words.",
            "Add its captions, which `yt-dlp --write-auto-subs --skip-download URL` saves.",
        )
    deadline = time.monotonic() + MOST_SECONDS

    def check_time(_: object = None) -> None:
        if time.monotonic() > deadline:
            raise UnreadableFileError(
                f"It took longer than the limit of {MOST_SECONDS} s.",
                "Download it yourself and add the file.",
            )

    try:
        with (
            httpx.Client(
                follow_redirects=True, timeout=_SILENT_SECONDS, event_hooks={"request": [check_time]}
            ) as client,
            client.stream("GET", url, headers={"User-Agent": "Studybot", "Accept-Encoding": "gzip"}) as reply,
        ):
            if not reply.is_success:
                meaning = httpx.codes.get_reason_phrase(reply.status_code)
                raise UnreadableFileError(
                    f"The server answered {reply.status_code} {meaning}.",
                    "Check the address. If it needs a login, download it yourself and add the file.",
                )
            stated = reply.headers.get("content-length", "")
            _check_size(int(stated) if stated.isdecimal() else 0)
            path = folder / _name(reply)
            with path.open("wb") as file:
                for piece in reply.iter_bytes():
                    check_time()
                    _check_size(file.tell() + len(piece))
                    file.write(piece)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise InputError(f"Can't fetch {url} ({error}).", "Check the address and your connection.") from error
    return path


def _check_size(size: int) -> None:
    if size > readers.MAX_MEGABYTES * 1_000_000:
        raise UnreadableFileError(
            f"It is larger than the limit of {readers.MAX_MEGABYTES} MB.",
            "Download it yourself and add the file.",
        )


def _name(reply: httpx.Response) -> str:
    headers = Message()
    for header in ("content-disposition", "content-type"):
        headers[header] = reply.headers.get(header, "")
    name = PurePosixPath(headers.get_filename() or reply.url.path).name or reply.url.host
    kind = headers.get_content_type()
    is_vague = kind in ("text/plain", "application/octet-stream")
    if not is_vague and mimetypes.guess_type(name)[0] != kind:
        name += mimetypes.guess_extension(kind) or ""
    return safe_name(name)
