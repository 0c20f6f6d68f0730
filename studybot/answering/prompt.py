"""A prompt's parts, and their tokens: worked examples, then passages, then a request."""

from typing import NamedTuple

from studybot.decoder.tokenizer import Tokenizer
from studybot.types import Passage, Value

DECLINE_WORD = "Unknown"
YES, NO = "Yes", "No"


class Excerpt(Value):
    """A passage as the decoder is shown it."""

    context: str = ""
    text: str

    @classmethod
    def of(cls, passage: Passage) -> "Excerpt":
        text, first = passage.spoken_text, passage.sentences[0]
        if first.kind == "heading" and first.text in passage.context and len(passage.sentences) > 1:
            text = text.partition("\n")[2]
        return cls(context=passage.context, text=text)

    def __str__(self) -> str:
        return f"# {self.context}\n{self.text}\n\n"


class Worked(NamedTuple):
    request: str
    reply: str
    excerpts: tuple[Excerpt, ...] = ()  # read before the request


class Briefing(NamedTuple):
    """Teaches the decoder one job. It is fixed, so it is read only once."""

    instruction: str
    examples: tuple[Worked, ...] = ()

    def tokens(self, tokenizer: Tokenizer) -> list[int]:
        tokens = _turn(tokenizer, "system", self.instruction)
        for request, reply, excerpts in self.examples:
            tokens += passage_tokens(tokenizer, list(excerpts)) + request_tokens(tokenizer, request)
            tokens += [*tokenizer.encode(reply), *tokenizer.close_turn()]
        return tokens


def _turn(tokenizer: Tokenizer, role: str, text: str) -> list[int]:
    return [*tokenizer.open_turn(role), *tokenizer.encode(text), *tokenizer.close_turn()]


def passage_sections(tokenizer: Tokenizer, excerpts: list[Excerpt]) -> list[list[int]]:
    """The parts that another reading may share, and last what opens a request, which may be nothing.

    They end within the user's turn.
    """
    if not tokenizer.family.chat.has_document_turns:
        return [tokenizer.open_turn("user") + tokenizer.encode("".join(map(str, excerpts))), []]
    # Granite's own template gives each an id, which the decoder then copies into its answers.
    documents = (_turn(tokenizer, "document", f"\n{str(excerpt).strip()}") for excerpt in excerpts)
    return [*documents, tokenizer.open_turn("user")]


def passage_tokens(tokenizer: Tokenizer, excerpts: list[Excerpt]) -> list[int]:
    return [token for section in passage_sections(tokenizer, excerpts) for token in section]


def request_tokens(tokenizer: Tokenizer, request: str) -> list[int]:
    return [*tokenizer.encode(request), *tokenizer.close_turn(), *tokenizer.open_turn("assistant")]


def reading_tokens(tokenizer: Tokenizer, briefing: Briefing | None, excerpts: list[Excerpt]) -> list[int]:
    return (briefing.tokens(tokenizer) if briefing else []) + passage_tokens(tokenizer, excerpts)


def to_answer(question: str) -> str:
    return f"Question: {question}"


def decline_token(tokenizer: Tokenizer) -> int:
    return tokenizer.encode(DECLINE_WORD)[0]
