"""Which file of the course folder stands behind a source. A path is only ever taken from the index."""

from pathlib import Path, PurePosixPath

from studybot.readers.speech.recordings import is_recording
from studybot.storage.index.store import Store

_OPENING_BYTES = 1024  # viewers allow that much junk before a PDF's header
_ZIP = b"PK\x03\x04"
_DECKS = (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm")


def pdf_of(store: Store, source: str) -> Path | None:
    opening = _opening(path) if (path := _file_of(store, source)) else b""
    return path if b"%PDF-" in opening and not opening.startswith(_ZIP) else None


def slides_of(store: Store, source: str) -> Path | None:
    path = _file_of(store, source)
    is_deck = path and path.suffix.lower() in _DECKS and _opening(path).startswith(_ZIP)
    return path if is_deck else None


def _file_of(store: Store, source: str) -> Path | None:
    with store.reading() as view:
        return Path(view.info().folder) / source if source in view.passage_counts() else None


def recording_of(store: Store, source: str) -> Path | None:
    """The source itself, or the recording in whose place the indexer read it as captions."""
    with store.reading() as view:
        folder, rows = Path(view.info().folder), view.sources()
        if source not in view.passage_counts():
            return None
    captioned = (
        name
        for name, row in rows.items()
        if PurePosixPath(name).parent == PurePosixPath(source).parent
        and (row.problem or "").startswith(f"Its captions, {PurePosixPath(source).name},")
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
