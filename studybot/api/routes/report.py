"""The teacher's report: what was asked, declined and rated down."""

import asyncio
import csv
import io
import re

import jinja2
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from studybot.api.schemas import CourseName
from studybot.api.service import Running
from studybot.storage.records.question_log import QuestionCount

router = APIRouter(tags=["report"])
_templates = jinja2.Environment(loader=jinja2.PackageLoader("studybot.api", "web"), autoescape=True)
_MOST_SHOWN = 200
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
}
# After a semicolon too, where a spreadsheet in some countries starts a new cell whatever the quotes say.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")


@router.get("/report", response_class=HTMLResponse)
async def page(request: Request, service: Running, course: CourseName = None) -> Response:
    """The report as a page. A browser asks for the admin key as a password."""
    chosen = await service.access.admit(request, course, "inspect")
    counts = await asyncio.wrap_future(service.answers.logging.submit(service.log.counts, chosen.index_name))
    html = _templates.get_template("report.html").render(
        course=chosen.name, counts=counts, days=service.log.keep_days, most=_MOST_SHOWN
    )
    return HTMLResponse(html, headers=_HEADERS)


@router.get("/report.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def table(request: Request, service: Running, course: CourseName = None) -> Response:
    """The whole report, for a spreadsheet."""
    chosen = await service.access.admit(request, course, "inspect")
    counts = await asyncio.wrap_future(service.answers.logging.submit(service.log.counts, chosen.index_name))
    headers = _HEADERS | {"Content-Disposition": 'attachment; filename="studybot-report.csv"'}
    return Response(await asyncio.to_thread(_as_csv, counts), media_type="text/csv", headers=headers)


def _as_csv(counts: list[QuestionCount]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(QuestionCount._fields)
    writer.writerows([_FORMULA_START.sub("'", str(cell)) for cell in count] for count in counts)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8
