"""Closing a gap: the teacher answers a question that the course didn't, or sets it aside."""

import asyncio
from pathlib import Path

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from studybot.api.console.frame import Frame
from studybot.api.console.note_edits import Edit, is_still_asked, save_edit
from studybot.api.console.rendering import PageRoute
from studybot.api.failures import RefusalError, explaining_disk_faults
from studybot.api.service import Running
from studybot.indexing.staging import staging
from studybot.indexing.teacher_notes import NOTES_FOLDER, read_notes
from studybot.storage.records.question_log import SET_ASIDE
from studybot.text.cleaning import clean_text

router = APIRouter(route_class=PageRoute)


class Gap(BaseModel):
    asked: str = ""  # the question as the report has it


class TeacherAnswer(Gap, Edit):
    pass


@router.get("/console/answers")
async def page(request: Request, service: Running, course: str | None = None) -> Response:
    frame = await Frame.admitted(request, service, course, "change")
    return frame.page("answers.html", notes=await asyncio.to_thread(read_notes, Path(frame.status.folder)))


@router.post("/console/answers", status_code=204)
async def answer(body: TeacherAnswer, request: Request, service: Running, course: str | None = None) -> None:
    """Indexing the note changes the index's revision, which empties the answer cache of every replica."""
    frame = await Frame.admitted(request, service, course, "change")
    folder, index, chosen = Path(frame.status.folder), Path(frame.status.index), frame.course

    def work() -> None:
        with explaining_disk_faults(), staging(folder):
            with service.records.writing():  # for its lock, so that replicas take turns
                questions = {note.source: note.question for note in read_notes(folder)}
                source = save_edit(folder, index, body)
            chosen.assistant.index()
        if all(source != indexed.source for indexed in chosen.assistant.status().sources):
            raise RefusalError(
                409,
                f"The answer is saved as {source}, but was left out of the index.",
                f"Check that .studybotignore doesn't exclude {NOTES_FOLDER}.",
            )
        if source not in questions:  # a note that is gone may have had the same name
            service.log.follow_note(chosen.index_name, source, None)
        if body.replaces in questions and body.replaces != source:
            follows = is_still_asked(questions[body.replaces], body.question)
            service.log.follow_note(chosen.index_name, body.replaces, source if follows else None)
        for question in filter(None, (body.asked, body.question)):
            service.log.settle(chosen.index_name, clean_text(question), source)

    await asyncio.wrap_future(service.changing.submit(work))


@router.post("/console/set-aside", status_code=204)
async def set_aside(body: Gap, request: Request, service: Running, course: str | None = None) -> None:
    chosen = await service.access.admit(request, course, "change")
    await asyncio.to_thread(service.log.settle, chosen.index_name, clean_text(body.asked), SET_ASIDE)
