"""The screen: a conversation above, the question below."""

import os
import sys
from typing import TYPE_CHECKING, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Footer, Input, Static
from tqdm import tqdm

from studybot.client import Client
from studybot.errors import InputError, StudybotError
from studybot.questions import checked_question
from studybot.types import FileProblem
from studybot_tui.exchange import Exchange
from studybot_tui.worker import AssistantWorker, Crashed, Failed, Loaded, Progressed, Reindexed, Started

if TYPE_CHECKING:
    from studybot.assistant import Assistant

_WELCOME = "Ask a question about your course.\nEvery answer cites its page, line or minute."


class StudybotApp(App[None]):
    TITLE = "Studybot"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "page(-1)", "Earlier", priority=True),
        Binding("pagedown", "page(1)", "Later", priority=True),
        Binding("ctrl+q", "quit", "Quit", priority=True),
    ]

    def __init__(self, client: Client, watched: "Assistant | None" = None) -> None:
        super().__init__()
        self.worker = AssistantWorker(client, self.post_message, watched)
        self._skipped: list[FileProblem] = []
        self._exchanges: list[Exchange] = []
        self._status = Static("Studybot · loading the models; you can type meanwhile", id="status")
        self._welcome = Static(_WELCOME, id="welcome")
        self._conversation = VerticalScroll(self._welcome, id="conversation", can_focus=False)
        self._input = Input(placeholder="Ask a question", select_on_focus=False)

    def compose(self) -> ComposeResult:
        yield from (self._status, self._conversation, self._input, Footer())

    def on_mount(self) -> None:
        self.call_after_refresh(self.worker.start)

    def on_unmount(self) -> None:
        self.worker.stop()

    def action_page(self, direction: int) -> None:
        self._conversation.scroll_relative(y=direction * (self._conversation.size.height - 2), animate=False)

    async def on_input_submitted(self, message: Input.Submitted) -> None:
        try:
            question = checked_question(message.value)
        except InputError as error:
            self.notify(str(error), severity="warning", markup=False)
            return
        self._input.clear()
        self._welcome.display = False
        self._exchanges.append(Exchange(question))
        await self._conversation.mount(self._exchanges[-1])
        self.worker.ask(len(self._exchanges) - 1, question)
        self._follow()

    def on_loaded(self, message: Loaded) -> None:
        self._status.remove_class("problem")
        self._status.update(Content(f"Studybot · ready · {message.summary}"))

    def on_started(self, message: Started) -> None:
        self._exchanges[message.ticket].start()

    def on_progressed(self, message: Progressed) -> None:
        self._follow_if_near_the_end()
        self._exchanges[message.ticket].show(message.event)

    def on_failed(self, message: Failed) -> None:
        if message.ticket is None:
            self._status.add_class("problem")
            self._status.update(Content(str(message.error)))
            return
        exchange = self._exchanges[message.ticket]
        self._follow_if_near_the_end()
        exchange.fail(str(message.error))
        if not self._input.value:
            self._input.insert_text_at_cursor(exchange.question)

    def on_reindexed(self, message: Reindexed) -> None:
        news = message.news
        if isinstance(news, StudybotError):
            self.notify(str(news), severity="error", markup=False)
            return
        for problem in [problem for problem in news.skipped if problem not in self._skipped][:3]:
            self.notify(f"{problem.source}: {problem.reason}", severity="warning", markup=False)
        self._skipped = news.skipped
        if news.added or news.changed or news.removed:
            self.notify(f"Files added: {news.added}, changed: {news.changed}, removed: {news.removed}.")

    def on_crashed(self, message: Crashed) -> None:
        raise message.error

    def _follow_if_near_the_end(self) -> None:
        if self._conversation.max_scroll_y - self._conversation.scroll_y <= 3:
            self._follow()

    def _follow(self) -> None:
        # Anchoring a conversation that doesn't fill the screen would push it to the bottom.
        self.call_after_refresh(self._conversation.scroll_end, animate=False)


def run_app(client: Client, watched: "Assistant | None") -> None:
    # Made later, tqdm's process lock would want the real standard error, which Textual has taken by then.
    tqdm.get_lock()
    app = StudybotApp(client, watched)
    app.run()
    if not app.worker.has_stopped(patience_seconds=0.3):
        # Python aborts if it shuts down under a thread that is inside torch. The index survives that.
        sys.stdout.flush()
        os._exit(app.return_code or 0)
    sys.exit(app.return_code)
