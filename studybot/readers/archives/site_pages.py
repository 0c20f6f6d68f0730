"""A course site's page as it is exported: HTML, escaped within XML."""

import datetime
import html
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from studybot.errors import UnreadableFileError
from studybot.readers.archives.moodle import NOTHING, QUIZ_KINDS
from studybot.readers.blocks import under_headings
from studybot.readers.left_out import LeftOut
from studybot.readers.markup.web_page import html_blocks
from studybot.readers.office.archive import local_name, parsed
from studybot.types import Block, Document

_SITES = ("imsglobal.org", "instructure.com")
_QUIZZES = ("questestinterop", "assessmentItem", "assessmentTest", "quiz", "question_categories")
_STUDENT_RECORDS = "self::users/user/username | self::gradebook | self::activity_gradebook"
_MOODLE_PLAIN = "2"  # a text's format; the others are HTML or near it


def read_if_site_page(text: str) -> Document | None:
    """None for any other text."""
    if not text.lstrip().startswith("<"):
        return None
    try:
        # The text is decoded already, whatever its first line says.
        root = parsed(
            text.partition("?>")[2].encode() if text.lstrip().startswith("<?xml") else text.encode()
        )
    except SyntaxError:
        return None
    name, left_out = local_name(root), LeftOut()
    if name in _QUIZZES or root.get("modulename") in QUIZ_KINDS:
        raise _withheld("a course site's quiz, which holds its answers and wrong options")
    if root.xpath(_STUDENT_RECORDS):
        raise _withheld("a course site's record of its students")
    if name in ("topic", "assignment", "webLink") and any(site in root.tag for site in _SITES):
        if "unpublished" in (state.text for state in root.iter("{*}workflow_state")):
            raise _withheld("an unpublished page of a course site")
        title, blocks = root.findtext("{*}title"), [*_cartridge_page(root, left_out)]
    elif name == "activity" and root.get("modulename") and len(root):
        # A label's name is only the start of its text.
        title = None if root.get("modulename") == "label" else root[0].findtext("name")
        blocks = [*_moodle_activity(root[0], left_out)]
    elif name in ("section", "course") and root.find("summaryformat") is not None:
        title, blocks = (
            root.findtext("name") or root.findtext("fullname"),
            _moodle_text(root, "summary", left_out),
        )
    else:
        return None
    title = None if title == NOTHING else title
    heading = [Block(text=title, kind="heading")] if title and blocks else []
    return Document(blocks=under_headings([*heading, *blocks]), title=title, warnings=left_out.warnings())


def _withheld(kind: str) -> UnreadableFileError:
    return UnreadableFileError(f"The file is {kind}, so it is left out.", "Take it out of the course folder.")


def _cartridge_page(root: Any, left_out: LeftOut) -> Iterator[Block]:
    for text in root.iterfind("{*}text"):
        is_html = text.get("texttype") == "text/html"
        yield from html_blocks((text.text or "") if is_html else _as_html(text.text or ""), left_out)
    yield from (Block(text=link.get("href", "")) for link in root.iterfind("{*}url"))
    with suppress(ValueError):
        stated = root.findtext("{*}due_at") or root.findtext("{*}extensions/{*}assignment/{*}due_at", "")
        due = datetime.datetime.fromisoformat(stated)
        yield _due(root.findtext("{*}title", "It"), due.replace(tzinfo=due.tzinfo or datetime.UTC))


def _moodle_activity(activity: Any, left_out: LeftOut) -> Iterator[Block]:
    yield from _moodle_text(activity, "intro", left_out)
    if activity.tag == "page":
        yield from _moodle_text(activity, "content", left_out)
    yield from (Block(text=link.text or "") for link in activity.iterfind("externalurl"))
    if activity.tag == "assign" and (due := activity.findtext("duedate", "0")).isdecimal() and int(due):
        yield _due(activity.findtext("name", "It"), datetime.datetime.fromtimestamp(int(due), datetime.UTC))
    chapters = activity.xpath("self::book/chapters/chapter[not(hidden = 1)]")
    chapters.sort(key=lambda chapter: int(chapter.findtext("pagenum") or 0))
    for page in (
        *chapters,
        *activity.xpath("self::lesson/pages/page[qtype = 20]"),
    ):  # lower types are questions
        yield Block(text=page.findtext("title", ""), kind="heading")
        yield from _moodle_text(page, "content" if page.tag == "chapter" else "contents", left_out)


def _moodle_text(holder: Any, name: str, left_out: LeftOut) -> list[Block]:
    text = holder.findtext(name, "").replace(NOTHING, "")
    return html_blocks(
        _as_html(text) if holder.findtext(f"{name}format") == _MOODLE_PLAIN else text, left_out
    )


def _as_html(text: str) -> str:
    return "".join(f"<p>{html.escape(line)}" for line in text.split("\n"))


def _due(title: str, time: datetime.datetime) -> Block:
    """An export doesn't say which time zone the students see."""
    return Block(text=f"{title} is due on {time.astimezone(datetime.UTC):%Y-%m-%d at %H:%M} UTC.")
