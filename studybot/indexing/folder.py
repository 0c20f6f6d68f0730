"""Lists the files of a course folder."""

import os
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from studybot.errors import InputError, UnreadableFileError
from studybot.readers.litter import is_litter
from studybot.text.decoding import decode

_COARSEST_CLOCK_SECONDS = 2  # FAT's
IGNORE_FILE = ".studybotignore"
MAX_FILES = 50_000


class EmptyCourseError(InputError):
    """The folder holds nothing that can be read."""


@dataclass
class Listing:
    """Each names things by their path within the course, with forward slashes."""

    files: dict[str, Path] = field(default_factory=dict)
    closed_folders: dict[str, str] = field(default_factory=dict)  # to the reason
    ignored: list[str] = field(default_factory=list)


def list_course(folder: Path, index: Path) -> Listing:
    if not folder.is_dir():
        problem = "is a file, not a folder" if folder.exists() else "doesn't exist"
        raise InputError(
            f"The course folder {folder} {problem}.",
            "Run `studybot index FOLDER` on the folder of your files.",
        )
    if folder == index.resolve():
        raise InputError("The index can't be the course folder itself.", "Name another folder with --index.")
    listing, visited, rules = Listing(), {index.resolve()}, _ignore_rules(folder)

    def note_closed(error: OSError) -> None:
        listing.closed_folders[_source_name(Path(error.filename), folder)] = str(error.strerror)

    def wanted(parent: Path, names: list[str], ending: str) -> dict[str, Path]:
        paths = {_source_name(parent / name, folder): parent / name for name in names if not is_litter(name)}
        ignored = {source for source in paths if rules.match_file(source.lower() + ending)}
        listing.ignored += sorted(source + ending for source in ignored)
        return {source: paths[source] for source in sorted(paths.keys() - ignored)}

    # Linked folders wait for the real ones, so that a file is named by where it really stands.
    real, linked = [folder], list[Path]()
    while real or linked:
        parent = real.pop() if real else linked.pop(0)
        if (resolved := parent.resolve()) in visited or resolved in folder.parents:
            continue
        visited.add(resolved)
        _, folders, names = next(os.walk(parent, onerror=note_closed), ("", [], []))
        listing.files |= wanted(parent, names, "")
        for path in reversed(wanted(parent, folders, "/").values()):
            (linked if path.is_symlink() else real).append(path)
        if len(listing.files) + len(visited) > MAX_FILES:
            raise InputError(
                f"{folder} holds more than the limit of {MAX_FILES:,} files and folders.",
                f"Name the folder of one course, or list what to leave out in {IGNORE_FILE}.",
            )
    if not listing.files:
        raise EmptyCourseError(
            f"There are no files in {folder}, or it can't be opened.",
            "Put your papers, transcripts and notes in it, or name another folder.",
        )
    return listing


def state_of(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def stamp_of(path: Path) -> str | None:
    """None for a file that changed so lately that a further change could leave the same times."""
    state = state_of(path)
    if state is None or time.time() - max(state[-2:]) / 1e9 < _COARSEST_CLOCK_SECONDS:
        return None
    return ".".join(map(str, state))


def _ignore_rules(folder: Path) -> GitIgnoreSpec:
    """Git's patterns, in any letter case."""
    file = folder / IGNORE_FILE
    try:
        return GitIgnoreSpec.from_lines(
            decode(file.read_bytes()).lower().splitlines() if file.is_file() else []
        )
    except (OSError, ValueError, re.error, UnreadableFileError) as error:
        raise InputError(f"Can't use {file}: {error}", "Correct it or remove it.") from error


def _source_name(path: Path, folder: Path) -> str:
    # Stray bytes can't be stored or sent as JSON, and control characters would act on a terminal.
    name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda control: f"\\x{ord(control[0]):02x}", name)
