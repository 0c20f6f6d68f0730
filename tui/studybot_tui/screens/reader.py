"""One source, for reading from start to end."""

from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer, OptionList

from studybot.text.counts import counted
from studybot.text.readable_maths import readable
from studybot.text.results import result_of
from studybot.types import SearchResult
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.dialogs import ContextDialog
from studybot_tui.screens.search import SearchScreen


class ReaderScreen(SideScreen):
    HELP = "↑ and ↓ move through the passages. Enter shows one, to copy it or to open the file there."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "search", "Search in it")]

    def __init__(self, course: OpenCourse, source: str, quote: str = "") -> None:
        """It opens at the passage that holds the quote."""
        super().__init__(course, source)
        self._source, self._quote, self._list = source, quote, OptionList()
        self._passages: list[SearchResult] = []

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._list, Footer())

    @work
    async def on_mount(self) -> None:
        passages = await self.attempt(lambda: self.course.saved_work().passages_of(self._source))
        if passages is not None:
            self._passages = [*map(result_of, passages)]
            self._list.set_options(
                Content.assemble(
                    (str(one.location), "$text-muted"), f"\n{readable(one.text, one.has_code)}\n"
                )
                for one in self._passages
            )
            holders = (at for at, one in enumerate(self._passages) if self._quote in one.text)
            self._list.highlighted = next(holders, 0)
            self.call_after_refresh(self._list.scroll_to_highlight, top=True)
            self.say(counted(len(passages), "passage"))

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        passage = self._passages[message.option_index]
        self.app.push_screen(ContextDialog(self.course, passage))

    def action_search(self) -> None:
        self.app.push_screen(SearchScreen(self.course, self._source))
