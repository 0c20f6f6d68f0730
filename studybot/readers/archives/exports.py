"""Finds the exports of course sites among files, whether in an archive or unpacked in a folder."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from studybot.errors import UnreadableFileError
from studybot.readers.archives import cartridge, moodle
from studybot.readers.archives.selection import Files, Selection
from studybot.readers.worker import GoingOn, streamed_from_worker

_SELECTORS = {cartridge.MANIFEST: cartridge.select_from_cartridge, moodle.MANIFEST: moodle.select_from_moodle}


def manifests_among(names: Iterable[str]) -> list[str]:
    """The outermost first."""
    return sorted((name for name in names if posixpath.basename(name) in _SELECTORS), key=len)


def selected(files: Files, manifest: str) -> Selection:
    """With its files named as they are in `files`."""
    name = posixpath.basename(manifest)
    folder = manifest.removesuffix(name)
    try:
        selection = _SELECTORS[name](files.under(folder))
    except SyntaxError as error:  # lxml's
        raise UnreadableFileError("The course's export is damaged.", "Export it again.") from error
    selection.items = [item._replace(member=folder + item.member) for item in selection.items]
    selection.own = {folder + own for own in selection.own}
    return selection


def selected_in_folder(paths: Mapping[str, Path], manifest: str) -> Selection:
    selections: list[Selection] = []
    absolute = {name: path.absolute() for name, path in paths.items()}
    streamed_from_worker(f"{__name__}:select_paths", absolute, manifest, take=selections.append)
    return selections[0]


def select_paths(_: GoingOn, paths: Mapping[str, Path], manifest: str) -> Iterator[Selection]:
    """Runs in the worker process."""
    yield selected(Files(paths.keys(), lambda name: paths[name].read_bytes()), manifest)
