"""Quiz questions and cards as a student's browser keeps them, put to the code that the terminal uses."""

from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from pydantic import Field

from studybot.revision.scheduling import Rating, Schedule, due_in_order, rescheduled
from studybot.revision.standing import Result, TopicProgress, progress_by_topic
from studybot.revision.topics import CourseMap
from studybot.types import Citation, Value


class Marks(Value):
    """What a student has done with one question."""

    is_right: bool | None = Field(None, description="In its latest quiz.")
    is_saved: bool | None = Field(None, description="As a card.")
    is_dropped: bool | None = None
    schedule: Schedule | None = None
    rating: Rating | None = Field(None, description="At its latest review.")

    @property
    def is_card(self) -> bool:
        return not self.is_dropped and bool(self.is_saved or self.schedule or self.is_right is False)


class KeptItem(Marks):
    question: str
    citation: Citation = Field(description="Its answer's first.")


class DueCards(Value):
    cards: int
    due: list[int] = Field(description="Positions among the items, in the order of review.")
    outcomes: dict[Rating, datetime] = Field(description="When the first would be due after each rating.")
    next_due: datetime | None = Field(description="Of the cards that are not due yet.")


@dataclass(frozen=True)
class _Card:
    text: str
    front: str
    citations: list[Citation]
    due: datetime
    reviews: int
    was_missed: bool


def due_cards(items: list[Marks], now: datetime) -> DueCards:
    cards = [at for at, item in enumerate(items) if item.is_card]
    due = [cards[at] for at in due_in_order([items[at].schedule for at in cards], now)]
    later = (items[at].schedule for at in {*cards} - {*due})
    return DueCards(
        cards=len(cards),
        due=due,
        outcomes={
            rating: rescheduled(items[at].schedule, rating, now).due
            for at in due[:1]
            for rating in get_args(Rating)
        },
        next_due=min((schedule.due for schedule in later if schedule), default=None),
    )


def progress_of(course: CourseMap, items: list[KeptItem], now: datetime) -> list[TopicProgress]:
    """Every result counts as of `now`, since the server has no need to know when a student works."""
    results = [
        Result(question=item.question, is_right=item.is_right, citation=item.citation, answered_at=now)
        for item in items
        if item.is_right is not None
    ]
    cards = [
        _Card(
            text=item.question,
            front=item.question,
            citations=[item.citation],
            due=item.schedule.due if item.schedule else now,
            reviews=int(item.schedule is not None),
            was_missed=item.rating == "again",
        )
        for item in items
        if item.is_card
    ]
    return progress_by_topic(course, results, cards, now)
