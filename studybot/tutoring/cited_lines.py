"""A reply whose lines are ready, each with at most one citation."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from studybot.text.quoting import without_markers
from studybot.types import Answer, AnswerEvent, AnswerPiece, Citation, PassagesFound


class Line(NamedTuple):
    text: str
    citation: Citation | None = None


def cited_lines(question: str, lines: Iterable[Line]) -> Iterator[AnswerEvent]:
    written, citations = [], list[Citation]()
    for text, citation in lines:
        if citation:
            citations.append(citation.model_copy(update={"n": len(citations) + 1}))
        written.append(without_markers(text) + (f" [{len(citations)}]" if citation else ""))
    text = "\n".join(written)
    yield PassagesFound(question=question, passages=[])
    yield AnswerPiece(text=text, citations=tuple(citations))
    yield Answer(status="answered" if citations else "declined", answer=text, citations=citations)
