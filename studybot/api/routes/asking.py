"""What a student's page calls."""

import asyncio

from fastapi import APIRouter, Request, Response

from studybot.api.answers import Event
from studybot.api.failures import RefusalError
from studybot.api.schemas import AskRequest, Feedback, Queued, SearchRequest
from studybot.api.service import Running
from studybot.text.cleaning import clean_text
from studybot.types import EVENT_TYPES, Answer, ErrorReply, SearchResults

router = APIRouter(tags=["asking"])
_EVENT_NAMES: dict[type, str] = {Queued: "queued", **{kind: name for name, kind in EVENT_TYPES.items()}}


@router.post("/v1/ask", response_model=Answer, responses={200: {"content": {"text/event-stream": {}}}})
async def ask(body: AskRequest, request: Request, response: Response, service: Running) -> Answer | Response:
    """Answer a question from the course, or decline it."""
    course = await service.access.admit(request, body.course, "ask")
    reply = await service.answers.reply(request, course, body)
    if body.stream:
        return reply.streamed(_framed)
    response.headers.update(reply.headers)
    return await reply.whole()


@router.post("/v1/search")
async def search(body: SearchRequest, request: Request, service: Running) -> SearchResults:
    """List the passages that best fit a query."""
    course = await service.access.admit(request, body.course, "ask")
    return SearchResults(results=await service.searches.results(request, course, body))


@router.post("/v1/feedback", status_code=204)
async def feedback(body: Feedback, request: Request, service: Running) -> None:
    """Say whether an answer helped. It shows in the teacher's report."""
    course = await service.access.admit(request, body.course, "ask")
    comment = " ".join(clean_text(body.comment).split()) or None
    rating = body.answer_id, course.index_name, body.helpful, comment
    if not await asyncio.wrap_future(service.answers.logging.submit(service.log.rate, *rating)):
        raise RefusalError(404, "This course has no such answer.", "Send its X-Studybot-Answer header.")


def _framed(event: Event | ErrorReply) -> str:
    return f"event: {_EVENT_NAMES[type(event)]}\ndata: {event.model_dump_json()}\n\n"
