"""A conversation as it is held in memory, and as Markdown."""

import re
import secrets
from dataclasses import dataclass, field

from studybot.text.questions import SENT_TURNS
from studybot.text.quoting import words_and_markers
from studybot.text.readable_maths import readable
from studybot.text.spans import code_block, spans
from studybot.types import Answer, PassagesFound, Turn, Value

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~!$]")


class Exchange(Value):
    question: str
    found: PassagesFound  # kept whole, so that a quote still has its context after its file has changed
    answer: Answer
    was_stopped: bool = False  # then the answer is what had been written by then


@dataclass
class Conversation:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    exchanges: list[Exchange] = field(default_factory=list)

    def history(self) -> list[Turn]:
        """In the student's own words, so that a wrong rewrite isn't built on."""
        return [Turn(question=e.question, answer=e.answer.answer) for e in self.exchanges[-SENT_TURNS:]]

    def as_markdown(self) -> str:
        paragraphs = []
        for exchange in self.exchanges:
            paragraphs += [f"## {_plain(exchange.question)}", _plain(_as_shown(exchange.answer))]
            paragraphs += ["*Stopped.*"] * exchange.was_stopped
            for cited in exchange.answer.citations:
                link = f" <{cited.url}>" if cited.url else ""
                quote = (code_block(cited.quote) if cited.has_code else _plain(cited.quote)).replace(
                    "\n", "\n> "
                )
                paragraphs.append(f"> **{_plain(f'[{cited.n}] {cited.place}')}**{link}\n>\n> {quote}")
        return "\n\n".join(paragraphs) + "\n"


def _as_shown(answer: Answer) -> str:
    return "".join(words + marker for words, marker in words_and_markers(answer.answer))


def _plain(text: str) -> str:
    """Code is Markdown already, and nothing else in it may become so."""
    parts, done = [], 0
    for span in spans(text):
        if not span.is_formula:
            code = code_block(span.content) if span.kind == "block" else text[span.start : span.end]
            parts += [_escaped(text[done : span.start]), code]
            done = span.end
    return "".join([*parts, _escaped(text[done:])])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", readable(text))
