"""Finds the files that a LaTeX file includes. Only the course's own files are ever opened."""

import os
import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from studybot.readers.blocks import MAX_CHARACTERS

_INPUT = re.compile(rb"\\(?:input|include|subfile)(?:\s*+\{([^{}\n]{1,300}+)\}|[ \t]++([\w./-]{1,300}+))")
_MOST_FILES = 1000


def may_include(path: Path) -> bool:
    """Whether its text can change while the file itself does not."""
    return path.suffix.lower() in (".tex", ".latex")


def included_files(path: Path, data: bytes, course_files: Container[Path] | None) -> dict[str, bytes]:
    """By their names as written, through any depth of inclusion."""
    found: dict[str, bytes] = {}
    waiting, tried, room = [data], set[str](), MAX_CHARACTERS
    while waiting:
        for braced, bare in _INPUT.findall(waiting.pop()):
            name = (braced or bare).decode(errors="replace").strip()
            if name in tried or len(tried) >= _MOST_FILES:
                continue
            tried.add(name)
            with suppress(OSError, ValueError):  # the reader reports each file that it lacks
                file = _file_named(name, path.parent, course_files)
                if file and file.stat().st_size <= room:
                    found[name] = file.read_bytes()
                    room -= len(found[name])
                    waiting.append(found[name])
    return found


def _file_named(name: str, folder: Path, course_files: Container[Path] | None) -> Path | None:
    """As in TeX, a name starts from the main file's folder, whichever file it is written in."""
    for written in (f"{name}.tex", name):
        file = Path(os.path.normpath(folder / written))
        is_allowed = _is_under(file, folder) if course_files is None else file in course_files
        if is_allowed and not file.is_symlink() and file.is_file():
            return file
    return None


def _is_under(file: Path, folder: Path) -> bool:
    file, folder = file.resolve(), folder.resolve()
    return file.is_relative_to(folder) and not any(part[0] == "." for part in file.relative_to(folder).parts)
