"""Between a chat client's messages and Studybot's questions and answers."""

import re
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from studybot.api.schemas import AskRequest
from studybot.errors import InputError
from studybot.text.cleaning import one_line
from studybot.text.questions import MOST_QUESTION_CHARACTERS, MOST_TURNS
from studybot.types import Answer, Turn

_MOST_PARTS, _MOST_ANSWER_CHARACTERS = 100, 5000
_TAKEN_AS, _SOURCES = "Taken as: ", "\n\nSources:\n"
# A client asks its model to name and tag each chat, and nothing but the wording tells that from a question.
_CHORE = re.compile(
    r"\A### Task:\n|<chat_history>"
    r"|\b(?:generate|create|write|provide|suggest|give|summari[sz]e)\b(?=[^?]{0,200}\b(?:title|tags)\b)"
    r"[^?]{0,200}\b(?:(?:the|this|our|following|above) (?:conversation|chat)(?=\s*(?:[.,:;\n]|\Z)"
    r"| (?:history|so far|above|below|in|into|with|without|using|based|that)\b)"
    r"|chat title|(?:user'?s?|first) message)",
    re.IGNORECASE,
)
_LOOKED_AT, _MOST_CHORE_CHARACTERS = 2000, 600


class ContentPart(BaseModel):
    type: str
    text: str = ""


class Message(BaseModel):
    role: str
    content: str | Annotated[list[ContentPart], Field(max_length=_MOST_PARTS)] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return " ".join(part.text for part in self.content if part.type == "text")
        return self.content or ""

    @property
    def is_all_text(self) -> bool:
        return not isinstance(self.content, list) or all(part.type == "text" for part in self.content)


class StreamOptions(BaseModel):
    include_usage: bool | None = False


def _latest(messages: object) -> object:
    return messages[-2 * MOST_TURNS - 1 :] if isinstance(messages, list) else messages


class ChatRequest(BaseModel):
    """System messages, tools and sampling fields are ignored."""

    model: str = Field("", description="A course. By default the key's own, or else `studybot`.")
    messages: Annotated[list[Message], BeforeValidator(_latest)] = Field(
        examples=[[{"role": "user", "content": "What is attention?"}]]
    )
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = 1

    @property
    def is_a_chore(self) -> bool:
        """The client's own request for a title or tags, which no student typed."""
        last = "".join(message.text for message in self.messages[-1:])
        return bool(_CHORE.search(last[:_LOOKED_AT]) or _CHORE.search(last[-_LOOKED_AT:]))

    @property
    def may_be_a_chore(self) -> bool:
        """Some clients repeat the student's question, under a system message that asks for a title."""
        orders = (message.text for message in self.messages if message.role in ("system", "developer"))
        return any(len(order) <= _MOST_CHORE_CHARACTERS and _CHORE.search(order) for order in orders)

    def as_asked(self) -> AskRequest:
        spoken = [message for message in self.messages if message.role in ("user", "assistant")]
        if not spoken or spoken[-1].role != "user":
            raise InputError("The messages don't end with a question.", "Make the last one the user's.")
        if not spoken[-1].is_all_text:
            raise InputError("Studybot can't read a picture or a file in a question.", "Ask in words alone.")
        history = [
            Turn(
                question=asked.text[:MOST_QUESTION_CHARACTERS],
                answer=_answer_in(following.text) if following.role == "assistant" else "",
            )
            for asked, following in pairwise(spoken)
            if asked.role == "user"
        ]
        return AskRequest(question=spoken[-1].text, history=history[-MOST_TURNS:], detail="auto")


def opening(typed: str, taken_as: str | None) -> str:
    """A chat client shows only the content, which so has this before the answer and the sources after."""
    return "" if taken_as in (None, typed) else f"{_TAKEN_AS}{taken_as}\n\n"


def source_list(answer: Answer) -> str:
    lines = [
        f"- [{cited.n}] {one_line(cited.place)}" + (f" <{cited.url}>" if cited.url else "")
        for cited in answer.citations
    ]
    return _SOURCES + "\n".join(lines) if lines else ""


def _answer_in(content: str) -> str:
    answer = content.partition("\n\n")[2] if content.startswith(_TAKEN_AS) else content
    return answer.rsplit(f"{_SOURCES}- [1] ", 1)[0][:_MOST_ANSWER_CHARACTERS]
