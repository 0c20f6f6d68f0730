"""A question with its answer key."""

import re
from pathlib import Path
from typing import Self

from pydantic import field_validator, model_validator

from studybot.readers.jsonl import read_records
from studybot.text.words import squash
from studybot.types import Value

_REMEDY = 'Each line should look like {"question": "...", "answer": "..." or null, "must": ["pattern"]}.'


class Evidence(Value):
    phrase: str
    source: str | None = None

    def is_in(self, text: str, source: str) -> bool:
        return self.source in (None, source) and squash(self.phrase) in squash(text)


class Question(Value):
    question: str
    answer: str | None  # None if the course doesn't say
    kind: str = ""
    must: list[str] = []
    evidence: list[Evidence] = []

    @field_validator("must")
    @classmethod
    def _compiles(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression ({error})") from error
        return patterns

    @model_validator(mode="after")
    def _can_be_failed(self) -> Self:
        if self.answer is not None and not self.must and not squash(self.answer):
            raise ValueError("the answer is blank; write null if the course doesn't say")
        return self

    def is_answered_by(self, text: str) -> bool:
        """With no patterns, the text must hold the key's own answer as whole words."""
        if self.answer is None:
            return False
        return all(
            re.search(pattern, text, re.IGNORECASE) for pattern in self.must or [phrase_pattern(self.answer)]
        )


def phrase_pattern(phrase: str) -> str:
    """Matches the phrase's words, whatever stands between them."""
    return r"(?<!\w)" + r"[\W_]*".join(re.findall(r"[^\W_]+", phrase)) + r"(?!\w)"


def read_questions(path: Path) -> list[Question]:
    return read_records(path, Question, _REMEDY)
