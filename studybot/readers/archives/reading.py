"""Reads an archive as one document, in which each file or page is cited by its title."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from studybot.errors import UnreadableFileError
from studybot.readers.archives.selection import Item, Selection, withheld_warnings
from studybot.readers.blocks import MAX_CHARACTERS, too_much_text
from studybot.readers.faults import spool
from studybot.readers.office.archive import MAX_UNPACKED_MEGABYTES
from studybot.readers.worker import ReaderStoppedError, progress_within, streamed_from_worker
from studybot.text.cleaning import clean_text, one_line
from studybot.types import Block, Document

MAX_DEPTH = 3  # of archives, the outermost included
_MOST_STOPS = 3  # each may have taken a minute
_MOST_WARNINGS = 30


@dataclass
class ArchiveReader:
    """Its limits hold for an archive together with those inside it."""

    read_file: Callable[[bytes, str], Document | None]  # which gives None for an archive
    room: int = MAX_UNPACKED_MEGABYTES * 1_000_000
    stops: int = 0

    def read(self, data: bytes, depth: int = 1) -> Document:
        if depth > MAX_DEPTH:
            raise UnreadableFileError(
                f"The archive lies deeper than the limit of {MAX_DEPTH} within others.", "Unpack it."
            )
        blocks, refusals, warnings, characters = list[Block](), list[str](), list[str](), 0
        sizes: list[tuple[Item, int]] = []
        with spool() as contents:
            selection: Selection = streamed_from_worker(
                "studybot.readers.archives.unpacking:unpack",
                data,
                self.room,
                take=lambda piece: sizes.append((piece[0], contents.write(piece[1]))),
            )
            self.room -= contents.tell()
            contents.seek(0)
            for number, (item, size) in enumerate(sizes):
                try:
                    with progress_within(number / len(sizes), 1 / len(sizes)):
                        content = contents.read(size)
                        document = self.read_file(content, item.name) or self.read(content, depth + 1)
                except UnreadableFileError as error:
                    self._note(error)
                    refusals.append(f"{_label(item.title or item.name)} was not read. {error.problem}")
                    continue
                title = _label(item.title or document.title or selection.title or item.name)
                if (
                    characters := characters + sum(len(block.text) for block in document.blocks)
                ) > MAX_CHARACTERS:
                    raise too_much_text()
                blocks += _under_title(document, title)
                warnings += [f"{title}: {warning}" for warning in document.warnings]
        warnings = [*withheld_warnings(selection.withheld), *refusals, *warnings]
        if len(warnings) > _MOST_WARNINGS:
            warnings[_MOST_WARNINGS:] = [
                f"Further warnings on its files: {len(warnings) - _MOST_WARNINGS:,}."
            ]
        return Document(blocks=blocks, title=selection.title, warnings=warnings)

    def _note(self, error: UnreadableFileError) -> None:
        self.stops += isinstance(error, ReaderStoppedError)
        if self.stops >= _MOST_STOPS:
            raise UnreadableFileError(
                f"{_MOST_STOPS} files in the archive crashed their reader or passed its limits.",
                "Unpack it into the course folder, to see which.",
            ) from error


def _label(title: str) -> str:
    return one_line(clean_text(title))[:150]


def _under_title(document: Document, title: str) -> Iterator[Block]:
    blocks = [block for block in document.blocks if block.text.strip()]
    if blocks and not (blocks[0].kind == "heading" and _label(blocks[0].text) == title):
        yield Block(text=title, kind="heading").under(title)
    for block in blocks:
        own = block.location.heading
        heading = f"{title} › {own}" if own and _label(own) != title else title
        yield block.under(heading).model_copy(update={"url": block.url or document.url})
