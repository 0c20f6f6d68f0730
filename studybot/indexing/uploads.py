"""Puts an uploaded file into a course folder, under a name that came from outside."""

from pathlib import Path

from studybot import readers
from studybot.errors import InputError, UnreadableFileError
from studybot.indexing.adding import safe_name
from studybot.readers.litter import is_litter

_MOST_DEPTH = 16


def place_in(folder: Path, index: Path, source: str) -> Path:
    """Refuses a name that could lead out of the folder, by way of a link too, or into the index."""
    parts = source.split("/")
    if len(parts) > _MOST_DEPTH or any(safe_name(part) != part or is_litter(part) for part in parts):
        raise InputError(
            "That can't be the name of a course file.",
            "Give a path within the course, with forward slashes, no hidden or temporary names, "
            'and none of < > : " | ? *.',
        )
    path = folder.joinpath(*parts)
    through_a_link = any(folder.joinpath(*parts[:depth]).is_symlink() for depth in range(1, len(parts) + 1))
    if through_a_link or (index.resolve().is_relative_to(folder) and path.is_relative_to(index.resolve())):
        raise InputError("That path leads out of the course's own files.", "Choose another name.")
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise InputError("A folder and a file can't share a name.", "Choose another name.")
    return path


def put_if_readable(staged: Path, target: Path) -> None:
    try:
        loaded = readers.load_file(staged)
        if loaded.data is not None:  # a recording is transcribed once, when it is indexed
            loaded.read()
    except UnreadableFileError as error:
        raise InputError(error.problem, error.remedy) from error
    target.parent.mkdir(parents=True, exist_ok=True)
    staged.replace(target)
