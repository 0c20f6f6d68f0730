"""The lab: a tab for each experiment."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, TabbedContent

from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.lab_panes import PANES, Pane


class LabScreen(SideScreen):
    HELP = "Enter runs the experiment too, and Tab moves between its controls."
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "run", "Run"),
        Binding("ctrl+t", "next_tab", "Next tab"),
        Binding("ctrl+l", "step('layer')", "Layer"),
        Binding("ctrl+g", "step('head')", "Head"),
        Binding("pageup", "page(-1)", "Scroll up", show=False, priority=True),
        Binding("pagedown", "page(1)", "Scroll down", show=False, priority=True),
    ]

    def __init__(self, course: OpenCourse) -> None:
        super().__init__(course, "Lab")
        self._tabs, self._panes = TabbedContent(), [kind(course) for kind in PANES]

    @property
    def pane(self) -> Pane:
        return next((pane for pane in self._panes if pane.id == self._tabs.active), self._panes[0])

    def compose(self) -> ComposeResult:
        yield self.bar
        with self._tabs:
            yield from self._panes
        yield Footer(compact=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "step" or self.pane.counts is not None

    def on_tabbed_content_tab_activated(self) -> None:
        self.refresh_bindings()

    def action_run(self) -> None:
        self.pane.run()

    def action_step(self, unit: str) -> None:
        self.pane.step(unit)

    def action_page(self, direction: int) -> None:
        self.pane.scroller.scroll_relative(y=direction * (self.pane.scroller.size.height - 2), animate=False)

    def action_next_tab(self) -> None:
        following = self._panes[(self._panes.index(self.pane) + 1) % len(self._panes)]
        self.set_focus(None)  # or the focus would bring its own tab back
        self._tabs.active = following.id or ""
        self.call_after_refresh(following.query("Input, ScrollableContainer").first().focus)
