"""The app opens on the conversation. Each other screen is imported when it is first opened."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from tqdm import tqdm

from studybot.client import Client
from studybot.errors import StudybotError
from studybot.runtime.download_progress import Update, downloads_shown_by
from studybot.types import FileProblem, IndexReport
from studybot_tui.background import has_stopped, in_background
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import CourseScreen
from studybot_tui.screens.chat import ChatScreen

if TYPE_CHECKING:
    from studybot.assistant import Assistant

_BAR_CELLS = 20
_PLACES = {
    "search": "Search the course as you type (F2)",
    "library": "List the sources and what was left out, and index again (F3)",
    "cards": "Review flashcards, and export them for Anki (F4)",
    "lab": "Look inside attention, sampling, BERT and the KV cache (F5)",
    "quiz": "Answer questions on the whole course, and have them marked (F6)",
    "progress": "See your weak topics, and the cards that are due (F7)",
    "plan": "See what to revise each day before the exam, and export it to a calendar (F8)",
    "conversations": "Reopen or delete a saved conversation (Ctrl+O)",
}
_CHAT_COMMANDS = {
    "New conversation": ("new", "The present one stays saved (Ctrl+N)"),
    "Export the conversation": ("export", "As Markdown, with its citations"),
    "Save the answer as a card": ("save_card", "The latest, or the one whose source is chosen (Ctrl+S)"),
    "Scroll up": ("page(-1)", "Page Up"),
    "Scroll down": ("page(1)", "Page Down"),
}


class StudybotApp(App[None]):
    TITLE = "Studybot"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "visit('search')", "Search"),
        Binding("f3", "visit('library')", "Library"),
        Binding("f4", "visit('cards')", "Cards"),
        Binding("f5", "visit('lab')", "Lab"),
        Binding("f6", "visit('quiz')", "Quiz"),
        Binding("f7", "visit('progress')", "Progress", show=False),
        Binding("f8", "visit('plan')", "Plan"),
        Binding("ctrl+o", "visit('conversations')", "Conversations", show=False),
        Binding("ctrl+q", "quit", "Quit", priority=True),
    ]

    def __init__(self, client: Client, watched: "Assistant | None" = None) -> None:
        super().__init__()
        self.course, self._watched = OpenCourse(client), watched
        self.chat = ChatScreen(self.course)
        self._skipped: list[FileProblem] = []
        self._stopping = threading.Event()
        self._while_running = ExitStack()

    def get_default_screen(self) -> Screen[None]:
        return self.chat

    def on_load(self) -> None:
        self._while_running.enter_context(downloads_shown_by(self._download_bar))

    def on_mount(self) -> None:
        if self._watched:
            self.call_after_refresh(self._watch, self._watched)

    def on_unmount(self) -> None:
        self._stopping.set()
        self._while_running.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The other screens need the footer for their own keys."""
        return action != "visit" or self.screen is self.chat

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for place, purpose in _PLACES.items():
            yield SystemCommand(place.capitalize(), purpose, partial(self.action_visit, place))
        if screen is self.chat:
            for title, (action, purpose) in _CHAT_COMMANDS.items():
                yield SystemCommand(title, purpose, partial(self.chat.run_action, action))
        yield from super().get_system_commands(screen)

    async def action_visit(self, place: str) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        await self.push_screen(self._screen_for(place))

    def _screen_for(self, place: str) -> Screen[None]:
        if place == "search":
            from studybot_tui.screens.search import SearchScreen

            return SearchScreen(self.course)
        if place == "library":
            from studybot_tui.screens.library import LibraryScreen

            return LibraryScreen(self.course)
        if place == "cards":
            from studybot_tui.screens.cards import CardsScreen

            return CardsScreen(self.course)
        if place == "lab":
            from studybot_tui.screens.lab import LabScreen

            return LabScreen(self.course)
        if place == "quiz":
            from studybot_tui.screens.quiz import QuizScreen

            return QuizScreen(self.course)
        if place == "progress":
            from studybot_tui.screens.progress import ProgressScreen

            return ProgressScreen(self.course)
        if place == "plan":
            from studybot_tui.screens.plan import PlanScreen

            return PlanScreen(self.course)
        from studybot_tui.screens.conversations import ConversationsScreen

        return ConversationsScreen(self.course, self.chat.reopen)

    @contextmanager
    def _download_bar(self, announcement: str) -> Iterator[Update]:
        """Runs on the thread that downloads, so it only posts to the app."""

        def update(amount: str, share: float) -> None:
            bar = ("█" * int(share * _BAR_CELLS)).ljust(_BAR_CELLS, "░")
            self.call_later(self._show_progress, f"{bar} downloaded {amount}")

        self.call_later(self.notify, announcement, timeout=30, markup=False)
        try:
            yield update
        finally:
            self.call_later(self._show_progress, None)

    def _show_progress(self, progress: str | None) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, CourseScreen):
                screen.show_progress(progress)

    @work
    async def _watch(self, assistant: "Assistant") -> None:
        from studybot.indexing.watching import watch

        def tell(outcome: IndexReport | StudybotError) -> None:
            self.call_later(self._tell, outcome)

        await in_background(partial(watch, assistant, tell, self._stopping))

    def _tell(self, outcome: IndexReport | StudybotError) -> None:
        if isinstance(outcome, StudybotError):
            self.notify(str(outcome), severity="error", markup=False)
            return
        for problem in [problem for problem in outcome.skipped if problem not in self._skipped][:3]:
            self.notify(f"{problem.source}: {problem.reason}", severity="warning", markup=False)
        self._skipped = outcome.skipped
        if outcome.added or outcome.changed or outcome.removed:
            self.notify(
                f"Files added: {outcome.added}, changed: {outcome.changed}, removed: {outcome.removed}."
            )


def run_app(client: Client, watched: "Assistant | None") -> None:
    # Made later, tqdm's process lock would want the real standard error, which Textual has taken by then.
    tqdm.get_lock()
    app = StudybotApp(client, watched)
    app.run()
    if not has_stopped(patience_seconds=0.3):
        # Python aborts if it shuts down under a thread that is inside torch. The index survives that.
        sys.stdout.flush()
        os._exit(app.return_code or 0)
    sys.exit(app.return_code)
