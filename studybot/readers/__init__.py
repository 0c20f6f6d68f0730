"""Turns a course file into blocks of text, each with its place in the file."""

import hashlib
import stat
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from studybot.errors import EmptyFileError, UnreadableFileError
from studybot.readers.blocks import clean_document
from studybot.readers.latex.inputs import included_files, may_include
from studybot.readers.speech.recordings import MAX_GIGABYTES, is_recording, read_recording
from studybot.runtime.hub import DEFAULT_TRANSCRIBER
from studybot.text.links import video_of_file
from studybot.types import Document

__all__ = [
    "MAX_MEGABYTES",
    "NOTES_FOLDER",
    "READER_VERSION",
    "LoadedFile",
    "load_file",
    "may_include",
    "read_bytes",
]

# Raise this when the same bytes start to give other blocks, so that indexed files are read again.
READER_VERSION = 4
MAX_MEGABYTES = 200
NOTES_FOLDER = "Teacher's answers"  # Studybot writes the Markdown in it


@dataclass(frozen=True)
class LoadedFile:
    path: Path
    digest: str
    data: bytes | None  # None for a recording, which may be too large to hold
    included: Mapping[str, bytes] = field(default_factory=dict)  # by \input; the digest covers them

    def read(
        self,
        transcriber: str = DEFAULT_TRANSCRIBER,
        device: str = "auto",
        progress: Callable[[float], None] = lambda _: None,
    ) -> Document:
        """The arguments serve a recording, which raises `ModelError` if Whisper can't be had."""
        if self.data is not None:
            return read_bytes(self.data, f"{self.path.parent.name}/{self.path.name}", self.included)
        return _finished(read_recording(self.path, transcriber, device, progress), self.path.name)


def load_file(path: Path, course_files: Container[Path] | None = None) -> LoadedFile:
    """A LaTeX file may include any of `course_files`, or without them any file under its own folder."""
    with _explaining_disk_faults():
        # Checked before opening, because opening a FIFO waits for a writer.
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise UnreadableFileError("This is a folder, not a file.", "Name a file inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFileError(
                "This is a pipe, socket or device, not a regular file.", "Save its content as a file."
            )
        with path.open("rb") as file:
            recorded = is_recording(file.peek(16))
            limit = 1000 * MAX_GIGABYTES if recorded else MAX_MEGABYTES
            if status.st_size > limit * 1_000_000:
                raise UnreadableFileError(
                    f"The file is larger than the limit of {limit:,} MB.", "Split it into smaller files."
                )
            if recorded:
                return LoadedFile(path, hashlib.file_digest(file, "sha256").hexdigest(), None)
            data = file.read()
    included = included_files(path, data, course_files) if may_include(path) else {}
    digest = hashlib.sha256(data)
    for name, content in included.items():
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return LoadedFile(path, digest.hexdigest(), data, included)


def read_bytes(data: bytes, name: str, included: Mapping[str, bytes] | None = None) -> Document:
    """The content chooses the reader; `name` only settles one kind of text against another."""
    from studybot.readers.within_limits import read_within_limits  # a thin client needs none of the readers

    return _finished(read_within_limits(data, name, included or {}), name)


def _finished(document: Document, name: str) -> Document:
    document = clean_document(document)
    if not document.blocks:
        raise EmptyFileError(
            " ".join(["The file is empty or holds no text.", *document.warnings]),
            "Add text to it, or take it out of the course folder.",
        )
    return document.model_copy(update={"url": document.url or video_of_file(PurePath(name).name)})


@contextmanager
def _explaining_disk_faults() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise UnreadableFileError(
            "The file does not exist.", "Check the path, and the target if it is a link."
        ) from error
    except PermissionError as error:
        raise UnreadableFileError(
            "Permission to read the file was denied.", "Give your account read access to it."
        ) from error
    except OSError as error:
        raise UnreadableFileError(
            f"The file can't be opened: {error.strerror}.", "Check the path and the drive it is on."
        ) from error
