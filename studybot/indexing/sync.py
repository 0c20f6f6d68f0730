"""Makes an index match a folder: in place if it holds that folder already, and otherwise beside it."""

from pathlib import Path

from studybot.errors import IndexUnavailableError
from studybot.indexing.file_updates import Embed, FileUpdater, Progress
from studybot.indexing.folder import EmptyCourseError, list_course
from studybot.indexing.origins import read_origins
from studybot.indexing.staging import abandoned_in, clear_abandoned
from studybot.runtime.hub import DEFAULT_EMBEDDER
from studybot.settings import Settings
from studybot.storage.custody import NO_CONSENT, Consent, Custody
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


def require_own_course(settings: Settings, folder: Path) -> None:
    """Raises where `sync` would want the user's consent."""
    last = _last_build(Store.of(settings), tolerate_damage=False)
    Custody(settings).check(str(folder), last.folder if last else None, NO_CONSENT)


def start_empty(settings: Settings, folder: Path) -> None:
    """Makes an index with no passages, unless the folder has one already."""
    live = Store.of(settings)
    with live.database.sole_writer(_PATIENCE_SECONDS):
        require_own_course(settings, folder)
        if not live.database.exists():
            live.create(str(folder), settings.embedder or DEFAULT_EMBEDDER)


def sync(
    settings: Settings,
    named: Path | None,
    embed: Embed,
    rebuild: bool,
    progress: Progress,
    consent: Consent = NO_CONSENT,
) -> IndexReport:
    index, live, custody = settings.index, Store.of(settings), Custody(settings)
    aside = Store(live.database.aside())
    # A wrong folder is refused before anything is made.
    list_course(course_folder(settings, named), index)
    with live.database.sole_writer(_PATIENCE_SECONDS):
        # Looked at under the lock, since another writer may have gone first.
        folder, last = course_folder(settings, named), _last_build(live, rebuild)
        indexed = last.folder if last else None
        custody.check(str(folder), indexed, consent)
        embedder = settings.embedder or (last.embedder if last else DEFAULT_EMBEDDER)
        abandoned = abandoned_in(folder)
        listing, origins = list_course(folder, index), read_origins(folder)

        def update(store: Store, reusable: Store | None) -> IndexReport:
            unfinished = UnfinishedVectors(live.database.scratch(), embedder)
            updater = FileUpdater(store, reusable, unfinished, embedder, embed, progress, settings)
            return updater.update_all(listing, origins)

        reusable = live if last and not rebuild and last.embedder == embedder else None
        is_same_course = indexed is not None and indexed in (str(folder), consent.moved_from)
        if reusable and is_same_course:
            aside.database.delete()
            custody.transfer(str(folder), indexed, consent)
            if indexed != str(folder):
                with live.writing() as change:
                    change.info().folder = str(folder)
            report = update(live, None)
            clear_abandoned(abandoned)
            return report
        # The old index answers until the new one is whole, and an interrupted build goes on where it stopped.
        begun = _last_build(aside, tolerate_damage=True)
        if not begun or (begun.folder, begun.embedder) != (str(folder), embedder):
            aside.database.delete()
            aside.create(str(folder), embedder)
        report = update(aside, reusable)
        if not report.passages:
            aside.database.delete()
            causes = " ".join(f"{file.source}: {file.reason}" for file in report.skipped[:10])
            raise EmptyCourseError(f"No file in {folder} could be read, so nothing was changed.", causes)
        replaced = _files_in(live) if last and not is_same_course else 0
        custody.transfer(str(folder), indexed, consent)
        aside.database.move_over(live.database)
        clear_abandoned(abandoned)
        return report.model_copy(update={"removed": report.removed + replaced})


def _files_in(store: Store) -> int:
    try:
        with store.reading() as view:
            return len(view.passage_counts())
    except IndexUnavailableError:  # damage is no reason to keep it
        return 0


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
