"""What a student is told on asking what to revise, where their records are at hand."""

from collections.abc import Iterator

from studybot.revision import plan_wording
from studybot.revision.planning import Day, Plan
from studybot.revision.saved_work import SavedWork
from studybot.text.counts import counted
from studybot.tutoring.cited_lines import Line, cited_lines
from studybot.tutoring.plan_requests import PlanRequest
from studybot.types import AnswerEvent

_MOST_STEPS = 6  # of today, in a reply
_LATER_DAYS, _LATER_TITLES = 2, 3


def plan_reply(
    message: str, request: PlanRequest, work: SavedWork, how_to_see_it: str
) -> Iterator[AnswerEvent]:
    """A date or minutes in the message are stored. A subject narrows this reply alone."""
    if request.exam or request.minutes is not None:
        work.plan.aim(request.exam, request.minutes)
    within = work.course_map().about(request.subject) if request.subject else None
    plan = work.plan.plan(within if within and within.files else None)
    lines = [Line(plan_wording.overview(plan))]
    if within and not within.files:
        lines.append(Line(f"No file or topic goes by “{request.subject}”, so this is for the whole course."))
    lines += _first_day(plan.days[0], plan) if plan.days else [Line("Nothing is due this week.")]
    for day in plan.days[1 : 1 + _LATER_DAYS]:
        titles = [step.topic for step in day.steps]
        more = [f"{len(titles) - _LATER_TITLES} more"] * (len(titles) > _LATER_TITLES)
        subjects = "; ".join([*titles[:_LATER_TITLES], *more]) or plan_wording.cards_task(day)
        lines.append(Line(f"{plan_wording.day_heading(day, plan.today)}. {subjects}."))
    advice = "" if plan.exam else "To plan up to an exam, say “my exam is on 14 June, 45 minutes a day”."
    lines.append(Line(" ".join(filter(None, [plan_wording.shortfall(plan), advice, how_to_see_it]))))
    return cited_lines(message, lines)


def _first_day(day: Day, plan: Plan) -> Iterator[Line]:
    yield Line(plan_wording.day_heading(day, plan.today))
    steps = [step for step in day.steps if not step.is_done]
    for step in steps[:_MOST_STEPS]:
        missed = "".join(f". {miss}" for miss in plan_wording.misses(step)[:1])
        # A quote for every step would push the plan off a terminal's screen.
        cited = step.cited if missed or step is steps[0] else None
        yield Line(f"- {plan_wording.task(step)} ({plan_wording.place(step)}){missed}", cited)
    if len(steps) > _MOST_STEPS:
        yield Line(f"- And {counted(len(steps) - _MOST_STEPS, 'more topic')}")
    yield from (
        Line(f"- {task}") for task in (plan_wording.cards_task(day), plan_wording.quiz_task(day)) if task
    )
