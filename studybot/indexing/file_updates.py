"""One pass that makes a store match a folder's listing, one transaction a file."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from studybot import readers
from studybot.errors import EmptyFileError, ModelError, UnreadableFileError
from studybot.indexing.chunking import CHUNKER_VERSION, chunk
from studybot.indexing.exercises.passages import searchable_passages
from studybot.indexing.folder import Listing, stamp_of
from studybot.indexing.transcripts import RECORDING_SUFFIX, transcribed_recordings
from studybot.indexing.unpacked_exports import withheld_from_exports
from studybot.readers.pdf.recognition import missing_for_ocr
from studybot.readers.worker import progress_told_to
from studybot.settings import Settings
from studybot.storage.index.schema import SourceRow
from studybot.storage.index.store import Store, digest, searchable_text
from studybot.storage.index.unfinished import UnfinishedVectors
from studybot.types import IndexReport, Passage

_EMBEDDED_AT_ONCE = 16  # a question waits for one such batch

Embed = Callable[[str, list[str]], list[bytes]]  # the embedder's name and texts, to their vectors
Progress = Callable[[str, float], None]  # the file in hand, and the share of the work that is done


@dataclass
class FileUpdater:
    store: Store
    reusable: Store | None  # another store where the vectors of unchanged passages can be found
    unfinished: UnfinishedVectors
    embedder: str
    embed: Embed
    progress: Progress
    settings: Settings
    embedded: int = 0
    can_read_scans: bool = field(default_factory=lambda: missing_for_ocr() is None)

    def update_all(self, listing: Listing, origins: dict[str, str]) -> IndexReport:
        with self.store.reading() as view:
            known = view.sources()
        outcomes: Counter[str] = Counter()
        stamps: dict[str, str] = {}
        withheld, notes = withheld_from_exports(listing.files)
        files = {source: path for source, path in listing.files.items() if source not in withheld}
        for source, captions in transcribed_recordings(files).items():
            notes[source] = f"Its captions, {captions}, are read in its place."
            del files[source]
        course_files = set(files.values())
        for number, (source, path) in enumerate(files.items()):

            def report(share: float, source: str = source, number: int = number) -> None:
                self.progress(source, (number + share) / len(files))

            report(0)
            row, url, stamp = known.get(source), origins.get(source), stamp_of(path)
            if readers.may_include(path):
                stamp = None  # only its digest covers the files that it includes
            stamp = stamp and f"{self._recipe(path, url)} {stamp}"
            if row and stamp and row.stamp == stamp:
                outcomes["skipped" if row.problem else "unchanged"] += 1
                continue
            outcome = self._update(source, path, course_files, url, row, report)
            outcomes[outcome] += 1
            if stamp and outcome != "to try again":
                stamps[source] = stamp
        self.unfinished.clear()
        # Removal comes last, so that a renamed file finds its old vectors.
        out_of_reach = tuple(f"{folder}/" for folder in listing.closed_folders)
        with self.store.writing() as change:
            change.note_stamps(stamps)
            change.info().ignored = listing.ignored
            for source in known.keys() - files.keys():
                if not source.startswith(out_of_reach):
                    change.remove_source(source)
                    outcomes["removed"] += known[source].fingerprint is not None
            for folder, reason in listing.closed_folders.items():
                change.note_problem(folder, f"The folder can't be opened ({reason}). Check its permissions.")
            for source, note in notes.items():
                change.note_problem(source, note)
            return IndexReport(
                folder=change.info().folder,
                **{name: outcomes[name] for name in ("added", "changed", "removed", "unchanged")},
                passages=sum(change.passage_counts().values()),
                embedded=self.embedded,
                skipped=change.skipped(),
                warnings=change.warnings(),
            )

    def _recipe(self, path: Path, url: str | None) -> str:
        """All but its bytes that decides a file's passages."""
        recogniser = "ocr" if self.can_read_scans else ""
        if RECORDING_SUFFIX.fullmatch(path.suffix):
            recogniser = self.settings.transcriber
        return f"{readers.READER_VERSION}.{CHUNKER_VERSION} {recogniser} {url or ''}"

    def _update(
        self,
        source: str,
        path: Path,
        course_files: set[Path],
        url: str | None,
        known: SourceRow | None,
        report: Callable[[float], None],
    ) -> str:
        old_fingerprint, loaded = known.fingerprint if known else None, None
        try:
            loaded = readers.load_file(path, course_files)
            fingerprint = f"{self._recipe(path, url)} {loaded.digest}"
            if fingerprint == old_fingerprint:
                if known and known.problem:
                    with self.store.writing() as change:
                        change.note_problem(source, None)
                return "unchanged"
            with progress_told_to(report):
                document = loaded.read(self.settings.transcriber, self.settings.device, report)
        except (UnreadableFileError, ModelError) as error:
            with self.store.writing() as change:
                if old_fingerprint and isinstance(error, EmptyFileError):
                    change.remove_source(source)  # emptied on purpose: its old text must not be cited
                change.note_problem(source, str(error))
            # The same bytes would fail again, but a drive or a model may come back.
            return "skipped" if loaded and isinstance(error, UnreadableFileError) else "to try again"
        document = document.model_copy(update={"url": url or document.url})
        if source.startswith(f"{readers.NOTES_FOLDER}/"):  # a teacher's answer is given word for word
            passages, withheld = chunk(document, source), list[str]()
        else:
            passages, withheld = searchable_passages(document, source)
        vectors = self._vectors(passages, report)
        with self.store.writing() as change:
            row = SourceRow(path=source, fingerprint=fingerprint, warnings=document.warnings + withheld)
            change.put_source(row, passages, vectors)
        return "changed" if old_fingerprint else "added"

    def _vectors(self, passages: list[Passage], report: Callable[[float], None]) -> list[bytes]:
        digests = [digest(passage) for passage in passages]
        vectors = self.unfinished.among(digests)
        for store in filter(None, (self.store, self.reusable)):
            with store.reading() as view:
                vectors |= view.vectors_by_digest(digests)
        missing = [
            *{
                key: passage for key, passage in zip(digests, passages, strict=True) if key not in vectors
            }.items()
        ]
        for start in range(0, len(missing), _EMBEDDED_AT_ONCE):
            report(start / len(missing))
            batch = dict(missing[start : start + _EMBEDDED_AT_ONCE])
            made = self.embed(self.embedder, [searchable_text(passage) for passage in batch.values()])
            fresh = dict(zip(batch, made, strict=True))
            vectors |= fresh
            if start + _EMBEDDED_AT_ONCE < len(missing):  # the last batch is stored with its file
                self.unfinished.keep(fresh)
        self.embedded += len(missing)
        return [vectors[key] for key in digests]
