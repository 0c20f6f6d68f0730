"""Puts an uploaded file into a course folder, under a name that came from outside."""

import re
from pathlib import Path, PurePosixPath

from studybot import readers
from studybot.errors import InputError, UnreadableFileError
from studybot.indexing.adding import safe_name
from studybot.readers.litter import is_litter

_MOST_DEPTH = 16


def source_for(path: str) -> str | None:
    """The nearest name that every system allows, or None for what indexing would leave out."""
    parts = path.split("/")
    if any(map(is_litter, parts)):
        return None
    spelt_out = (re.sub(r'[?"*]', "", re.sub(r"\s*[:|]\s+", " - ", part).replace(":", "-")) for part in parts)
    return "/".join(safe_name(f"_{part}" if part.startswith(".") else part) for part in spelt_out)


def source_replacing(old: str, name: str) -> str:
    """The old file's name, which citations and cards know it by, with the new one's type."""
    old_path, suffix = PurePosixPath(old), PurePosixPath(safe_name(name)).suffix
    return old if suffix.lower() == old_path.suffix.lower() else str(old_path.with_suffix(suffix))


def place_in(folder: Path, index: Path, source: str) -> Path:
    """Refuses a name that could lead out of the folder, by way of a link too, or into the index."""
    parts = source.split("/")
    if len(parts) > _MOST_DEPTH:
        raise InputError(f"That is over {_MOST_DEPTH} folders deep.", "Put the file nearer the top.")
    if not (allowed := source_for(source)):
        raise InputError("That is the name of a hidden, temporary or system file.", "Choose another name.")
    within = folder
    for part in parts:
        if safe_name(part) != part and not _holds(within, part):
            raise InputError("Not every system allows that name for a file.", f"Call it {allowed}.")
        within /= part
    path = folder.joinpath(*parts)
    through_a_link = any(folder.joinpath(*parts[:depth]).is_symlink() for depth in range(1, len(parts) + 1))
    if through_a_link or (index.resolve().is_relative_to(folder) and path.is_relative_to(index.resolve())):
        raise InputError("That path leads out of the course's own files.", "Choose another name.")
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise InputError("A folder and a file can't share a name.", "Choose another name.")
    return path


def _holds(folder: Path, name: str) -> bool:
    """A file that was put there by other means keeps its name when it is replaced."""
    return folder.is_dir() and any(path.name == name for path in folder.iterdir())


def put_if_readable(staged: Path, target: Path) -> None:
    try:
        loaded = readers.load_file(staged)
        if loaded.data is not None:  # a recording is transcribed once, when it is indexed
            loaded.read()
    except UnreadableFileError as error:
        raise InputError(error.problem, error.remedy) from error
    target.parent.mkdir(parents=True, exist_ok=True)
    staged.replace(target)
