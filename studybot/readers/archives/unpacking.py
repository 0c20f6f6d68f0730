"""Takes the course material out of a ZIP or a gzipped tar. No member is ever written under its own name."""

import gzip
import io
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from studybot.errors import UnreadableFileError
from studybot.readers import MAX_MEGABYTES
from studybot.readers.archives.exports import manifests_among, selected
from studybot.readers.archives.selection import (
    PICTURES,
    QUIZZES,
    RECORDINGS,
    STUDENTS,
    UNPUBLISHED,
    Files,
    Item,
    Selection,
)
from studybot.readers.faults import spool
from studybot.readers.litter import is_litter
from studybot.readers.office.archive import MAX_UNPACKED_MEGABYTES
from studybot.readers.scans import is_picture
from studybot.readers.speech.recordings import is_recording
from studybot.readers.worker import GoingOn

MAX_MEMBERS = 50_000
_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_SUFFIXES = ("", ".zip", ".imscc", ".mbz", ".gz", ".tgz")  # many a program's own format is a ZIP too
_TOO_LARGE = f"files of over {MAX_MEGABYTES} MB"
# Outside a site's export, only its name can tell what a file is for.
_BY_NAME = {
    STUDENTS: re.compile(
        r"\b(?:grades?|grade ?book|marks|roster|attendance|participants|students|class ?list|enroll?ments?)\b"
        r"[^/]*\b(?:[ct]sv|xlsx?|ods)$|\b(?:submissions|gradebook|grades) ?/|\b(?:roster|gradebook)\b"
    ),
    QUIZZES: re.compile(
        r"\b(?:quiz|quizzes|exams?|test|midterm)\b.*\b(?:answers|key|solutions?)\b|\banswer ?key"
    ),
    UNPUBLISHED: re.compile(r"\bunpublished ?/"),
}


def is_archive(data: bytes, name: str) -> bool:
    """To be asked once the formats that are themselves a ZIP are ruled out."""
    return data.startswith((_GZIP, *_ZIP)) and PurePosixPath(name).suffix.lower() in _SUFFIXES


def unpack(going_on: GoingOn, data: bytes, room: int) -> Generator[tuple[Item, bytes], None, Selection]:
    """Runs in the worker process. Yields each item with its content, of `room` bytes in all."""
    with _opened(data, room) as (files, sizes):
        if len(sizes) > MAX_MEMBERS or sum(sizes.values()) > room:
            raise _too_large()
        selection = _selection(files)
        for item in selection.items:
            if (room := room - sizes[item.member]) < 0:  # an export may use one file in many places
                raise _too_large()
            going_on(0, 1)
            if sizes[item.member] > MAX_MEGABYTES * 1e6:
                selection.withheld[_TOO_LARGE] += 1
            elif is_recording(content := files.read(item.member)):
                selection.withheld[RECORDINGS] += 1
            elif item.name.lower().endswith(".svg") or (is_picture(content) and item.member in selection.own):
                selection.withheld[PICTURES] += 1  # those of a site are mostly its pages' decoration
            else:
                yield item, content
    return selection


def _selection(files: Files) -> Selection:
    whole = Selection()
    for manifest in manifests_among(files.names):
        if manifest not in whole.own:
            export = selected(files, manifest)
            whole.title = whole.title or export.title
            whole.items += export.items
            whole.withheld += export.withheld
            whole.own |= export.own
    for name in sorted(set(files.names) - whole.own):
        words = re.sub(r"[^a-z/]+", " ", name.lower())
        if any(is_litter(part) for part in name.split("/") if part != ".."):
            continue
        if kind := next((kind for kind, pattern in _BY_NAME.items() if pattern.search(words)), None):
            whole.withheld[kind] += 1
        else:
            whole.items.append(Item(name, name, None if name.lower().endswith((".html", ".htm")) else name))
    return whole


@contextmanager
def _opened(data: bytes, room: int) -> Iterator[tuple[Files, dict[str, int]]]:
    """With the size of each regular file. Links are passed over."""
    try:
        with _opened_tar(data, room) if data.startswith(_GZIP) else _opened_zip(data) as opened:
            yield opened
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise UnreadableFileError(
            "The archive is damaged or truncated.", "Download or export it again."
        ) from error
    except NotImplementedError as error:
        raise UnreadableFileError(
            "The archive is packed in a way that can't be read.", "Unpack it into the course folder."
        ) from error


@contextmanager
def _opened_zip(data: bytes) -> Iterator[tuple[Files, dict[str, int]]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {
            _path(member.filename): member
            for member in archive.infolist()
            if not (member.filename.endswith(("/", "\\")) or stat.S_ISLNK(member.external_attr >> 16))
        }
        if any(member.flag_bits & 1 for member in members.values()):
            raise UnreadableFileError("The archive has a password.", "Unpack it into the course folder.")
        sizes = {name: member.file_size for name, member in members.items()}
        yield Files(members.keys(), lambda name: archive.read(members[name])), sizes


@contextmanager
def _opened_tar(data: bytes, room: int) -> Iterator[tuple[Files, dict[str, int]]]:
    # Its members are wanted out of order, and gzip can only go back by starting again.
    with spool() as plain, gzip.open(io.BytesIO(data)) as packed:
        if packed.peek(512)[257:262] != b"ustar":
            raise UnreadableFileError(
                "The file is compressed with gzip.", "Unpack it into the course folder."
            )
        while piece := packed.read(1_000_000):
            if plain.tell() + len(piece) > room:
                raise _too_large()
            plain.write(piece)
        plain.seek(0)
        with tarfile.open(fileobj=plain, mode="r:") as archive:
            members = {_path(member.name): member for member in archive if member.isfile()}

            def read(name: str) -> bytes:
                content = archive.extractfile(members[name])
                return content.read() if content else b""

            yield Files(members.keys(), read), {name: member.size for name, member in members.items()}


def _path(stated: str) -> str:
    return PurePosixPath(stated.replace("\\", "/")).as_posix().lstrip("/")


def _too_large() -> UnreadableFileError:
    return UnreadableFileError(
        f"The archive unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES:,} MB "
        f"or {MAX_MEMBERS:,} files.",
        "Export it without its videos, or unpack it into the course folder.",
    )
