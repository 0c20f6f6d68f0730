"""Small screens over another: a quote in its context, and asking for some text."""

from pathlib import Path
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from studybot.errors import InputError, StudybotError
from studybot.text.readable_maths import readable
from studybot.text.results import result_of
from studybot.types import Citation, SearchResult
from studybot_tui.background import in_background
from studybot_tui.open_course import OpenCourse
from studybot_tui.opening import open_source


class ContextDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p,left", "step(-1)", "Previous", key_display="p ←"),
        Binding("n,right", "step(1)", "Next", key_display="n →"),
        Binding("o", "open", "Open the source"),
        Binding("c", "copy", "Copy"),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(
        self, course: OpenCourse, origin: Citation | SearchResult, context: SearchResult | None = None
    ) -> None:
        """`context` is the passage that holds a citation's quote."""
        super().__init__()
        widest = context or origin
        self._course, self._origin, self._has_code = course, origin, widest.has_code
        self._passage = widest.quote if isinstance(widest, Citation) else widest.text
        self._quote = origin.quote if isinstance(origin, Citation) else origin.excerpt or ""
        self._heading, self._text = Static(classes="heading"), Static(id="context")
        self._link = Static(classes="aside")
        self._whole: list[SearchResult] = []  # its source, once a step has been taken
        self._at = 0

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._heading, self._text, self._link, classes="dialog")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._draw()

    async def action_step(self, step: int) -> None:
        try:
            self._whole = self._whole or await in_background(self._find_in_its_source)
        except StudybotError as error:
            self.notify(str(error), severity="warning", markup=False)
            return
        if not 0 <= self._at + step < len(self._whole):
            self.notify(f"That is the {'first' if step < 0 else 'last'} passage.")
            return
        self._at += step
        self._origin = self._whole[self._at]
        self._passage, self._has_code = self._origin.text, self._origin.has_code
        self._draw()

    def action_copy(self) -> None:
        quote = self._quote if self._quote in self._passage else ""
        self.app.copy_to_clipboard(f"“{quote or self._passage}” ({self._origin.place})")
        self.notify("Copied.")

    def _find_in_its_source(self) -> list[SearchResult]:
        whole = [*map(result_of, self._course.saved_work().passages_of(self._origin.source))]
        holders = [at for at, passage in enumerate(whole) if self._passage in passage.text]
        if not holders:
            raise InputError("The file has changed since.", "Open it from the library.")
        self._at = holders[0]
        return whole

    def _draw(self) -> None:
        before, quote, after = (
            self._passage.partition(self._quote) if self._quote else (self._passage, "", "")
        )
        marked = readable(quote, self._origin.has_code), "bold $text-accent on $accent 15%"
        self._heading.update(Content(self._origin.place))
        self._text.update(
            Content.assemble(readable(before, self._has_code), marked, readable(after, self._has_code))
        )
        self._link.update(Content(self._origin.url or ""))
        self._link.display = bool(self._origin.url)

    async def action_open(self) -> None:
        try:
            folder = (await in_background(self._course.saved_work)).folder
            open_source(self.app, folder, self._origin.source, self._origin.location, self._origin.url)
        except StudybotError as error:
            self.notify(str(error), severity="warning", markup=False)


class TextDialog(ModalScreen[list[str]]):
    """Gives what each of its boxes holds, once Enter is pressed in the last."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, *values: str, replaces: bool = False) -> None:
        """If it `replaces`, typing takes the place of a box's value, and doesn't add to it."""
        super().__init__()
        self._heading, self._boxes = title, [Input(value, select_on_focus=replaces) for value in values]

    def compose(self) -> ComposeResult:
        hint = Static("Enter goes on." if self._boxes[1:] else "Enter accepts it.", classes="aside")
        yield Vertical(
            Static(Content(self._heading), classes="heading"), *self._boxes, hint, classes="dialog"
        )
        yield Footer()

    def on_input_submitted(self, message: Input.Submitted) -> None:
        message.stop()
        if message.input is self._boxes[-1]:
            self.dismiss([box.value.strip() for box in self._boxes])
        else:
            self.focus_next()


async def path_asked(app: App[object], title: str, name: str) -> Path | None:
    typed = await app.push_screen_wait(TextDialog(title, str(Path.cwd() / name)))
    return Path(typed[0]).expanduser() if typed and typed[0] else None
