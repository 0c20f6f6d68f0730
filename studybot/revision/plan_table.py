"""A plan as the command line prints it."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from studybot.revision import plan_wording
from studybot.revision.planning import Day, Plan
from studybot.text.counts import counted


def plan_table(plan: Plan, most_days: int) -> RenderableType:
    parts: list[RenderableType] = [Text(plan_wording.overview(plan), "bold")]
    if plan.left_out:
        parts.append(Text(plan_wording.shortfall(plan), "yellow"))
    for day in plan.days[:most_days]:
        heading = Text(f"\n{plan_wording.day_heading(day, plan.today)}", "bold cyan")
        parts += [heading, Padding(_tasks(day, is_today=day.date == plan.today), (0, 0, 0, 2), expand=False)]
    if not plan.days:
        parts.append(Text("\nNothing is due this week."))
    elif (later := len(plan.days) - most_days) > 0:
        parts.append(Text(f"\nAnd {counted(later, 'more day')}, which --days {len(plan.days)} shows.", "dim"))
    return Group(*parts)


def _tasks(day: Day, is_today: bool) -> Table:
    """Today's are numbered, to be ticked off by."""
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for number, step in enumerate(day.steps, start=1):
        lines = [
            Text(plan_wording.task(step), "strike" if step.is_done else ""),
            Text(plan_wording.details(step) if is_today else plan_wording.place(step), "dim"),
            *(Text(miss, "yellow") for miss in plan_wording.misses(step)),
            *(Text(url, "blue") for url in [step.cited.url] if url and is_today),
        ]
        table.add_row(f"{number}." if is_today else "•", Text("\n" if is_today else "  ").join(lines))
    for task, command in (
        (plan_wording.cards_task(day), "F4 in `studybot tui`"),
        (plan_wording.quiz_task(day), "`studybot plan --quiz`"),
    ):
        if task:
            table.add_row("•", Text.assemble(task, (f": {command}" * is_today, "dim")))
    return table
