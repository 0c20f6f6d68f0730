"""How a student stands on each topic, from their quiz results and cards. Nothing here is stored."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal, Protocol

from pydantic import AwareDatetime, Field

from studybot.revision.topics import CourseMap, Topic, extent_of
from studybot.types import Citation, Value

Standing = Literal["missed", "unseen", "known"]
_WORST_FIRST: tuple[Standing, ...] = ("missed", "unseen", "known")


class Result(Value):
    """One try at a quiz question."""

    question: str
    is_right: bool
    citation: Citation = Field(description="The question's first.")
    answered_at: AwareDatetime


class Scheduled(Protocol):
    """What counts of a card."""

    @property
    def text(self) -> str: ...
    @property
    def front(self) -> str: ...
    @property
    def citations(self) -> list[Citation]: ...
    @property
    def due(self) -> datetime: ...
    @property
    def reviews(self) -> int: ...
    @property
    def was_missed(self) -> bool: ...


class Miss(Value):
    question: str
    citation: Citation


class TopicProgress(Value):
    id: str
    topic: str = Field(description="Its title.")
    source: str
    extent: str
    standing: Standing
    right: int = Field(description="Quiz questions and cards, each at its latest try.")
    missed: int
    due: int = Field(description="Cards.")
    misses: list[Miss]
    last_tried: AwareDatetime | None = Field(description="In a quiz.")


def progress_by_topic(
    course: CourseMap, results: Iterable[Result], cards: Sequence[Scheduled], now: datetime
) -> list[TopicProgress]:
    """Every topic: the missed, weakest first, then the unseen in the course's order, then the known.

    Once a question's card has been reviewed, the card speaks for it.
    """
    topics = {topic.id: topic for topic in course.topics()}

    def topic_id(cited: Citation, question: str) -> str:
        topic = course.topic_of(cited, question) or off_the_map(cited)
        return topics.setdefault(topic.id, topic).id

    tries: dict[str, dict[str, tuple[bool, Miss]]] = {}  # by the topic's id, then the question
    last_tried: dict[str, datetime] = {}
    due: dict[str, int] = {}
    reviewed = {card.text for card in cards if card.reviews}
    latest = {result.question: result for result in sorted(results, key=lambda one: one.answered_at)}
    for result in sorted(latest.values(), key=lambda one: one.answered_at):
        at = topic_id(result.citation, result.question)
        last_tried[at] = result.answered_at
        if result.question not in reviewed:
            miss = Miss(question=result.question, citation=result.citation)
            tries.setdefault(at, {})[result.question] = result.is_right, miss
    for card in cards:
        if card.citations and (card.reviews or card.due <= now):
            at = topic_id(card.citations[0], card.text)
            due[at] = due.get(at, 0) + (card.due <= now)
            if card.reviews:
                miss = Miss(question=card.front, citation=card.citations[0])
                tries.setdefault(at, {})[card.text] = not card.was_missed, miss

    def progress(topic: Topic) -> TopicProgress:
        own = tries.get(topic.id, {}).values()
        misses = [miss for is_right, miss in own if not is_right]
        return TopicProgress(
            id=topic.id,
            topic=topic.title,
            source=topic.source,
            extent=topic.extent,
            standing="missed" if misses else "known" if own else "unseen",
            right=len(own) - len(misses),
            missed=len(misses),
            due=due.get(topic.id, 0),
            misses=misses,
            last_tried=last_tried.get(topic.id),
        )

    return sorted(
        map(progress, topics.values()),
        key=lambda one: (_WORST_FIRST.index(one.standing), -one.missed / (1 + one.right + one.missed)),
    )


def off_the_map(cited: Citation) -> Topic:
    """For a result whose file has left the course, or is on a server."""
    title, at = cited.location.heading or cited.source, cited.location
    return Topic(
        id=f"{cited.source} › {title}",
        title=title,
        source=cited.source,
        start=at,
        end=at,
        extent=extent_of(at, at),
        minutes=5,
        opening=cited,
    )
