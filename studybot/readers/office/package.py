"""The parts of an Office file, and the links between them.

The libraries for Word and PowerPoint refuse files that Office opens: slide shows, templates, documents with
macros, and any with a link that leads nowhere.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Any
from urllib.parse import unquote

from studybot.readers.office.archive import parsed


def main_part(file: IO[bytes]) -> "Part":
    archive = zipfile.ZipFile(file)
    root = Part(archive, {unquote(name).lower(): name for name in archive.namelist()}, "")
    for part in root.related("officeDocument"):
        return part
    raise KeyError("officeDocument")


class Part:
    def __init__(self, archive: zipfile.ZipFile, members: dict[str, str], name: str) -> None:
        """`members` has the archive's own spelling of each name, whose letter case doesn't count."""
        self._archive, self._members, self._name = archive, members, name

    def xml(self) -> Any:
        return parsed(self.content())

    def content(self) -> bytes:
        return self._archive.read(self._members[self._name])

    def linked(self, key: str | None) -> "Part | None":
        return self._part(self._links[key][1]) if key in self._links else None

    def related(self, kind: str) -> Iterator["Part"]:
        return (self._part(name) for stated, name in self._links.values() if stated == kind)

    def related_xml(self, kind: str) -> Iterator[Any]:
        return (part.xml() for part in self.related(kind))

    def _part(self, name: str) -> "Part":
        return Part(self._archive, self._members, name)

    @cached_property
    def _links(self) -> dict[str | None, tuple[str, str]]:
        """By id, the kind and the name of each part that is there."""
        folder, name = posixpath.split(self._name)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for link in self._part(listing).xml() if listing in self._members else ():
            path = posixpath.join("/", folder, unquote(link.get("Target", "")).replace("\\", "/"))
            target = posixpath.normpath(path).lstrip("/").lower()
            if link.get("TargetMode") != "External" and target in self._members:
                links[link.get("Id")] = link.get("Type", "").rpartition("/")[2], target
        return links
