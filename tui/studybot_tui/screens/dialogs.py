"""Small screens over another: a quote in its context, and asking where to save."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from studybot.errors import StudybotError
from studybot.study.maths import readable
from studybot.types import Citation, SearchResult
from studybot_tui.background import in_background
from studybot_tui.open_course import OpenCourse
from studybot_tui.opening import open_source


class ContextDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open", "Open the source"),
        Binding("c", "copy", "Copy"),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, course: OpenCourse, origin: Citation | SearchResult, passage: str) -> None:
        super().__init__()
        self._course, self._origin, self._passage = course, origin, passage
        self._quote, self._url = (origin.quote, origin.url) if isinstance(origin, Citation) else ("", None)

    def compose(self) -> ComposeResult:
        before, quote, after = (
            self._passage.partition(self._quote) if self._quote else (self._passage, "", "")
        )
        with VerticalScroll(classes="dialog"):
            yield Static(Content(self._origin.place), classes="heading")
            marked = readable(quote), "bold $text-accent on $accent 15%"
            yield Static(Content.assemble(readable(before), marked, readable(after)), id="context")
            if self._url:
                yield Static(Content(self._url), classes="aside")
        yield Footer()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(f"“{self._quote or self._passage}” ({self._origin.place})")
        self.notify("Copied.")

    async def action_open(self) -> None:
        try:
            folder = (await in_background(self._course.saved_work)).folder
            open_source(self.app, folder, self._origin.source, self._origin.location, self._url)
        except StudybotError as error:
            self.notify(str(error), severity="warning", markup=False)


class PathDialog(ModalScreen[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, name: str) -> None:
        super().__init__()
        self._heading, self._proposed = title, Path.cwd() / name

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(self._heading, classes="heading")
            yield Input(str(self._proposed), select_on_focus=False)
        yield Footer()

    def on_input_submitted(self, message: Input.Submitted) -> None:
        message.stop()
        if message.value.strip():
            self.dismiss(Path(message.value.strip()).expanduser())
