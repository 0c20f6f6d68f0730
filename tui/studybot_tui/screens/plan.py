"""The revision plan, day by day. Each thing to do opens from it."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer, OptionList
from textual.widgets.option_list import Option

from studybot.errors import StudybotError
from studybot.revision import plan_wording
from studybot.revision.cards import Scope
from studybot.revision.plan_calendar import export_calendar
from studybot.revision.planning import Day, DayQuiz, Plan, Step
from studybot.revision.saved_plan import SavedPlan
from studybot.revision.typed_times import typed_date, typed_minutes
from studybot_tui.background import in_background
from studybot_tui.open_course import OpenCourse
from studybot_tui.opening import open_source
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.cards import CardsScreen
from studybot_tui.screens.dialogs import ContextDialog, TextDialog, path_asked
from studybot_tui.screens.quiz import QuizScreen
from studybot_tui.screens.reader import ReaderScreen

_ASKING = "The exam's date, such as “14 June” or “in 3 weeks”, and the time you have each day"

Task = Step | DayQuiz | Scope


class PlanScreen(SideScreen):
    HELP = "Enter opens a topic at its place, the cards or the quiz. The plan moves as your results come in."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Done"),
        Binding("o", "open", "Open", tooltip="in its own program, at the page or minute"),
        Binding("z", "quiz", "Quiz on it"),
        Binding("d", "aim", "Date", tooltip="of the exam, and the minutes a day"),
        Binding("e", "export", "Calendar", tooltip="exports an .ics file"),
    ]

    def __init__(self, course: OpenCourse) -> None:
        super().__init__(course, "Plan")
        self._list, self._tasks = OptionList(), list[Task | None]()
        self._plan: Plan | None = None

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._list, Footer(compact=True))

    def on_screen_resume(self) -> None:
        self._refill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("tick", "open", "quiz") or self._step is not None

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        if message.option_index == 1:  # the first day's heading can't be moved to
            self._list.scroll_home(animate=False)
        self.refresh_bindings()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        match self._tasks[message.option_index]:
            case Step() as step if self.course.client.settings.server:
                self.app.push_screen(ContextDialog(self.course, step.cited))
            case Step() as step:
                self.app.push_screen(ReaderScreen(self.course, step.source, step.cited.quote))
            case DayQuiz() as quiz:
                screen = QuizScreen(self.course, quiz.topic, quiz.sources, count=quiz.count)
                screen.retitle("The day's quiz")
                self.app.push_screen(screen)
            case Scope() as scope:
                self.app.push_screen(CardsScreen(self.course, scope))

    def action_tick(self) -> None:
        if step := self._step:
            self._refill(lambda saved: saved.tick(step.topic_id, not step.is_done), after=step.topic_id)

    def action_quiz(self) -> None:
        if step := self._step:
            self.app.push_screen(QuizScreen(self.course, step.topic, [step.source]))

    async def action_open(self) -> None:
        if step := self._step:
            try:
                folder, cited = (await in_background(self.course.saved_work)).folder, step.cited
                open_source(self.app, folder, cited.source, cited.location, cited.url)
            except StudybotError as error:
                self.notify(str(error), severity="warning", markup=False)

    @work
    async def action_aim(self) -> None:
        def aim(day: str, minutes: str) -> None:
            exam = typed_date(day, date.today()) if day else None
            self.course.saved_work().plan.aim(exam, typed_minutes(minutes) if minutes else None)

        if not (plan := self._plan):
            return
        typed, title = (
            [f"{plan.exam.day} {plan.exam:%B %Y}" if plan.exam else "", f"{plan.minutes} minutes"],
            _ASKING,
        )
        while typed := await self.app.push_screen_wait(TextDialog(title, *typed, replaces=True)):
            try:
                await in_background(partial(aim, *typed))
            except StudybotError as error:
                title = str(error)
            else:
                self._refill()
                return

    @work
    async def action_export(self) -> None:
        def export(path: Path) -> Path:
            saved = self.course.saved_work()
            export_calendar(saved.plan.plan(), saved.name, saved.deck.course_id, path)
            return path

        if path := await path_asked(self.app, "Export the plan as a calendar", "revision.ics"):
            try:
                self.notify(f"Wrote {await in_background(partial(export, path))}", markup=False)
            except (StudybotError, OSError) as error:
                self.notify(str(error), severity="error", markup=False)

    @property
    def _step(self) -> Step | None:
        task = None if self._list.highlighted is None else self._tasks[self._list.highlighted]
        return task if isinstance(task, Step) else None

    @work(exclusive=True, group="filling")
    async def _refill(self, change: Callable[[SavedPlan], None] | None = None, after: str = "") -> None:
        def changed() -> Plan:
            saved = self.course.saved_work().plan
            if change:
                change(saved)
            return saved.plan()

        if not (plan := await self.attempt(changed)):
            return
        rows, was_at = [row for day in plan.days for row in _rows(day, plan)], self._list.highlighted or 0
        self._plan, self._tasks = plan, [task for task, _ in rows]
        self._list.set_options(Option(content, disabled=task is None) for task, content in rows)
        open_to = [at for at, task in enumerate(self._tasks) if task is not None]
        followed = (at for at, task in enumerate(self._tasks) if getattr(task, "topic_id", None) == after)
        wanted = next(followed, was_at - 1) + 1  # after a tick, the next thing to do
        self._list.highlighted = min(open_to, key=lambda at: abs(at - wanted), default=None)
        advice = plan_wording.shortfall(plan) if plan.exam else "Press d to give one."
        self.say(f"{plan_wording.overview(plan)} {advice if plan.days else 'Nothing is due this week.'}")


def _rows(day: Day, plan: Plan) -> Iterator[tuple[Task | None, Content]]:
    gap = "" if day is plan.days[0] else "\n"
    yield None, Content.styled(gap + plan_wording.day_heading(day, plan.today), "bold $text-accent")
    for step in day.steps:
        yield (
            step,
            Content.assemble(
                f"{'✓' if step.is_done else '○'} {plan_wording.task(step)}",
                (f"\n  {plan_wording.details(step)}", "dim"),
                *((f"\n  {miss}", "italic") for miss in plan_wording.misses(step)),
            ),
        )
    if day.cards:
        yield Scope(sources=plan.sources), Content(f"• {plan_wording.cards_task(day)}")
    if day.quiz:
        yield day.quiz, Content(f"• {plan_wording.quiz_task(day)}")
