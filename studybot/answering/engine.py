"""What is asked of a language model, wherever it runs: to read passages, judge a request and reply to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from studybot.answering.prompt import Briefing, Excerpt
from studybot.decoder.heads import Opinion
from studybot.text.sentences import split_sentences


class Reading(ABC):
    """A briefing and some passages in the model's mind. No request sees another."""

    @abstractmethod
    def opinion(self, request: str) -> Opinion:
        """For Yes against No, as the reply's first word."""

    @abstractmethod
    def readiness(self, request: str) -> Opinion:
        """For any other first word against the decline word."""

    @abstractmethod
    def drafts(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[str, bool]]:
        """The reply so far, and whether it has run into `most_tokens`.

        A free reply is written without the reply adapter, which has learned only to answer questions.
        """

    def sentences(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[int, str]]:
        """Each whole sentence with the number of its line. The reply is written only as far as is asked."""
        given, text, is_cut = 0, "", False
        for text, is_cut in self.drafts(request, most_tokens, is_free):  # noqa: B007  the last one counts
            sentences = _sentences(text, is_unfinished=True)
            # The last one may still grow.
            yield from sentences[given:-1]
            given = max(given, len(sentences) - 1)
        yield from _sentences(text, is_unfinished=False)[given : -1 if is_cut else None]

    def free_lines(self, request: str, most_tokens: int) -> list[str]:
        """None at all if the reply is cut off."""
        *_, (text, is_cut) = ("", False), *self.drafts(request, most_tokens, is_free=True)
        return [] if is_cut else [line.strip() for line in text.splitlines() if line.strip()]


def _sentences(text: str, is_unfinished: bool) -> list[tuple[int, str]]:
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("```"))
    return [(at, one) for at, line in enumerate(lines) for one in split_sentences(line, is_unfinished)]


class Engine(ABC):
    """Threads may share it."""

    @abstractmethod
    def read(self, briefing: Briefing | None, excerpts: Sequence[Excerpt] = ()) -> Reading:
        """A decoder that was tuned for its job needs no briefing."""
