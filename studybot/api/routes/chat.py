"""OpenAI's chat protocol, so that its clients can ask too. A model is a course."""

import asyncio
import json
import time
from typing import Any

from fastapi import APIRouter, Request, Response

from studybot.api.answers import Event, Reply
from studybot.api.chat_messages import ChatRequest, opening, source_list
from studybot.api.courses import ServedCourse
from studybot.api.service import Running
from studybot.text.cleaning import clean_text
from studybot.text.questions import SENT_TURNS, checked_question
from studybot.types import Answer, AnswerPiece, ErrorReply, PassagesFound

router = APIRouter(tags=["OpenAI's protocol"])
_CHUNK = "chat.completion.chunk"


@router.get("/v1/models")
async def models(request: Request, service: Running) -> dict[str, Any]:
    """List the courses that the caller may ask."""
    return {"object": "list", "data": [_as_a_model(course) for course in service.access.open_to(request)]}


@router.get("/v1/models/{id}")
async def model(id: str, request: Request, service: Running) -> dict[str, Any]:
    """Describe one of them."""
    return _as_a_model(await service.access.admit(request, id, "ask", is_light=True))


@router.post(
    "/v1/chat/completions", response_model=dict, responses={200: {"content": {"text/event-stream": {}}}}
)
async def chat(
    body: ChatRequest, request: Request, response: Response, service: Running
) -> dict[str, Any] | Response:
    """Answer the last message. The reply, or the last chunk of a stream, also has `citations`."""
    is_a_chore = body.is_a_chore
    course = await service.access.admit(request, body.model, "ask", is_light=is_a_chore)
    if is_a_chore:
        typed, title = "", await asyncio.to_thread(service.title_of, course)
        told = AnswerPiece(text=title), Answer(status="declined", answer=title)
        reply, read = Reply.of([PassagesFound(question=typed, passages=[]), *told]), []
    else:
        asked = body.as_asked()
        typed = checked_question(asked.question)
        read = [typed, *(f"{turn.question} {turn.answer}" for turn in asked.history[-SENT_TURNS:])]
        reply = await service.answers.reply(request, course, asked, is_logged=not body.may_be_a_chore)
    read_tokens = await asyncio.to_thread(course.models.count_tokens, clean_text(" ".join(read)))
    common = {"id": f"chatcmpl-{reply.id}", "created": int(time.time()), "model": course.name}

    def content(answer: Answer) -> str:
        return opening(typed, answer.taken_as) + answer.answer + source_list(answer)

    def usage(answer: Answer) -> dict[str, Any]:
        written = course.models.count_tokens(content(answer))
        counts = {"prompt_tokens": read_tokens, "completion_tokens": written}
        return {"usage": counts | {"total_tokens": read_tokens + written}}

    def completion(kind: str, choice: dict[str, Any], answer: Answer | None = None) -> dict[str, Any]:
        choices = [{"index": 0, "finish_reason": "stop" if answer else None} | choice]
        cited = answer.model_dump(mode="json", include={"status", "citations", "taken_as"}) if answer else {}
        return common | {"object": kind, "choices": choices} | cited

    def framed(event: Event | ErrorReply) -> str:
        match event:
            case PassagesFound():
                delta = {"role": "assistant", "content": opening(typed, event.question)}
                return _data(completion(_CHUNK, {"delta": delta}))
            case AnswerPiece():
                return _data(completion(_CHUNK, {"delta": {"content": event.text}}))
            case Answer():
                sources = completion(_CHUNK, {"delta": {"content": source_list(event)}})
                chunks = [*[sources] * bool(event.citations), completion(_CHUNK, {"delta": {}}, event)]
                if body.stream_options and body.stream_options.include_usage:
                    chunks.append(common | {"object": _CHUNK, "choices": []} | usage(event))
                return "".join(map(_data, chunks)) + "data: [DONE]\n\n"
        return _data(event.model_dump())

    if body.stream:
        return reply.streamed(framed)
    response.headers.update(reply.headers)
    answer = await reply.whole()
    message = {"role": "assistant", "content": content(answer)}
    return completion("chat.completion", {"message": message}, answer) | usage(answer)


def _as_a_model(course: ServedCourse) -> dict[str, Any]:
    return {"id": course.name, "object": "model", "created": 0, "owned_by": "studybot"}


def _data(chunk: dict[str, Any]) -> str:
    return f"data: {json.dumps(chunk)}\n\n"
