"""Setting and marking quiz questions. Neither goes into the teacher's report."""

import asyncio
from collections.abc import Iterator

from fastapi import APIRouter, Request

from studybot.api.schemas import MarkRequest, QuizRequest
from studybot.api.service import Running
from studybot.text.questions import checked_question, checked_reply
from studybot.types import Mark, Quiz

router = APIRouter(tags=["quizzes"])


@router.post("/v1/quiz")
async def quiz(body: QuizRequest, request: Request, service: Running) -> Quiz:
    """Set questions from the course. There are fewer than `count` if the material gives no more."""
    course = await service.access.admit(request, body.course, "ask", cost=body.count)
    unstarted = await asyncio.to_thread(course.assistant.quiz, **body.model_dump(exclude={"course"}))
    job = service.queue.take(request, unstarted, "quiz question", turns=body.count)
    return Quiz(questions=[item async for item in job if item])


@router.post("/v1/quiz/mark")
async def mark(body: MarkRequest, request: Request, service: Running) -> Mark:
    """Judge a student's reply to any question that the course answers."""
    course = await service.access.admit(request, body.course, "ask")
    question, reply = checked_question(body.question), checked_reply(body.reply)

    def work() -> Iterator[Mark]:
        yield course.assistant.mark(question, reply)

    (marked,) = [marked async for marked in service.queue.take(request, work(), "mark") if marked]
    return marked
