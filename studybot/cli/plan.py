"""The command that plans revision."""

import re
from datetime import date
from pathlib import Path
from typing import Annotated

from typer import Option

from studybot.cli import options, quizzing
from studybot.cli.output import err, out, print_json
from studybot.errors import InputError


def plan(
    exam: Annotated[
        str | None, Option(metavar="DATE", help='Such as "14 June", Friday or "in 3 weeks".')
    ] = None,
    minutes: Annotated[
        str | None, Option(metavar="TIME", help="A day, such as 45 or 1h30.", show_default="30")
    ] = None,
    source: options.Sources = None,
    days: Annotated[int, Option(min=1, help="How many days to print.")] = 3,
    done: Annotated[str | None, Option(metavar="STEPS", help="Tick off today's: 2, 1-3,5 or all.")] = None,
    quiz: Annotated[bool, Option("--quiz", help="Take today's quiz.")] = False,
    ics: Annotated[Path | None, Option(metavar="FILE.ics", help="Export the plan as a calendar.")] = None,
    forget: Annotated[bool, Option("--forget", help="Start a new plan. Results and cards stay.")] = False,
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    as_json: options.Json = False,
    device: options.Device = None,
    model: options.Model = None,
) -> None:
    """Plan each day's revision up to an exam, from what you missed. The date and the minutes are kept."""
    from studybot.client import Client
    from studybot.client.own_work import saved_work_of
    from studybot.revision.plan_calendar import export_calendar
    from studybot.revision.plan_table import plan_table
    from studybot.revision.typed_times import typed_date, typed_minutes

    exam_day = None if exam is None else typed_date(exam, date.today())
    daily = None if minutes is None else typed_minutes(minutes)
    if done and (exam or minutes or source or forget):
        raise InputError("A new plan has other steps.", "Tick them off first, and then change the plan.")
    if quiz and as_json:
        raise InputError("A quiz is taken in the terminal.", "Leave out --json, or use `studybot quiz`.")
    work = saved_work_of(Client(index=index, server=server, course=course))
    if exam_day or daily is not None or source or forget:
        work.plan.aim(exam_day, daily, source or None, is_new=forget)
    made = work.plan.plan()
    if done:
        steps = made.todays.steps if made.todays else []
        for number in _numbers(done, len(steps)):
            work.plan.tick(steps[number - 1].topic_id)
        made = work.plan.plan()
    if ics:
        export_calendar(made, work.name, work.deck.course_id, ics)
        err.print(f"Wrote {ics}. Import it into your calendar, and again when the plan has moved.")
    if quiz:
        if not (todays := made.todays and made.todays.quiz):
            raise InputError(
                "Today has no topics to be quizzed on.", "`studybot quiz` is on the whole course."
            )
        quizzing.quiz(
            [todays.topic],
            todays.count,
            index=index,
            server=server,
            course=course,
            source=todays.sources,
            device=device,
            model=model,
        )
    elif as_json:
        print_json(made)
    elif not ics:
        out.print(plan_table(made, days), soft_wrap=False)
        if made.todays and not any(step.is_done for step in made.todays.steps):
            err.print("\nTo tick off what you have read: studybot plan --done 1-3")
        if not made.exam:
            err.print('To plan up to an exam: studybot plan --exam "14 June" --minutes 45')


def _numbers(typed: str, count: int) -> list[int]:
    if typed.strip().lower() == "all":
        return [*range(1, count + 1)]
    numbers: list[int] = []
    for part in typed.replace(",", " ").split():
        found = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part)
        if not (found and 1 <= int(found[1]) <= int(found[2] or found[1]) <= count):
            raise InputError(f"Today has no step {part}.", "`studybot plan` numbers today's steps.")
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1)
    return numbers
