"""Tells the faults of a file from those of the machine, while the file is read."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from studybot.errors import ModelError, StudybotError, UnreadableFileError


@contextmanager
def explaining_reader_faults() -> Iterator[None]:
    try:
        yield
    except StudybotError:
        raise
    except RecursionError as error:
        raise UnreadableFileError("The file is nested too deep.", "Export it as a PDF.") from error
    except MemoryError as error:
        raise UnreadableFileError(
            "Reading the file took more memory than there is.", "Split it into smaller files."
        ) from error
    # A parser may raise anything on a damaged file, and one file must never stop the rest.
    except Exception as error:
        raise UnreadableFileError(
            f"The file is damaged, or has a form that the reader doesn't expect ({type(error).__name__}).",
            "Save it again, or export it as a PDF.",
        ) from error


@contextmanager
def spool() -> Iterator[IO[bytes]]:
    """A file with no name, for what is too large to hold. A full disk is no reason not to try again."""
    try:
        with tempfile.TemporaryFile() as file:
            yield file
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.ENOENT):
            raise
        raise ModelError(
            f"The file can't be unpacked in the temporary folder: {error.strerror}.",
            "Free some space there, or name another folder in TMPDIR.",
        ) from error
