"""What the decoder is to write: an answer, an explanation or a summary's point."""

import re
from dataclasses import dataclass
from typing import Literal

from studybot.answering.citing import BRIEF_WORDS
from studybot.answering.prompt import to_answer

Manner = Literal["explain", "gist", "steps", "simply", "example", "more", "compare", "point"]

_MANNERS: dict[Manner, str] = {
    "explain": "Explain this in four to six sentences.",
    "gist": "Say what this is in one sentence. Then write one more sentence about it.",
    "steps": "Explain this in at most seven numbered steps, in order.",
    "simply": "Explain this to a beginner in five or six sentences, with simple words.",
    "example": "Retell an example of this that the documents give, in two to four sentences.",
    "more": "Tell the rest of what the documents say about this, in five or six sentences.",
    "compare": "Show the differences. Write a separate bullet point on each thing, of one or two sentences.",
    "point": "Give this in one short sentence.",
}
_MOST_KNOWN_WORDS = 60
_ASKS = re.compile(r"(?:wh(?:at|ich|o|en|ere|y)|how|is|are|do(?:es)?|did|can)\b|.*\?$", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    subject: str  # a question or, with a manner, a topic
    manner: Manner | None = None  # None for a plain answer
    most_words: int = BRIEF_WORDS
    things: tuple[str, ...] = ()  # that are compared
    known: str = ""  # what the student was told before
    highlights: bool = False  # only highlighted sentences may be read

    @property
    def question(self) -> str:
        """What the passages must answer."""
        if self.manner is None:
            return self.subject
        if _ASKS.match(self.subject):
            return f"{self.subject.rstrip('?.')}?" + " What is an example?" * (self.manner == "example")
        return f"What is {'an example of' if self.manner == 'example' else 'said about'} {self.subject}?"

    @property
    def request(self) -> str:
        if self.manner is None:
            return to_answer(self.subject)
        known = " ".join(self.known.split()[-_MOST_KNOWN_WORDS:])
        return f"I already know this: {known}\n\n" * bool(known) + (
            f"Topic: {self.subject}\n\n{_MANNERS[self.manner]} Write short, complete sentences, each close "
            "to the documents' wording. Add nothing of your own: no analogy, introduction or conclusion."
        )
