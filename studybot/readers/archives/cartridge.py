"""Common Cartridge (.imscc), with what Canvas adds to it to say what is published."""

import datetime
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from studybot.errors import UnreadableFileError
from studybot.readers.archives.selection import (
    DAMAGED,
    MISSING,
    OTHER_KINDS,
    QUIZZES,
    UNPUBLISHED,
    Files,
    Item,
    Selection,
)
from studybot.readers.markup.page_tree import is_unpublished, parse_page
from studybot.readers.office.archive import attribute
from studybot.text.decoding import decode

MANIFEST = "imsmanifest.xml"
_READABLE = re.compile(r"webcontent|associatedcontent/|imsdt_|imswl_|assignment_")
_QUIZ = re.compile(r"qti|assessment|question|quiz")
_QUIZ_FILE = re.compile(r"(?:^|/)assessment_(?:meta|qti)\.xml$|\.qti$")
_SETTINGS, _SYLLABUS, _UPLOADS = "course_settings/", "course_settings/syllabus.html", "web_resources/"
_PAGE_PARTS = (".js", ".css", ".json")


def select_from_cartridge(files: Files) -> Selection:
    manifest = files.xml(MANIFEST)
    resources = {one.get("identifier"): one for one in manifest.iterfind("{*}resources/{*}resource")}
    members = {key: _members(resource, files) for key, resource in resources.items()}
    entries = manifest.iterfind("{*}organizations//{*}item[@identifierref]")
    titles = {entry.get("identifierref"): entry.findtext("{*}title") for entry in entries}
    selection = Selection(manifest.findtext("{*}metadata//{*}title/{*}string"))
    selection.own = {MANIFEST, *(name for name in files.names if name.startswith(_SETTINGS))}
    selection.own.update(*members.values())
    closed = _closed_resources(files, resources, members)
    # A file that a closed resource holds stays closed, whichever other one also names it.
    taken = {name for key in closed & members.keys() for name in members[key]}
    for key in dict.fromkeys([*(key for key in titles if key in resources), *resources]):
        resource, own = resources[key], members[key]
        kind = f"{resource.get('type', '')} {attribute(resource, 'material_type') or ''}".strip()
        if _QUIZ.search(kind) or any(map(_QUIZ_FILE.search, own)):
            selection.withheld[QUIZZES] += not any(name.endswith("_meta.xml") for name in own[:1])
        elif key in closed:
            selection.withheld[UNPUBLISHED] += not _is_only_settings(files, own)
        elif not _READABLE.match(kind) or kind.partition(" ")[2] not in ("", "content"):
            selection.withheld[OTHER_KINDS] += 1
        elif resource.find("{*}variant") is None and not _is_only_settings(files, own):
            for at, name in enumerate(own):
                if name not in taken and not name.endswith(_PAGE_PARTS if at else ".css"):
                    taken.add(name)
                    _add(selection, files, name, None if at else titles.get(key))
    if _SYLLABUS in files.names and _SYLLABUS not in taken:
        _add(selection, files, _SYLLABUS, "Syllabus")
    return selection


def _members(resource: Any, files: Files) -> list[str]:
    """Its main file first. Some sites escape a name as in a URL, and some don't."""
    links = [
        resource.get("href"),
        attribute(resource, "file"),
        *(one.get("href") for one in resource.iterfind("{*}file")),
    ]
    paths = (posixpath.normpath(link.replace("\\", "/")) for link in links if link and "://" not in link)
    return [*dict.fromkeys(path if path in files.names else unquote(path) for path in paths)]


def _add(selection: Selection, files: Files, name: str, title: str | None) -> None:
    if name not in files.names:
        selection.withheld[MISSING] += 1
    elif name.lower().endswith((".html", ".htm")):
        try:
            page = parse_page(decode(files.read(name)))
        except (UnreadableFileError, RecursionError):
            selection.withheld[DAMAGED] += 1
            return
        if is_unpublished(page):
            selection.withheld[UNPUBLISHED] += 1
        else:
            selection.items.append(Item(name, name, title or page.findtext("head/title")))
    else:
        own_name = None if name.endswith(".xml") else posixpath.basename(name)
        selection.items.append(Item(name, name, title or own_name))


def _is_only_settings(files: Files, members: list[str]) -> bool:
    first = next(iter(members), "")
    is_topics = first.endswith(".xml") and first in files.names and b"<topicMeta" in files.read(first)[:500]
    return is_topics or (first.startswith(_SETTINGS) and first != _SYLLABUS)


def _closed_resources(files: Files, resources: dict[str, Any], members: dict[str, list[str]]) -> set[str]:
    uploads = files.xml(f"{_SETTINGS}files_meta.xml")
    closed = {one.get("identifier") for one in uploads.iter("{*}file") if _is_closed(one, "locked", "hidden")}
    closed.update(_in_closed_modules(files.xml(f"{_SETTINGS}module_meta.xml")))
    folders = tuple(
        f"{_UPLOADS}{one.get('path')}/"
        for one in uploads.iter("{*}folder")
        if _is_closed(one, "locked", "hidden")
    )
    for key, resource in resources.items():
        roles = {role.text for role in resource.iterfind(".//{*}intendedEndUserRole/{*}value")}
        settings = (
            name
            for name in members[key]
            if name.endswith(".xml") and not name.startswith((_UPLOADS, _SETTINGS))
        )
        if (
            (roles and "Learner" not in roles)
            or resource.get("intendeduse") == "lessonplan"
            or any(name.startswith(folders) for name in members[key])
            or any(_says_closed(files, name) for name in settings)
        ):
            closed.add(key)
    for key, resource in resources.items():
        # A discussion's state is in a resource of its own, and an assignment may come in a second form.
        for link in (*resource.iterfind("{*}dependency"), *resource.iterfind("{*}variant")):
            other = link.get("identifierref")
            if other in closed and any(name.endswith(".xml") for name in members.get(other, ())):
                closed.add(key)
    return closed


def _says_closed(files: Files, name: str) -> bool:
    try:
        settings = files.xml(name)
    except SyntaxError:  # lxml's. Nothing shows that it was published
        return True
    return any(map(_is_closed, (settings, *settings.iterfind(".//{*}assignment"))))


def _in_closed_modules(modules: Any) -> Iterator[str]:
    places: dict[str, list[bool]] = {}
    for module in modules.iterfind("{*}module"):
        for item in module.iterfind("{*}items/{*}item"):
            places.setdefault(item.findtext("{*}identifierref"), []).append(
                _is_closed(module) or _is_closed(item)
            )
    return (key for key, are_closed in places.items() if all(are_closed))


def _is_closed(settings: Any, *flags: str) -> bool:
    """`flags` are those that hide this kind of thing: a locked discussion can still be read."""
    return (
        settings.findtext("{*}workflow_state") in ("unpublished", "deleted")
        or any(settings.findtext(f"{{*}}{flag}") == "true" for flag in (*flags, "only_visible_to_overrides"))
        or any(_is_to_come(settings.findtext(f"{{*}}{name}")) for name in ("unlock_at", "delayed_post_at"))
    )


def _is_to_come(time: str | None) -> bool:
    with suppress(ValueError):
        stated = datetime.datetime.fromisoformat(time or "")
        return stated.replace(tzinfo=stated.tzinfo or datetime.UTC) > datetime.datetime.now(datetime.UTC)
    return False
