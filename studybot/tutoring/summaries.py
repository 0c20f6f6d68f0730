"""Summarises a file or a section: one checked sentence for each of its segments."""

from collections.abc import Iterator
from functools import partial

from studybot.answering.alignment import Quote
from studybot.answering.answerer import Answerer
from studybot.answering.task import Task
from studybot.storage.index.store import Store
from studybot.text.words import squash
from studybot.tutoring.bullet_replies import Point, key_quote, listed
from studybot.tutoring.segments import segments
from studybot.tutoring.work_cache import WorkCache
from studybot.types import AnswerEvent, Hit, Passage, Value

_POINTS, _READ_OF_EACH = 10, 2  # passages
_MAIN_POINT = Task("What is the main point?", "point")


class _Written(Value):
    text: str = ""  # empty if the decoder's sentence failed the check
    quotes: list[tuple[int, int, int]] = []  # the passage among those read, and its sentences' start and end


def summary(
    question: str, passages: list[Passage], store: Store, answerer: Answerer, kept: WorkCache
) -> Iterator[AnswerEvent]:
    readings = [sorted(one[:_READ_OF_EACH], key=passages.index) for one in segments(store, passages, _POINTS)]
    return listed(
        question, (passage for read in readings for passage in read), _points(readings, answerer, kept)
    )


def _points(readings: list[list[Passage]], answerer: Answerer, kept: WorkCache) -> Iterator[Point]:
    said = set()
    for done, read in enumerate(readings, start=1):
        origin = _MAIN_POINT, [passage.spoken_text for passage in read]
        written = kept.made(origin, _Written, partial(_main_point, read, answerer))
        quotes = [Quote(read[at], start, end) for at, start, end in written.quotes]
        point = Point(written.text, quotes) if quotes else Point.quoting(key_quote(read))
        if squash(point.text) not in said:
            said.add(squash(point.text))
            yield point._replace(progress=round(done / len(readings), 2))


def _main_point(read: list[Passage], answerer: Answerer) -> _Written:
    claim = answerer.first_claim(_MAIN_POINT, [Hit(passage=passage, score=0) for passage in read])
    if not claim or claim.text is None:
        return _Written()
    places = [(read.index(one.passage), one.start, one.end) for one in claim.quotes]
    return _Written(text=claim.text, quotes=places)
