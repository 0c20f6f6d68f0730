"""What every screen has: the course, a title bar, and a way to make slow calls."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from studybot.errors import StudybotError
from studybot_tui.background import in_background
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.help import HelpDialog

Result = TypeVar("Result")


class CourseScreen(Screen[None]):
    # First in the footer, so that a narrow terminal still shows the way to the keys that it cuts off.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f1", "help", "Help")]

    def __init__(self, course: OpenCourse, title: str) -> None:
        super().__init__()
        self.course, self._name_shown = course, title
        self.bar = Static(Content.styled(title, "bold"), id="bar")
        self._said = "", False

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(self))

    def retitle(self, title: str) -> None:
        """Before it is shown."""
        self._name_shown, self.bar = title, Static(Content.styled(title, "bold"), id="bar")

    def say(self, text: str, is_problem: bool = False) -> None:
        self._said = text, is_problem
        self._fill_bar(text, is_problem)

    def show_progress(self, progress: str | None) -> None:
        """None brings back what the bar said before."""
        self._fill_bar(*((progress, False) if progress else self._said))

    def _fill_bar(self, text: str, is_problem: bool) -> None:
        self.bar.set_class(is_problem, "problem")
        self.bar.update(Content.assemble((self._name_shown, "bold"), f" · {text}" if text else ""))

    async def attempt(self, work: Callable[[], Result]) -> Result | None:
        """None after a fault, which the bar then explains."""
        try:
            return await in_background(work)
        except StudybotError as error:
            self.say(str(error), is_problem=True)
        except OSError as error:
            self.say(f"{error}. Check the path and its permissions.", is_problem=True)
        return None


class SideScreen(CourseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "app.pop_screen", "Back")]
