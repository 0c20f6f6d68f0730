"""A plan as an iCalendar file, with an all-day event for each day."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from icalendar import Calendar, Event

from studybot.errors import InputError, inert
from studybot.revision import plan_wording
from studybot.revision.planning import Day, Plan

_PRODUCT = "-//Studybot//Revision plan//EN"
_FIRST_EDITION = datetime(2025, 1, 1, tzinfo=UTC)
_NAMED_TOPICS = 2


def as_calendar(plan: Plan, course_name: str, course_id: str) -> bytes:
    """A day keeps its UID, and a later export has a higher SEQUENCE, so importing again updates it."""
    calendar, now, name = Calendar(), datetime.now(UTC), inert(course_name)
    calendar.add("prodid", _PRODUCT)
    calendar.add("version", "2.0")

    def add(uid: str, day: date, summary: str, description: str) -> None:
        event = Event()
        event.add("uid", f"{course_id}-{uid}@studybot")
        event.add("dtstamp", now)
        event.add("sequence", max(0, int((now - _FIRST_EDITION).total_seconds())))
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("transp", "TRANSPARENT")  # it doesn't make the whole day busy
        event.add("summary", summary)
        event.add("description", description)
        calendar.add_component(event)

    for day in plan.days:
        add(day.date.isoformat(), day.date, f"Revise {name}: {_subjects(day)}", _description(day))
    if plan.exam:
        add("exam", plan.exam, f"Exam: {name}", "From your Studybot revision plan.")
    return bytes(calendar.to_ical())


def export_calendar(plan: Plan, course_name: str, course_id: str, path: Path) -> None:
    """It replaces only an earlier export."""
    if not (plan.days or plan.exam):
        raise InputError("The plan has nothing in it.", "Give an exam date first.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if _PRODUCT.encode() not in file.read(200):
                raise InputError(f"{path} is there already, and is no plan.", "Choose another name.")
    path.write_bytes(as_calendar(plan, course_name, course_id))


def _subjects(day: Day) -> str:
    titles = [inert(step.topic) for step in day.steps]
    more = f" and {len(titles) - _NAMED_TOPICS} more" if len(titles) > _NAMED_TOPICS else ""
    return f"{'; '.join(titles[:_NAMED_TOPICS]) or 'cards'}{more} ({day.minutes} min)"


def _description(day: Day) -> str:
    lines = []
    for step in day.steps:
        lines.append(f"{plan_wording.task(step)}: {plan_wording.details(step)}")
        lines += [f"    {line}" for line in (*plan_wording.misses(step), step.cited.url) if line]
    text = "\n".join(filter(None, [*lines, plan_wording.cards_task(day), plan_wording.quiz_task(day)]))
    # Some calendars show a description as HTML.
    return text.replace("<", "‹").replace(">", "›")
