"""The bodies of requests and errors. Replies are the types of `studybot.types`."""

from pydantic import BaseModel, Field

from studybot.assistant import MOST_RESULTS


class _Narrowing(BaseModel):
    sources: list[str] = Field(
        [], max_length=100, description="Use only the files that match one of these globs."
    )
    highlights: bool = Field(False, description="Use only highlighted passages.")


class AskRequest(_Narrowing):
    question: str = Field(examples=["Why are attention scores scaled?"])
    stream: bool = Field(
        False, description="Reply with server-sent events: `passages`, `piece`s, then `answer`."
    )
    strictness: float | None = Field(None, ge=0, le=1, description="How sure it must be before it answers.")


class SearchRequest(_Narrowing):
    query: str = Field(examples=["positional encoding"])
    k: int = Field(5, ge=1, le=MOST_RESULTS)


class Health(BaseModel):
    status: str
