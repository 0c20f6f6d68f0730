"""OpenAI's chat protocol, so that its clients can ask too. A model is a course."""

import json
import time
from itertools import pairwise
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from studybot.api.schemas import AskRequest
from studybot.api.service import Running
from studybot.errors import InputError
from studybot.text.questions import MOST_TURNS, checked_question
from studybot.types import Answer, AnswerEvent, AnswerPiece, ErrorReply, Turn

router = APIRouter(tags=["OpenAI's protocol"])


class ContentPart(BaseModel):
    type: Literal["text"]
    text: str


class Message(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        return (
            " ".join(part.text for part in self.content)
            if isinstance(self.content, list)
            else self.content or ""
        )


class ChatRequest(BaseModel):
    """System messages, tools and sampling fields are ignored."""

    model: str = Field("", description="A course. By default the key's own, or else `studybot`.")
    messages: list[Message] = Field(examples=[[{"role": "user", "content": "What is attention?"}]])
    stream: bool | None = False
    n: Literal[1] | None = 1

    def as_asked(self) -> AskRequest:
        spoken = [message for message in self.messages if message.role in ("user", "assistant")]
        if not spoken or spoken[-1].role != "user":
            raise InputError("The messages don't end with a question.", "Make the last one the user's.")
        history = [
            Turn(question=asked.text, answer=following.text if following.role == "assistant" else "")
            for asked, following in pairwise(spoken)
            if asked.role == "user"
        ]
        return AskRequest(question=spoken[-1].text, history=history[-MOST_TURNS:])


@router.get("/v1/models")
async def models(request: Request, service: Running) -> dict[str, Any]:
    """List the courses that the caller may ask."""
    courses = service.access.open_to(request)
    listed = [
        {"id": course.name, "object": "model", "created": 0, "owned_by": "studybot"} for course in courses
    ]
    return {"object": "list", "data": listed}


@router.post(
    "/v1/chat/completions", response_model=dict, responses={200: {"content": {"text/event-stream": {}}}}
)
async def chat(
    body: ChatRequest, request: Request, response: Response, service: Running
) -> dict[str, Any] | Response:
    """Answer the last message. The reply, or the last chunk of a stream, also has `citations`."""
    course = await service.access.admit(request, body.model, "ask")
    asked = body.as_asked()
    reply = await service.answers.reply(request, course, asked)
    common = {"id": f"chatcmpl-{reply.id}", "created": int(time.time()), "model": course.name}

    def completion(kind: str, choice: dict[str, Any], answer: Answer | None = None) -> dict[str, Any]:
        choices = [{"index": 0, "finish_reason": "stop" if answer else None} | choice]
        cited = answer.model_dump(mode="json", include={"status", "citations", "taken_as"}) if answer else {}
        return common | {"object": kind, "choices": choices} | cited

    def opening(taken_as: str | None) -> str:
        """A chat client shows nothing but the content."""
        return "" if taken_as in (None, checked_question(asked.question)) else f"Taken as: {taken_as}\n\n"

    def framed(event: AnswerEvent | ErrorReply) -> str:
        if isinstance(event, ErrorReply):
            return f"data: {event.model_dump_json()}\n\n"
        if isinstance(event, Answer):
            last = completion("chat.completion.chunk", {"delta": {}}, event)
            return f"data: {json.dumps(last)}\n\ndata: [DONE]\n\n"
        delta = (
            {"content": event.text}
            if isinstance(event, AnswerPiece)
            else {"role": "assistant", "content": opening(event.question)}
        )
        return f"data: {json.dumps(completion('chat.completion.chunk', {'delta': delta}))}\n\n"

    if body.stream:
        return reply.streamed(framed)
    response.headers.update(reply.headers)
    answer = await reply.whole()
    message = {"role": "assistant", "content": opening(answer.taken_as) + answer.answer}
    return completion("chat.completion", {"message": message}, answer)
