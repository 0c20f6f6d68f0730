"""A plan in words, the same in the terminal, in a conversation and in a calendar."""

from datetime import date

from studybot.errors import inert
from studybot.revision.planning import Day, Plan, Step
from studybot.revision.standing import Miss
from studybot.revision.topics import extent_of
from studybot.text.counts import counted
from studybot.text.readable_maths import readable

_REASONS = {"missed": "missed", "unseen": "not tested yet", "again": "once more"}
_MOST_MISSES = 3


def overview(plan: Plan) -> str:
    scope = f", on {inert(', '.join(plan.sources))}" if plan.sources else ""
    pace = f"{plan.minutes} minutes a day{scope}."
    if not plan.exam:
        return f"No exam date is set. {pace}"
    days = (plan.exam - plan.today).days
    distance = ("today", "tomorrow")[days] if days < 2 else f"in {days} days"
    return f"The exam is {distance}, on {_in_full(plan.exam)}. {pace}"


def shortfall(plan: Plan) -> str:
    if not plan.left_out:
        return ""
    remedy = f" {plan.minutes_needed} minutes a day would cover everything." if plan.minutes_needed else ""
    return f"There is no time for {counted(len(plan.left_out), 'topic')}.{remedy}"


def day_heading(day: Day, today: date) -> str:
    near = {0: "Today, ", 1: "Tomorrow, "}.get((day.date - today).days, "")
    return f"{near}{_in_full(day.date)}: {counted(day.minutes, 'minute')}"


def task(step: Step) -> str:
    return f"{step.action.capitalize()} “{inert(step.topic)}”"


def place(step: Step) -> str:
    return ", ".join(filter(None, [inert(step.source), step.extent]))


def details(step: Step) -> str:
    return f"{place(step)} · {step.minutes} min · {'done' if step.is_done else _REASONS[step.reason]}"


def misses(step: Step) -> list[str]:
    """Only while they are the reason for it."""
    return [*map(_missed, step.misses[:_MOST_MISSES])] if step.reason == "missed" else []


def cards_task(day: Day) -> str:
    return f"Review {counted(day.cards, 'card')}" if day.cards else ""


def quiz_task(day: Day) -> str:
    return f"Take a quiz of {counted(day.quiz.count, 'question')} on these topics" if day.quiz else ""


def _missed(miss: Miss) -> str:
    at = miss.citation.location
    where = f" (answered at {extent})" if (extent := extent_of(at, at)) else ""
    return f"You missed “{inert(' '.join(readable(miss.question).split()))}”{where}"


def _in_full(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
