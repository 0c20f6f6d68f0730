"""The bodies of requests and replies. Answers and search results are the types of `studybot.types`."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from studybot.assistant import MOST_QUIZ_QUESTIONS, MOST_RESULTS
from studybot.text.questions import MOST_EXCLUDED, MOST_QUESTION_CHARACTERS, MOST_TURNS
from studybot.types import Detail, SearchResult, Turn, Value

CourseName = Annotated[str | None, Field(description="By default the key's own course, or else `studybot`.")]


def with_example(**body: JsonValue) -> ConfigDict:
    """The body that /docs offers. Its own would fill every field, and name a course called "string"."""
    return ConfigDict(json_schema_extra={"examples": [body]})


class _Narrowing(BaseModel):
    course: CourseName = None
    sources: list[str] = Field(
        default=[], max_length=100, description="Use only the files that match one of these globs."
    )
    highlights: bool = Field(default=False, description="Use only highlighted passages.")


class AskRequest(_Narrowing):
    model_config = with_example(question="Why are attention scores scaled?")

    question: str
    history: list[Turn] = Field(
        default=[], max_length=MOST_TURNS, description="The turns before, oldest first."
    )
    stream: bool = Field(
        default=False, description="Reply with server-sent events: `passages`, `piece`s, then `answer`."
    )
    queue_events: bool = Field(
        default=False, description="While the question waits, the stream has `queued` events too."
    )
    strictness: float | None = Field(
        default=None, ge=0, le=1, description="How sure it must be before it answers."
    )
    detail: Detail = Field(
        default="brief", description="At most 80 words, at most 250, or as the question's wording asks."
    )


class Queued(Value):
    place: int  # 1 is next
    seconds: int  # that the work ahead should take
    passages: list[SearchResult]


class QuizRequest(_Narrowing):
    model_config = with_example(count=1)

    count: int = Field(10, ge=1, le=MOST_QUIZ_QUESTIONS)
    topic: str | None = Field(None, examples=["multi-head attention"])
    exclude: list[str] = Field(
        default=[], max_length=MOST_EXCLUDED, description="Questions that were asked before."
    )


class MarkRequest(BaseModel):
    model_config = with_example(
        question="Why are attention scores scaled?", reply="so the softmax doesn't saturate"
    )

    course: CourseName = None
    question: str
    reply: str


class SearchRequest(_Narrowing):
    model_config = with_example(query="positional encoding", k=5)

    query: str
    k: int = Field(5, ge=1, le=MOST_RESULTS)


class Feedback(BaseModel):
    model_config = with_example(answer_id="0123456789abcdef" * 2, helpful=True)

    course: CourseName = None
    answer_id: str = Field(pattern="^[0-9a-f]{32}$", description="The answer's X-Studybot-Answer header.")
    helpful: bool
    comment: str = Field("", max_length=MOST_QUESTION_CHARACTERS)


class Health(BaseModel):
    status: str
