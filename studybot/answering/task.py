"""What the decoder is to write: an answer, an explanation or a summary's point."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from studybot.answering.citing import BRIEF_WORDS
from studybot.answering.prompt import to_answer
from studybot.text.words import holds_phrase
from studybot.types import Passage

Manner = Literal["explain", "gist", "steps", "simply", "example", "more", "compare", "point"]

# The reply adapter has learned to answer questions in the source's words, so most manners are put as one.
_QUESTIONS: dict[Manner, str] = {
    "explain": "What is {}?",
    "steps": "What are the steps of {}, in order?",
    "example": "What is an example of {}?",
}
_REWORDINGS: dict[Manner | None, str] = {
    "simply": "Explain this to a beginner in three sentences, with simple words.",
    "compare": "Show the differences. Write a separate bullet point on each thing, of one or two sentences.",
    "point": "Give this in one short sentence.",
}
_ASKS = re.compile(r"(?:wh(?:at|ich|o|en|ere|y)|how|is|are|do(?:es)?|did|can)\b|.*\?$", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    subject: str  # a question or, with a manner, a topic
    manner: Manner | None = None  # None for a plain answer
    most_words: int = BRIEF_WORDS
    things: tuple[str, ...] = ()  # that are compared
    known: str = ""  # what the student was told before
    highlights: bool = False  # only highlighted sentences may be read
    typed: str = ""  # a follow-up in the student's own words, of which `subject` is then a rewrite
    last_turn: str = ""  # that it follows
    main_passages: int = 0  # how many of an explanation's first hits are its section
    remark: str = ""  # of our own, to end on

    @property
    def question(self) -> str:
        """What the passages must answer."""
        if self.manner is None:
            return self.subject
        if self.is_a_question:
            return f"{self.subject.rstrip('?.')}?" + " What is an example?" * (self.manner == "example")
        return _QUESTIONS.get(self.manner, "What is said about {}?").format(self.subject)

    @property
    def asked(self) -> str:
        """The question, as a decoder that follows instructions is asked it."""
        return f"{self.last_turn}\n{to_answer(self.typed)}" if self.typed else to_answer(self.question)

    @property
    def is_a_question(self) -> bool:
        return bool(_ASKS.match(self.subject))

    def is_named_in(self, passages: Iterable[Passage]) -> bool:
        """Then there is something to say on its topic, though it may not be an example."""
        texts = (f"{passage.context}\n{passage.text}" for passage in passages)
        return self.manner not in (None, "example") and any(
            holds_phrase(text, self.subject) for text in texts
        )

    @property
    def is_reworded(self) -> bool:
        return self.manner in _REWORDINGS

    @property
    def request(self) -> str:
        if not self.is_reworded:
            return self.asked
        return (
            f"Topic: {self.subject}\n\n{_REWORDINGS[self.manner]} Write short, complete sentences, each "
            "close to the documents' wording. Add nothing of your own: no analogy, introduction or "
            "conclusion."
        )
