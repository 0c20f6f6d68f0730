"""What the decoder reads. The question comes last, so that training can share passages among questions."""

from studybot.model.tokenizer import Tokenizer
from studybot.types import Passage, Value

DECLINE_WORD = "Unknown"

_UNTRAINED_INSTRUCTION = (
    "Answer the student's question in one to three sentences, using only the course notes given. "
    "Keep to the wording of the notes."
)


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


def instruction_tokens(tokenizer: Tokenizer) -> list[int]:
    """Goes before the passages for a decoder that wasn't trained for the job."""
    return [
        *tokenizer.open_turn("system"),
        *tokenizer.encode(_UNTRAINED_INSTRUCTION),
        *tokenizer.close_turn(),
    ]


def passage_tokens(tokenizer: Tokenizer, excerpts: list[Excerpt]) -> list[int]:
    return [*tokenizer.open_turn("user"), *tokenizer.encode("".join(map(str, excerpts)))]


def question_tokens(tokenizer: Tokenizer, question: str) -> list[int]:
    return [
        *tokenizer.encode(f"Question: {question}"),
        *tokenizer.close_turn(),
        *tokenizer.open_turn("assistant"),
    ]


def decline_token(tokenizer: Tokenizer) -> int:
    return tokenizer.encode(DECLINE_WORD)[0]
