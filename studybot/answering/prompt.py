"""What the decoder reads: the passages, and then one of several requests that go on from them."""

from typing import Literal, NamedTuple

from studybot.decoder.tokenizer import Tokenizer
from studybot.types import Passage, Value

DECLINE_WORD = "Unknown"
YES, NO = "Yes", "No"

# What the decoder is asked to judge. A trained head belongs to one wording, so retrain after changing it.
Matter = Literal["answerable", "yes_or_no", "supported", "verdict", "right_reply", "partial_reply"]
Manner = Literal["explain", "gist", "steps", "simply", "example", "more", "compare"]
_MANNERS: dict[Manner, str] = {
    "explain": "Explain this in four to six sentences.",
    "gist": "Say what this is in one sentence. Then write one more sentence about it.",
    "steps": "Explain this in at most seven numbered steps, in order.",
    "simply": "Explain this to a beginner in five or six sentences, with simple words.",
    "example": "Retell an example of this that the documents give, in two to four sentences.",
    "more": "Tell the rest of what the documents say about this, in five or six sentences.",
    "compare": "Show the differences. Write a separate bullet point on each thing, of one or two sentences.",
}

_INSTRUCTION = (
    "You are a careful tutor. Answer only with what the documents say, never from your own knowledge."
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


class WorkedExamples(NamedTuple):
    """They teach the decoder a job that needs no passages."""

    instruction: str
    pairs: tuple[tuple[str, str], ...]  # a request and its reply

    def tokens(self, tokenizer: Tokenizer) -> list[int]:
        """They end within the user's turn."""
        tokens = _turn(tokenizer, "system", self.instruction)
        for request, reply in self.pairs:
            tokens += _turn(tokenizer, "user", request) + _turn(tokenizer, "assistant", reply)
        return tokens + tokenizer.open_turn("user")


def _turn(tokenizer: Tokenizer, role: str, text: str) -> list[int]:
    return [*tokenizer.open_turn(role), *tokenizer.encode(text), *tokenizer.close_turn()]


def passage_sections(tokenizer: Tokenizer, excerpts: list[Excerpt], is_tuned: bool = True) -> list[list[int]]:
    """The parts that another reading may share, and last what opens a request, which may be nothing.

    They end within the user's turn. A tuned decoder has learned its job, and needs no instruction.
    """
    instruction = [_turn(tokenizer, "system", _INSTRUCTION)] if excerpts and not is_tuned else []
    if not tokenizer.family.chat.has_document_turns:
        return [*instruction, tokenizer.open_turn("user") + tokenizer.encode("".join(map(str, excerpts))), []]
    # Granite's own template gives each an id, which the decoder then copies into its answers.
    documents = (_turn(tokenizer, "document", f"\n{str(excerpt).strip()}") for excerpt in excerpts)
    return [*instruction, *documents, tokenizer.open_turn("user")]


def passage_tokens(tokenizer: Tokenizer, excerpts: list[Excerpt], is_tuned: bool = True) -> list[int]:
    return [token for section in passage_sections(tokenizer, excerpts, is_tuned) for token in section]


def request_tokens(tokenizer: Tokenizer, request: str) -> list[int]:
    return [*tokenizer.encode(request), *tokenizer.close_turn(), *tokenizer.open_turn("assistant")]


def to_answer(question: str, is_tuned: bool, pointers: str = "") -> str:
    """`pointers` are sentences of the passages, repeated where the decoder can't overlook them."""
    if is_tuned:
        return f"Question: {question}"
    opening = f"These lines may matter most:\n{pointers}\n\n{question}" if pointers else question
    # Given a number of words, it pads the answer up to that number from memory.
    return f"{opening}\n\nAnswer in one short sentence, close to the source's wording. Add nothing else."


def to_explain(subject: str, manner: Manner, known: str = "") -> str:
    opening = f"I already know this: {known}\n\n" if known else ""
    return (
        f"{opening}Topic: {subject}\n\n{_MANNERS[manner]} Write short, complete sentences, each close to "
        "the documents' wording. Add nothing of your own: no analogy, no introduction and no conclusion."
    )


def whether_answerable(question: str) -> str:
    return f"Question: {question}\nIs the answer stated in the documents? Reply Yes or No."


def whether_supported(claim: str, quoted: str) -> str:
    return f"Quote: {quoted}\nClaim: {claim}\nDoes the quote support all of the claim? Reply Yes or No."


def for_a_verdict(question: str, fact: str) -> str:
    return f"Fact: {fact}\nQuestion: {question}\nReply Yes or No, going by the fact."


def whether_right(reply: str) -> str:
    return f"A student answered: “{reply}”\nIs the student's answer correct? Reply Yes or No."


def decline_token(tokenizer: Tokenizer) -> int:
    return tokenizer.encode(DECLINE_WORD)[0]
