"""Makes an index match a folder: in place if it holds that folder already, and otherwise beside it."""

from pathlib import Path

from studybot.errors import IndexUnavailableError, InputError
from studybot.indexing.file_updates import Embed, FileUpdater, Progress
from studybot.indexing.folder import list_course
from studybot.indexing.origins import read_origins
from studybot.indexing.staging import clear_abandoned
from studybot.runtime.hub import DEFAULT_EMBEDDER
from studybot.settings import Settings
from studybot.storage.index.schema import IndexRow
from studybot.storage.index.store import Store
from studybot.storage.index.unfinished import UnfinishedVectors
from studybot.types import IndexReport

DEFAULT_FOLDER = Path("corpus")
_PATIENCE_SECONDS = 10  # for another writer: long enough for a watcher to finish with a saved note


def course_folder(settings: Settings, named: Path | None) -> Path:
    """An index that can't be read raises, since a guess could put another folder in the course's place."""
    if named:
        return named.expanduser().resolve()
    live = Store.of(settings)
    last = _last_build(live, tolerate_damage=False) or _last_build(
        Store(live.database.aside()), tolerate_damage=True
    )
    return (Path(last.folder) if last else DEFAULT_FOLDER).resolve()


def sync(
    settings: Settings, named: Path | None, embed: Embed, rebuild: bool, progress: Progress
) -> IndexReport:
    index, live = settings.index, Store.of(settings)
    aside = Store(live.database.aside())
    # A wrong folder is refused before anything is made.
    list_course(course_folder(settings, named), index)
    with live.database.sole_writer(_PATIENCE_SECONDS):
        # Looked at under the lock, since another writer may have gone first.
        folder, last = course_folder(settings, named), _last_build(live, rebuild)
        embedder = settings.embedder or (last.embedder if last else DEFAULT_EMBEDDER)
        listing, origins = list_course(folder, index), read_origins(folder)
        clear_abandoned(folder)

        def update(store: Store, reusable: Store | None) -> IndexReport:
            unfinished = UnfinishedVectors(live.database.scratch(), embedder)
            updater = FileUpdater(store, reusable, unfinished, embedder, embed, progress, settings)
            return updater.update_all(listing, origins)

        reusable = live if last and not rebuild and last.embedder == embedder else None
        if last and reusable and last.folder == str(folder):
            aside.database.delete()
            return update(live, None)
        # The old index answers until the new one is whole, and an interrupted build goes on where it stopped.
        begun = _last_build(aside, tolerate_damage=True)
        if not begun or (begun.folder, begun.embedder) != (str(folder), embedder):
            aside.database.delete()
            aside.create(str(folder), embedder)
        report = update(aside, reusable)
        if not report.passages:
            aside.database.delete()
            causes = " ".join(f"{file.source}: {file.reason}" for file in report.skipped[:10])
            raise InputError(f"No file in {folder} could be read, so nothing was changed.", causes)
        aside.database.move_over(live.database)
        return report


def _last_build(store: Store, tolerate_damage: bool) -> IndexRow | None:
    if not store.database.exists():
        return None
    try:
        with store.reading() as view:
            return view.info()
    except IndexUnavailableError:
        if tolerate_damage:
            return None
        raise
