from datetime import UTC, datetime, timedelta, timezone

import fsrs
import pytest
from pydantic import ValidationError

from studybot.errors import InputError
from studybot.revision.scheduling import Rating, Schedule, due_in_order, rescheduled

NOW = datetime(2026, 3, 1, 9, tzinfo=UTC)


def test_a_schedule_kept_as_json_follows_fsrs() -> None:
    scheduler, card, kept, now = fsrs.Scheduler(enable_fuzzing=False), fsrs.Card(0), None, NOW
    ratings: list[Rating] = ["good", "good", "easy", "again", "hard", "good", "good"]
    for rating in ratings:
        card, _ = scheduler.review_card(card, fsrs.Rating[rating.title()], now)
        kept = Schedule.model_validate_json(rescheduled(kept, rating, now).model_dump_json())
        assert (kept.due, kept.stability) == (card.due, card.stability)
        now = kept.due


def test_any_time_zone_will_do_but_none_will_not() -> None:
    abroad = NOW.astimezone(timezone(timedelta(hours=9)))
    assert rescheduled(None, "easy", abroad) == rescheduled(None, "easy", NOW)
    with pytest.raises(InputError):
        rescheduled(None, "easy", NOW.replace(tzinfo=None))


def test_a_clock_that_was_put_back_still_gives_a_time_ahead() -> None:
    earlier = NOW - timedelta(days=400)
    assert rescheduled(rescheduled(None, "easy", NOW), "good", earlier).due > earlier


@pytest.mark.parametrize(
    "damage", [{"stability": 0}, {"stability": float("nan")}, {"difficulty": 11}, {"step": None}]
)
def test_a_damaged_schedule_is_refused(damage: dict[str, object]) -> None:
    with pytest.raises(ValidationError):
        Schedule.model_validate(rescheduled(None, "again", NOW).model_dump() | damage)


def test_due_cards_come_before_new_ones_and_one_just_missed_comes_last() -> None:
    missed, known = rescheduled(None, "again", NOW), rescheduled(None, "easy", NOW)
    overdue = rescheduled(None, "good", NOW - timedelta(days=1))
    assert due_in_order([missed, None, known, overdue, None], NOW) == [3, 1, 4, 0]
