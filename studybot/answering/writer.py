"""What the loop in `answerer.py` needs of whoever writes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from studybot.answering.alignment import Quote
from studybot.answering.engine import Engine
from studybot.answering.prompt import Briefing, Excerpt
from studybot.answering.support import Fault
from studybot.answering.task import Task
from studybot.decoder.heads import Head
from studybot.types import Hit, Passage

Line = tuple[int, str]  # a sentence, after the number of the line that it was written on


class Draft(ABC):
    """One task, once its passages have been read. Nothing in it has been checked."""

    passages: list[Passage]  # those read so far
    is_sure: bool = True  # that they hold the answer
    likeliest: Sequence[Quote] = ()  # to answer, where that is known without the draft

    @abstractmethod
    def sentences(self) -> Iterator[Line | Quote]:
        """A quote is to be shown as it stands."""

    @abstractmethod
    def supports(self, claim: str, quotes: list[Quote]) -> bool:
        """Whether the quotes, with nothing else, say all that the claim does."""

    @abstractmethod
    def is_answered_by(self, quotes: list[Quote], fault: Fault | None = None) -> bool:
        """By those alone. `fault` is that of the sentence that was drafted from them."""

    def rewritten(self, quotes: list[Quote]) -> list[str]:
        """Another answer, from the quotes alone."""
        return []

    def verdict_of(self, quotes: list[Quote]) -> bool | None:
        """The Yes or No that the quotes give by themselves, if they give one clearly."""
        return None

    def denies(self) -> bool:
        """Whether the reply to a yes-or-no question would open with No."""
        return False

    def narrow(self) -> bool:
        """True if the picker's few lines answer, from which `sentences` would now be written."""
        return False

    def read_on(self) -> bool:
        """True if it has read further passages, from which `sentences` would now be written."""
        return False


class Writer(ABC):
    """Threads may share it."""

    # For jobs that take instructions, such as rewriting a follow-up. None if the decoder can only copy.
    instructed: Engine | None = None
    heads: dict[str, Head]

    @abstractmethod
    def draft(self, task: Task, hits: list[Hit], strictness: float) -> Draft | None:
        """None unless the chance that the passages hold the answer reaches `strictness`."""

    @abstractmethod
    def first_reading(self, task: Task, hits: list[Hit]) -> tuple[Briefing | None, list[Excerpt]]:
        """What its engine reads before the request."""

    def read_ahead(self, task: Task, hits: list[Hit]) -> None:
        """Does the part of `draft` that would still serve if the question's wording changed."""
        if self.instructed:
            self.instructed.read(*self.first_reading(task, hits))
