"""Where a file waits in a course folder until it is whole. It is hidden, so a watcher never sees a part."""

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


def clear_abandoned(folder: Path) -> None:
    """Removes what a killed process left. The lock tells that from a file that is still arriving."""
    with suppress(OSError):  # a replica may have no course folder, or no right to change it
        for scratch in list(folder.iterdir()):
            if _STAGING_NAME.fullmatch(scratch.name) and scratch.is_dir() and not scratch.is_symlink():
                _remove_unless_in_use(scratch)


def _remove_unless_in_use(scratch: Path) -> None:
    with suppress(OSError):  # which filelock's Timeout is
        with FileLock(scratch / _LOCK_FILE, timeout=0):
            pass  # released first, because Windows can't delete an open file
        shutil.rmtree(scratch)
