"""Which files of an export are course material that a student may see, and what is withheld."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from studybot.readers.office.archive import parsed

QUIZZES = "quizzes, question banks and answer keys"
UNPUBLISHED = "unpublished, hidden or restricted items"
STUDENTS = "files about students"
OTHER_KINDS = "items of other kinds, such as external tools"
MISSING = "files that the export names but lacks"
DAMAGED = "damaged items"
PICTURES = "pictures"
RECORDINGS = "recordings"


class Files(NamedTuple):
    """By their paths from the top of the export."""

    names: Collection[str]
    read: Callable[[str], bytes]

    def xml(self, name: str) -> Any:
        """An empty element if there is no such file."""
        return parsed(self.read(name) if name in self.names else b"<none/>")

    def under(self, folder: str) -> "Files":
        names = {name.removeprefix(folder) for name in self.names if name.startswith(folder)}
        return Files(names, lambda name: self.read(folder + name))


class Item(NamedTuple):
    member: str
    name: str  # of the file, which Moodle stores under a hash
    title: str | None = None  # None if it has its own


@dataclass
class Selection:
    title: str | None = None
    items: list[Item] = field(default_factory=list)
    withheld: Counter[str] = field(default_factory=Counter)
    own: set[str] = field(default_factory=set)  # every file that the export accounts for


def withheld_warnings(withheld: Counter[str]) -> list[str]:
    """Counts and no titles, since students may see a file's warnings."""
    counts = [f"{kind} ({count:,})" for kind, count in withheld.items() if count]
    return [f"Left out: {'; '.join(counts)}."] if counts else []
