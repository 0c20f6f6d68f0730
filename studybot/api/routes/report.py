"""The teacher's report: what was asked, declined and rated down."""

import asyncio
import csv
import io
import math
import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from studybot.api import tallies
from studybot.api.console.frame import Frame
from studybot.api.console.rendering import HEADERS, PageRoute
from studybot.api.courses import ServedCourse
from studybot.api.schemas import CourseName
from studybot.api.service import Running, Service
from studybot.api.tallies import Question
from studybot.indexing.teacher_notes import read_notes
from studybot.storage.records.schema import AskedRow
from studybot.text.wording import wording_of

router = APIRouter(tags=["report"], route_class=PageRoute)
_PER_PAGE = 25
# After a semicolon too, where a spreadsheet in some countries starts a new cell whatever the quotes say.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")
_COLUMNS: dict[str, Callable[[Question], object]] = {
    "question": lambda one: one.question,
    "asked": lambda one: one.asked,
    "declined": lambda one: one.declined,
    "rated_up": lambda one: one.rated_up,
    "rated_down": lambda one: one.rated_down,
    "last_day": lambda one: one.latest.day,
    "answer": lambda one: one.latest.answer,
    "comments": lambda one: " | ".join(entry.comment for entry in one.entries if entry.comment),
    "students_words": lambda one: "\n".join(one.wordings),
    "sources": lambda one: "" if one.declined else "\n".join(source.place for source in one.sources),
    "rated_up_comments": lambda one: "\n".join(one.comments(True)),
    "rated_down_comments": lambda one: "\n".join(one.comments(False)),
}
_OF_THE_PAGE = Query(include_in_schema=False)


class _Sheet(NamedTuple):
    """One page of a list."""

    questions: list[Question]
    total: int
    number: int
    pages: int

    @classmethod
    def of(cls, questions: list[Question], wanted: int) -> "_Sheet":
        pages = max(1, math.ceil(len(questions) / _PER_PAGE))
        number = min(max(1, wanted), pages)
        return cls(questions[(number - 1) * _PER_PAGE : number * _PER_PAGE], len(questions), number, pages)


@router.get("/report", response_class=HTMLResponse)
async def page(
    request: Request,
    service: Running,
    course: CourseName = None,
    day: Annotated[date | None, _OF_THE_PAGE] = None,
    topic: Annotated[str | None, _OF_THE_PAGE] = None,
    source: Annotated[str | None, _OF_THE_PAGE] = None,
    gaps_page: Annotated[int, _OF_THE_PAGE] = 1,
    others_page: Annotated[int, _OF_THE_PAGE] = 1,
) -> Response:
    """The report as a page. It takes an admin key as a password too."""
    frame = await Frame.admitted(request, service, course, "inspect")
    entries, keep_days = await _entries(service, frame.course), service.log.keep_days

    def drawn() -> Response:
        indexed, days = {one.source for one in frame.status.sources}, tallies.by_day(entries)
        questions = tallies.by_question(
            [
                entry
                for entry in entries
                if day in (None, entry.day)
                and (topic is None or tallies.topic_of(entry) == (topic, source or ""))
            ]
        )
        notes = read_notes(Path(frame.status.folder))
        by_wording = {wording_of(note.question): note for note in notes}
        gaps = [one for one in questions if one.is_gap(indexed)]
        return frame.page(
            "report.html",
            keep_days=keep_days,
            whole=tallies.Tally(entries),
            days=days,
            recent=tallies.recent_days(days, keep_days),
            topics=tallies.by_topic(entries),
            chosen={"day": day, "topic": topic, "source": source},
            gaps=_Sheet.of(sorted(gaps, key=lambda one: -one.declined - one.rated_down), gaps_page),
            others=_Sheet.of([one for one in questions if not one.is_gap(indexed)], others_page),
            note_for=lambda one: (
                by_wording.get(wording_of(one.wordings[0])) or by_wording.get(one.latest.squashed)
            ),
            notes={note.source: note for note in notes if note.source in indexed},
        )

    return await asyncio.to_thread(drawn)


@router.get("/report.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def table(request: Request, service: Running, course: CourseName = None) -> Response:
    """The whole report, for a spreadsheet."""
    entries = await _entries(service, await service.access.admit(request, course, "inspect"))
    headers = HEADERS | {"Content-Disposition": 'attachment; filename="studybot-report.csv"'}
    return Response(await asyncio.to_thread(_as_csv, entries), media_type="text/csv", headers=headers)


async def _entries(service: Service, course: ServedCourse) -> list[AskedRow]:
    """On the log's own thread, and so after every answer that has been given."""
    return await asyncio.wrap_future(service.answers.logging.submit(service.log.entries, course.index_name))


def _as_csv(entries: list[AskedRow]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for question in tallies.by_question(entries):
        writer.writerow(_FORMULA_START.sub("'", str(cell(question))) for cell in _COLUMNS.values())
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8
