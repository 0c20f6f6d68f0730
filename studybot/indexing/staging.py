"""Where a file waits in a course folder until it is whole. It is hidden, so a watcher never sees a part.

A server holds it until the change is indexed, so one that is left behind tells of a change that may not be.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK_FILE = ".adding-", ".in-use"
_STAGING_NAME = re.compile(re.escape(_PREFIX) + "[a-z0-9_]{8}")  # as tempfile makes them


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=folder) as scratch,
        FileLock(Path(scratch, _LOCK_FILE)),
    ):
        yield Path(scratch)


def abandoned_in(folder: Path) -> list[Path]:
    """What killed processes left. The lock tells that from a file that is still arriving."""
    try:
        named = [path for path in folder.iterdir() if _STAGING_NAME.fullmatch(path.name)]
        return [path for path in named if path.is_dir() and not path.is_symlink() and _is_free(path)]
    except OSError:  # a replica may have no course folder
        return []


def clear_abandoned(abandoned: list[Path]) -> None:
    for scratch in abandoned:
        # Its lock is released first, because Windows can't delete an open file.
        if scratch.is_dir() and _is_free(scratch):
            shutil.rmtree(scratch, ignore_errors=True)


def _is_free(scratch: Path) -> bool:
    # filelock's Timeout is an OSError, as is the lack of a right to change the folder.
    with suppress(OSError), FileLock(scratch / _LOCK_FILE, timeout=0):
        return True
    return False
