"""The weak topics, and the cards that are due."""

from textual import work
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Footer, Static

from studybot.revision.progress_table import progress_table
from studybot.text.counts import counted
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen


class ProgressScreen(SideScreen):
    def __init__(self, course: OpenCourse) -> None:
        super().__init__(course, "Progress")
        self._table = Static(id="progress")

    def compose(self) -> ComposeResult:
        yield from (self.bar, VerticalScroll(self._table), Footer())

    @work
    async def on_mount(self) -> None:
        if (topics := await self.attempt(lambda: self.course.saved_work().progress.topics())) is not None:
            self._table.update(progress_table(topics))
            self.say(f"{counted(sum(topic.due for topic in topics), 'card')} due")
