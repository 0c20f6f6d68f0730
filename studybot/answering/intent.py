"""What kind of reply a message wants, and about what."""

import re
from typing import Literal, NamedTuple

from studybot.text.words import content_stems

Listing = Literal["highlights", "topics", "summary", "places", "quiz"]
Lesson = Literal["explain", "steps", "simply", "example", "more", "compare"]
Kind = Listing | Lesson | Literal["question", "retry"]

_POINTING = {"one", "again", "bit", "topic"}
_SIGN = re.compile(r"[$&|<>=*#@%^~`]")


class Intent(NamedTuple):
    kind: Kind
    subject: str  # of a question, the whole of it

    @property
    def lacks_subject(self) -> bool:
        """As in "tell me more" and "where is that covered?"."""
        return set(content_stems(self.subject)) <= _POINTING and not _SIGN.search(self.subject)
