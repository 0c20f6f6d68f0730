"""Makes an index match a folder, one transaction a file."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from studybot import readers
from studybot.errors import IndexUnavailableError, InputError, UnreadableFileError
from studybot.hub import DEFAULT_EMBEDDER
from studybot.indexing.chunking import CHUNKER_VERSION, chunk
from studybot.indexing.folder import Listing, list_course, stamp_of
from studybot.search.schema import IndexRow, SourceRow
from studybot.search.store import DATABASE_NAME, Store, digest, searchable_text
from studybot.types import FileProblem, IndexReport, Passage

DEFAULT_FOLDER = Path("corpus")
_EMBEDDED_AT_ONCE = 64
_CODE_VERSION = f"{readers.READER_VERSION}.{CHUNKER_VERSION}"

Embed = Callable[[str, list[str]], list[bytes]]  # the embedder's name and texts, to their vectors
Progress = Callable[[str, float], None]  # the file in hand, and the share of the work that is done


def sync(
    index: Path, folder: Path | None, embedder: str | None, embed: Embed, rebuild: bool, progress: Progress
) -> IndexReport:
    live = Store(index / DATABASE_NAME)
    last = _last_build(live, tolerate_damage=rebuild)
    folder = (folder or (Path(last.folder) if last else DEFAULT_FOLDER)).expanduser().resolve()
    embedder = embedder or (last.embedder if last else DEFAULT_EMBEDDER)
    listing = list_course(folder, index)
    with _sole_writer(index):
        last = _last_build(live, tolerate_damage=rebuild)
        reusable = live if last and not rebuild and last.embedder == embedder else None
        if last and reusable and last.folder == str(folder):
            return _Run(live, live, embedder, embed, progress).match(listing)
        # Anything else is built aside, so that the old index answers until the new one is whole.
        aside = Store(index / f"new-{DATABASE_NAME}")
        try:
            aside.delete()
            aside.create(str(folder), embedder)
            report = _Run(aside, reusable, embedder, embed, progress).match(listing)
            if not report.passages:
                causes = " ".join(f"{file.source}: {file.reason}" for file in report.skipped[:10])
                raise InputError(f"No file in {folder} could be read, so nothing was changed.", causes)
            aside.move_over(live)
            return report
        finally:
            aside.delete()


def _last_build(store: Store, tolerate_damage: bool) -> IndexRow | None:
    if not store.exists():
        return None
    try:
        with store.reading() as view:
            return view.info()
    except IndexUnavailableError:
        if tolerate_damage:
            return None
        raise


@contextmanager
def _sole_writer(index: Path) -> Iterator[None]:
    lock = FileLock(index / "writer.lock", timeout=0)
    try:
        index.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise IndexUnavailableError(
            f"Another process is writing the index in {index}.", "Wait for it to finish, then try again."
        ) from error
    except OSError as error:
        raise IndexUnavailableError(
            f"Can't write to {index}: {error.strerror}.", "Name a folder that you may write to with --index."
        ) from error
    try:
        yield
    finally:
        lock.release()


@dataclass
class _Run:
    store: Store
    reusable: Store | None  # where the vectors of unchanged passages can be found
    embedder: str
    embed: Embed
    progress: Progress
    embedded: int = 0

    def match(self, listing: Listing) -> IndexReport:
        with self.store.reading() as view:
            known = view.sources()
        outcomes: Counter[str] = Counter()
        stamps: dict[str, str] = {}
        for number, (source, path) in enumerate(listing.files.items()):

            def report(share: float, source: str = source, number: int = number) -> None:
                self.progress(source, (number + share) / len(listing.files))

            report(0)
            row, stamp = known.get(source), stamp_of(path, _CODE_VERSION)
            if row and stamp and row.stamp == stamp and not row.problem:
                outcomes["unchanged"] += 1
                continue
            outcome = self._update(source, path, row, report)
            outcomes[outcome] += 1
            if stamp and outcome != "skipped":
                stamps[source] = stamp
        # Removal comes last, so that a renamed file finds its old vectors.
        out_of_reach = tuple(f"{folder}/" for folder in listing.closed_folders)
        with self.store.writing() as change:
            change.note_stamps(stamps)
            for source in known.keys() - listing.files.keys():
                if not source.startswith(out_of_reach):
                    change.remove_source(source)
                    outcomes["removed"] += known[source].fingerprint is not None
            for folder, reason in listing.closed_folders.items():
                change.note_problem(folder, f"The folder can't be opened ({reason}). Check its permissions.")
            sources = change.sources().values()
            return IndexReport(
                folder=change.info().folder,
                **{name: outcomes[name] for name in ("added", "changed", "removed", "unchanged")},
                passages=sum(change.passage_counts().values()),
                embedded=self.embedded,
                skipped=change.skipped(),
                warnings=[
                    FileProblem(source=row.path, reason=text) for row in sources for text in row.warnings
                ],
            )

    def _update(
        self, source: str, path: Path, known: SourceRow | None, report: Callable[[float], None]
    ) -> str:
        old_fingerprint, data = known.fingerprint if known else None, None
        try:
            data = readers.load_bytes(path)
            fingerprint = f"{_CODE_VERSION}.{hashlib.sha256(data).hexdigest()}"
            if fingerprint == old_fingerprint:
                if known and known.problem:
                    with self.store.writing() as change:
                        change.note_problem(source, None)
                return "unchanged"
            document = readers.read_bytes(data, path.name)
        except UnreadableFileError as error:
            with self.store.writing() as change:
                if old_fingerprint and data is not None and not data.strip():
                    change.remove_source(source)  # emptied on purpose: its old text must not be cited
                change.note_problem(source, str(error))
            return "skipped"
        passages = chunk(document, source)
        vectors = self._vectors(passages, report)
        with self.store.writing() as change:
            row = SourceRow(path=source, fingerprint=fingerprint, warnings=document.warnings)
            change.put_source(row, passages, vectors)
        return "changed" if old_fingerprint else "added"

    def _vectors(self, passages: list[Passage], report: Callable[[float], None]) -> list[bytes]:
        digests = [digest(passage) for passage in passages]
        vectors: dict[str, bytes] = {}
        if self.reusable:
            with self.reusable.reading() as view:
                vectors = view.vectors_by_digest(digests)
        missing = [
            *{
                key: passage for key, passage in zip(digests, passages, strict=True) if key not in vectors
            }.items()
        ]
        for start in range(0, len(missing), _EMBEDDED_AT_ONCE):
            report(start / len(missing))
            batch = dict(missing[start : start + _EMBEDDED_AT_ONCE])
            made = self.embed(self.embedder, [searchable_text(passage) for passage in batch.values()])
            vectors.update(zip(batch, made, strict=True))
        self.embedded += len(missing)
        return [vectors[key] for key in digests]
