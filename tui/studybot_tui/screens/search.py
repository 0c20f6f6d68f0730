"""Search as you type."""

import asyncio
import re
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer, Input, OptionList

from studybot.text.counts import counted
from studybot.text.words import content_stems
from studybot.types import SearchResult
from studybot_tui.exchange import preview
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.dialogs import ContextDialog

_PAUSE_SECONDS, _RESULTS = 0.15, 10


class SearchScreen(SideScreen):
    HELP = "The results follow your typing. Enter shows the chosen one in its context."
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "Next"),
        Binding("up", "move(-1)", "Previous"),
        Binding("ctrl+t", "toggle_highlights", "Highlights only"),
    ]

    def __init__(self, course: OpenCourse, source: str | None = None) -> None:
        super().__init__(course, f"Search in {source}" if source else "Search")
        self._sources, self._highlights = [source] if source else [], False
        self._box, self._list = Input(placeholder="Type to search. Enter opens the passage"), OptionList()
        self._list.can_focus = False
        self._results: list[SearchResult] = []
        self._typed = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._box, self._list, Footer())

    @work
    async def on_mount(self) -> None:
        """One search at a time, always for the latest text."""
        while await self._typed.wait():
            await asyncio.sleep(_PAUSE_SECONDS)
            self._typed.clear()
            query, found = self._box.value, list[SearchResult]()
            if any(map(str.isalnum, query)):
                search = partial(self.course.client.search, query, _RESULTS, self._sources, self._highlights)
                if (reply := await self.attempt(search)) is None:
                    continue
                found = reply
            self._results = found
            self._list.set_options(_entry(result, query) for result in found)
            self._list.highlighted = 0
            taken = f", taken as “{found[0].taken_as}”" if found and found[0].taken_as else ""
            self.say(counted(len(found), "highlighted passage" if self._highlights else "passage") + taken)

    def on_input_changed(self) -> None:
        self._typed.set()

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        result = self._results[message.option_index]
        self.app.push_screen(ContextDialog(self.course, result))

    def action_move(self, step: int) -> None:
        self._list.highlighted = (self._list.highlighted or 0) + step

    def action_toggle_highlights(self) -> None:
        self._highlights = not self._highlights
        self._typed.set()


def _entry(result: SearchResult, query: str) -> Content:
    text = Content(preview(result.text, result.has_code))
    if stems := content_stems(query):
        text = text.highlight_regex(
            rf"(?i)\b(?:{'|'.join(map(re.escape, stems))})\w*", style="bold underline"
        )
    return Content.assemble((result.place, "bold"), "\n", text, "\n")
