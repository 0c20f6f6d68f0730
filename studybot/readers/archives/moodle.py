"""Moodle's backups (.mbz). Only what is known to be the teacher's is taken: the rest may be students'."""

import json
import re
import time
from collections.abc import Iterator
from typing import Any

from studybot.readers.archives.selection import (
    DAMAGED,
    MISSING,
    QUIZZES,
    STUDENTS,
    UNPUBLISHED,
    Files,
    Item,
    Selection,
)

MANIFEST = "moodle_backup.xml"
NOTHING = "$@NULL@$"
QUIZ_KINDS = ("quiz", "qbank", "hvp", "h5pactivity", "scorm")
_OWN = re.compile(r"(?:activities|sections|course|files)/|[^/]+\.xml$|moodle_backup\.log$")
_TEACHERS_AREAS = re.compile(
    r"mod_(?:resource|folder|page) content|mod_\w+ intro(?:attachment)?|mod_book chapter|course section"
)
_STUDENTS_AREAS = re.compile(
    r"user |assign(?:submission|feedback)_|mod_(?:forum|workshop|data|wiki|glossary) "
)


def select_from_moodle(files: Files) -> Selection:
    about = files.xml(MANIFEST)
    selection = Selection(about.findtext("information/original_course_fullname"))
    selection.own = {name for name in files.names if _OWN.match(name)}
    if "course/course.xml" in files.names:
        selection.items.append(Item("course/course.xml", "course.xml"))
    uploads: dict[str, list[Any]] = {}  # by the activity's context, or by the section
    for upload in files.xml("files.xml").iterfind("file"):
        area = f"{upload.findtext('component')} {upload.findtext('filearea')}"
        if upload.findtext("filename") == ".":  # a folder
            continue
        if _TEACHERS_AREAS.fullmatch(area):
            place = (
                f"section {upload.findtext('itemid')}"
                if area == "course section"
                else upload.findtext("contextid")
            )
            uploads.setdefault(place, []).append(upload)
        else:
            selection.withheld[STUDENTS] += bool(_STUDENTS_AREAS.match(area))
    selection.withheld[STUDENTS] += files.xml("users.xml").find("user") is not None
    activities: dict[str, list[Any]] = {}
    for entry in about.iterfind("information/contents/activities/activity"):
        activities.setdefault(entry.findtext("sectionid"), []).append(entry)
    for entry in about.iterfind("information/contents/sections/section"):
        member, key = f"{entry.findtext('directory')}/section.xml", entry.findtext("sectionid")
        within = activities.pop(key, [])
        if _is_closed(files.xml(member)):
            selection.withheld[UNPUBLISHED] += 1 + len(within)
            continue
        _add(selection, files, [Item(member, "section.xml"), *_uploaded(uploads.get(f"section {key}", []))])
        for activity in within:
            _add_activity(selection, files, activity, uploads)
    for activity in (activity for within in activities.values() for activity in within):  # a backup of one
        _add_activity(selection, files, activity, uploads)
    return selection


def _add(selection: Selection, files: Files, items: list[Item]) -> None:
    selection.items += [item for item in items if item.member in files.names]
    selection.withheld[MISSING] += sum(item.member not in files.names for item in items)


def _add_activity(selection: Selection, files: Files, entry: Any, uploads: dict[str, list[Any]]) -> None:
    folder, kind = entry.findtext("directory"), entry.findtext("modulename")
    try:
        activity, settings = files.xml(member := f"{folder}/{kind}.xml"), files.xml(f"{folder}/module.xml")
    except SyntaxError:  # lxml's
        selection.withheld[DAMAGED] += 1
        return
    if kind in QUIZ_KINDS:
        selection.withheld[QUIZZES] += 1
    elif _is_closed(settings) or _is_held_back(activity):
        selection.withheld[UNPUBLISHED] += 1
    else:
        hidden = {one.get("id") for one in activity.iterfind("book/chapters/chapter[hidden='1']")}
        selection.withheld[UNPUBLISHED] += len(hidden)
        selection.withheld[QUIZZES] += bool(activity.xpath("lesson/pages/page[qtype < 20]"))
        own = [
            one for one in uploads.get(activity.get("contextid"), []) if one.findtext("itemid") not in hidden
        ]
        title = entry.findtext("title") if kind == "resource" and len(own) == 1 else None
        _add(selection, files, [Item(member, f"{kind}.xml"), *_uploaded(own, title)])


def _uploaded(uploads: list[Any], title: str | None = None) -> Iterator[Item]:
    for upload in uploads:
        digest, name = upload.findtext("contenthash", ""), upload.findtext("filename", "")
        yield Item(f"files/{digest[:2]}/{digest}", name, title or name)


def _is_closed(settings: Any) -> bool:
    """Any condition but a date that has passed keeps some students out."""
    stated = settings.findtext("availability") or settings.findtext("availabilityjson") or NOTHING
    rule = {} if stated == NOTHING else json.loads(stated)
    has_passed = (
        rule.get("op") in ("&", "|") and one.get("d") == ">=" and one.get("t", 0) <= time.time()
        for one in rule.get("c", [])
    )
    return (
        settings.findtext("visible") == "0" or _is_to_come(settings, "availablefrom") or not all(has_passed)
    )


def _is_held_back(activity: Any) -> bool:
    is_unopened = _is_to_come(activity, "assign/allowsubmissionsfromdate")
    return (
        (is_unopened and activity.findtext("assign/alwaysshowdescription") == "0")
        or _is_to_come(activity, "lesson/available")
        or activity.findtext("lesson/usepassword") == "1"
    )


def _is_to_come(settings: Any, path: str) -> bool:
    stated = settings.findtext(path, "")
    return stated.isdecimal() and int(stated) > time.time()
