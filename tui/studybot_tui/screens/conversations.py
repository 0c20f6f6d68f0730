"""The saved conversations."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer, OptionList
from textual.widgets.option_list import Option

from studybot.revision.open_conversation import Conversation
from studybot.text.counts import counted
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen


class ConversationsScreen(SideScreen):
    HELP = "Enter reopens a conversation, to go on with it."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("d", "delete", "Delete")]

    def __init__(self, course: OpenCourse, reopen: Callable[[Conversation], Awaitable[None]]) -> None:
        super().__init__(course, "Conversations")
        self._reopen, self._list = reopen, OptionList()
        self._doomed: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._list, Footer())

    @work
    async def on_mount(self) -> None:
        await self._fill()

    @work(exclusive=True, group="opening")
    async def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        if conversation := await self.attempt(
            lambda: self.course.saved_work().conversations.open(message.option.id or "")
        ):
            await self._reopen(conversation)
            self.app.pop_screen()

    @work
    async def action_delete(self) -> None:
        chosen = self._list.highlighted_option
        if chosen and chosen.id != self._doomed:
            self._doomed = chosen.id
            self.say("press d again to delete it for good")
        elif chosen:
            await self.attempt(lambda: self.course.saved_work().conversations.delete(chosen.id or ""))
            await self._fill()

    async def _fill(self) -> None:
        listed = await self.attempt(lambda: self.course.saved_work().conversations.listed())
        if listed is None:
            return
        self.say("Enter reopens one" if listed else "none yet; each is saved as you ask")
        self._list.set_options(
            Option(
                Content.assemble(
                    (f"{one.last_asked:%d %b %Y %H:%M}  ", "$text-muted"),
                    one.first_question,
                    (f"  {counted(one.questions, 'question')}", "$text-muted"),
                ),
                one.id,
            )
            for one in listed
        )
        self._list.highlighted = 0
