"""A quiz: a question, the student's reply, and a verdict that they may overrule."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Footer, Input, Static

from studybot.text.readable_maths import readable
from studybot.types import Mark, QuizQuestion
from studybot_tui.exchange import Source, with_markers
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.dialogs import ContextDialog

_TO_ANSWER, _TO_GO_ON = "Your answer. Enter alone shows it", "Enter goes on"


class QuizScreen(SideScreen):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "overrule", "Overrule the verdict")]

    def __init__(
        self,
        course: OpenCourse,
        topic: str = "",
        sources: Sequence[str] = (),
        highlights: bool = False,
        count: int = 10,
    ) -> None:
        super().__init__(course, " on ".join(filter(None, ["Quiz", topic or ", ".join(sources)])))
        self._narrowing, self._length = (topic, sources, highlights), count
        self._sheet, self._box = VerticalScroll(id="quiz", can_focus=False), Input()
        self._counted = Static(classes="aside")
        self._typed: asyncio.Queue[str] = asyncio.Queue()
        self._results: list[bool] = []
        self._marked: QuizQuestion | None = None

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._sheet, self._box, Footer(compact=True))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "overrule" or self._marked is not None

    def on_input_submitted(self, message: Input.Submitted) -> None:
        self._typed.put_nowait(message.value.strip())

    def on_source_chosen(self, message: Source.Chosen) -> None:
        self.app.push_screen(ContextDialog(self.course, message.origin, message.context))

    async def action_overrule(self) -> None:
        if self._marked:
            await self._count(self._marked, not self._results.pop())

    @work
    async def on_mount(self) -> None:
        def questions() -> Iterator[QuizQuestion]:
            asked = self.course.saved_work().progress.asked()
            yield from self.course.client.quiz(self._length, *self._narrowing, exclude=asked)

        unasked = questions()
        following = self.run_worker(self.attempt(partial(next, unasked, None)))
        while True:
            await self._show(Static("Setting a question…", classes="pending"))
            if not (item := await following.wait()):
                break
            # The next one is set while the student thinks.
            following = self.run_worker(self.attempt(partial(next, unasked, None)))
            await self._ask(item)
        score = f"{sum(self._results)} of {len(self._results)} right. " * bool(self._results)
        if len(self._results) < self._length and not self.bar.has_class("problem"):
            score += "No new question could be set. Try a wider topic."
        await self._show(Static(score, id="score"))
        self._box.display = False

    async def _ask(self, item: QuizQuestion) -> None:
        taken = f", taken as “{item.taken_as}”" if item.taken_as else ""
        self.say(
            f"question {len(self._results) + 1} of {self._length}, {sum(self._results)} right so far{taken}"
        )
        await self._show(Static(Content(readable(item.question)), classes="question"))
        marked = None
        while not marked:  # a fault leaves the reply in its box
            if reply := await self._next_typed(_TO_ANSWER):
                self._box.disabled = True
                await self._sheet.mount(waiting := Static("Marking…", classes="pending"))
                marked = await self.attempt(partial(self.course.client.mark, item.question, reply))
                self._box.disabled = False
                await waiting.remove()
            else:
                marked = Mark(verdict="wrong", feedback=item.answer, citations=item.citations)
        self._counted = Static(classes="aside")
        await self._sheet.mount(
            Static(Content(f"You: {reply}"), classes="aside"),
            Static(with_markers(marked.feedback), classes=f"feedback {marked.verdict * bool(reply)}"),
            *(Source(citation) for citation in marked.citations),
            self._counted,
        )
        self._box.clear()
        self._marked = item
        await self._count(item, marked.verdict == "right")
        await self._next_typed(_TO_GO_ON)
        self._marked = None
        self._box.clear()
        self.refresh_bindings()

    async def _next_typed(self, placeholder: str) -> str:
        self._typed, self._box.placeholder = (
            asyncio.Queue(),
            placeholder,
        )  # what was sent meanwhile is no reply
        self._box.focus()
        return await self._typed.get()

    async def _count(self, item: QuizQuestion, is_right: bool) -> None:
        self._results.append(is_right)
        self.refresh_bindings()
        await self.attempt(lambda: self.course.saved_work().progress.note(item, is_right))
        self._counted.update("Counted as right." if is_right else "Counted as missed, and saved as a card.")

    async def _show(self, widget: Static) -> None:
        await self._sheet.remove_children()
        await self._sheet.mount(widget)
