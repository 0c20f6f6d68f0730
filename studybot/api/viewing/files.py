"""Which file of the course folder stands behind a source. A path is only ever taken from the index."""

from pathlib import Path, PurePosixPath

from studybot.readers.speech.recordings import is_recording
from studybot.storage.index.store import Store

_OPENING_BYTES = 1024  # viewers allow that much junk before a PDF's header


def pdf_of(store: Store, source: str) -> Path | None:
    with store.reading() as view:
        folder, is_read = Path(view.info().folder), source in view.passage_counts()
    return folder / source if is_read and b"%PDF-" in _opening(folder / source) else None


def recording_of(store: Store, source: str) -> Path | None:
    """The source itself, or the recording in whose place the indexer read it as captions."""
    with store.reading() as view:
        folder, rows = Path(view.info().folder), view.sources()
        if source not in view.passage_counts():
            return None
    captioned = (
        name
        for name, row in rows.items()
        if source.startswith(f"{PurePosixPath(name).with_suffix('')}.")
        and PurePosixPath(source).name in (row.problem or "")
    )
    return next((folder / one for one in (source, *captioned) if is_recording(_opening(folder / one))), None)


def _opening(path: Path) -> bytes:
    try:
        if not path.is_file():  # opening a FIFO would wait for a writer
            return b""
        with path.open("rb") as file:
            return file.read(_OPENING_BYTES)
    except OSError:
        return b""
