"""Lists the files of a course folder."""

import os
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from studybot.errors import InputError

_COARSEST_CLOCK_SECONDS = 2  # FAT's
_LITTER = {"thumbs.db", "desktop.ini", "__pycache__", "__macosx", "node_modules", "studybot.toml"}


@dataclass
class Listing:
    """Both are keyed by the path within the course, with forward slashes."""

    files: dict[str, Path] = field(default_factory=dict)
    closed_folders: dict[str, str] = field(default_factory=dict)  # to the reason


def list_course(folder: Path, index: Path) -> Listing:
    if not folder.is_dir():
        problem = "is a file, not a folder" if folder.exists() else "doesn't exist"
        raise InputError(
            f"The course folder {folder} {problem}.",
            "Run `studybot index FOLDER` on the folder of your files.",
        )
    if folder == index.resolve():
        raise InputError("The index can't be the course folder itself.", "Name another folder with --index.")
    listing, visited = Listing(), {index.resolve()}

    def note_closed(error: OSError) -> None:
        listing.closed_folders[_source_name(Path(error.filename), folder)] = str(error.strerror)

    for parent, folders, names in os.walk(folder, onerror=note_closed, followlinks=True):
        if Path(parent).resolve() in visited:
            folders.clear()
            continue
        visited.add(Path(parent).resolve())
        folders[:] = sorted(filter(_is_material, folders))
        paths = (Path(parent, name) for name in sorted(filter(_is_material, names)))
        listing.files |= {_source_name(path, folder): path for path in paths}
    if not listing.files:
        raise InputError(
            f"There are no files in {folder}, or it can't be opened.",
            "Put your papers, transcripts and notes in it, or name another folder.",
        )
    return listing


def stamp_of(path: Path, code_version: str) -> str | None:
    """None for a file that changed so lately that a further change could leave the same times."""
    try:
        status = path.stat()
    except OSError:
        return None
    if time.time() - max(status.st_mtime, status.st_ctime) < _COARSEST_CLOCK_SECONDS:
        return None
    return f"{code_version}.{status.st_size}.{status.st_mtime_ns}.{status.st_ctime_ns}.{status.st_ino}"


def _is_material(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in _LITTER


def _source_name(path: Path, folder: Path) -> str:
    # Stray bytes can't be stored or sent as JSON, and control characters would act on a terminal.
    name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda control: f"\\x{ord(control[0]):02x}", name)
