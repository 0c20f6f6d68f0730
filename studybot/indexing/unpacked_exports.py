"""Keeps out of the index what an unpacked export of a course site holds besides its course material."""

from collections.abc import Mapping
from pathlib import Path

from studybot.errors import UnreadableFileError
from studybot.readers.archives.exports import manifests_among, selected_in_folder
from studybot.readers.archives.selection import withheld_warnings


def withheld_from_exports(files: Mapping[str, Path]) -> tuple[set[str], dict[str, str]]:
    """The files to leave out, and for each export's manifest, what to say of them."""
    withheld, notes = set[str](), {}
    for manifest in manifests_among(files):
        folder = manifest[: manifest.rfind("/") + 1]
        within = {source: path for source, path in files.items() if source.startswith(folder)}
        try:
            selection = selected_in_folder(within, manifest)
        except UnreadableFileError as error:
            withheld.update(within)
            notes[manifest] = (
                f"{error} Until then, nothing in its folder is read, since some may be unpublished."
            )
            continue
        withheld |= selection.own - {item.member for item in selection.items}
        opening = "It lists a course site's export, whose published pages and files are read."
        notes[manifest] = " ".join([opening, *withheld_warnings(selection.withheld)])
    return withheld, notes
