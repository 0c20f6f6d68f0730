"""When a card is next due. It stores nothing, so a browser can keep its own cards."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, Protocol

import fsrs
from pydantic import AwareDatetime, Field, model_validator

from studybot.errors import InputError
from studybot.types import Value

Rating = Literal["again", "hard", "good", "easy"]
_RATINGS: dict[Rating, fsrs.Rating] = {
    "again": fsrs.Rating.Again,
    "hard": fsrs.Rating.Hard,
    "good": fsrs.Rating.Good,
    "easy": fsrs.Rating.Easy,
}
_SCHEDULER = fsrs.Scheduler(enable_fuzzing=False)  # fuzzing would make the result random
_MOST_STABILITY = 1e6  # days
_LEARN_AHEAD = timedelta(minutes=2)  # so that a card just missed isn't waited for


class Schedule(Value):
    """What FSRS knows of a card that has been reviewed."""

    phase: Literal["learning", "review", "relearning"]
    step: int | None = Field(ge=0, le=100)  # None in the review phase
    stability: float = Field(ge=fsrs.scheduler.STABILITY_MIN, le=_MOST_STABILITY)
    difficulty: float = Field(ge=1, le=10)
    reviewed: AwareDatetime
    due: AwareDatetime

    @model_validator(mode="after")
    def _has_its_step(self) -> "Schedule":
        if (self.step is None) != (self.phase == "review"):
            raise ValueError("A card has a step unless it is in the review phase.")
        return self


def rescheduled(schedule: Schedule | None, rating: Rating, now: datetime) -> Schedule:
    """`schedule` is None for a new card. `now` must have a time zone."""
    if now.tzinfo is None:
        raise InputError("The time of a review needs a time zone.", "Give it in UTC.")
    now = now.astimezone(UTC)
    card = fsrs.Card(card_id=0, due=now)
    if schedule:
        phase, reviewed = fsrs.State[schedule.phase.title()], min(schedule.reviewed, now)
        card = fsrs.Card(0, phase, schedule.step, schedule.stability, schedule.difficulty, now, reviewed)
    card, _ = _SCHEDULER.review_card(card, _RATINGS[rating], now)
    assert card.stability is not None
    return Schedule.model_validate(
        {
            "phase": card.state.name.lower(),
            "step": card.step,
            "stability": min(card.stability, _MOST_STABILITY),
            "difficulty": card.difficulty,
            "reviewed": now,
            "due": card.due,
        }
    )


class _Due(Protocol):
    @property
    def due(self) -> datetime: ...


def due_in_order(schedules: Sequence[_Due | None], now: datetime) -> list[int]:
    """The positions of the cards to review: those that are due, then the new (None), then the nearly due."""
    turns = [(one.due > now, False, one.due) if one else (False, True, now) for one in schedules]
    wanted = (at for at, (*_, due) in enumerate(turns) if due <= now + _LEARN_AHEAD)
    return sorted(wanted, key=turns.__getitem__)
