"""A conversation as it is held in memory, and as Markdown."""

import re
import secrets
from dataclasses import dataclass, field

from studybot.study.maths import readable
from studybot.text.questions import SENT_TURNS
from studybot.types import Answer, PassagesFound, Turn, Value

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~!$]")


class Exchange(Value):
    question: str
    found: PassagesFound  # kept whole, so that a quote still has its context after its file has changed
    answer: Answer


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
            paragraphs += [f"## {_plain(exchange.question)}", _plain(exchange.answer.answer)]
            for cited in exchange.answer.citations:
                link = f" <{cited.url}>" if cited.url else ""
                quote = _plain(cited.quote).replace("\n", "\n> ")
                paragraphs.append(f"> **{_plain(f'[{cited.n}] {cited.place}')}**{link}\n>\n> {quote}")
        return "\n\n".join(paragraphs) + "\n"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", readable(text))
