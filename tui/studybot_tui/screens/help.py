"""Every key of a screen, read from its bindings, so that none can be left out."""

from collections.abc import Iterator
from typing import Any, ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widgets import Footer, Static

_NAMES = {"pageup": "Page Up", "pagedown": "Page Down", "up": "↑", "down": "↓", "left": "←", "right": "→"}


class HelpDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1", "dismiss", "Back")]

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__()
        self._explained = screen

    def compose(self) -> ComposeResult:
        screen = self._explained
        with VerticalScroll(classes="dialog", id="help"):
            yield Static("On this screen", classes="heading")
            if screen.HELP:
                yield Static(Content(f"{screen.HELP}\n"))
            yield Static(_table([*dict.fromkeys(map(type, screen.walk_children(with_self=True)))]))
            yield Static("\nOther screens, which open from the conversation", classes="heading")
            yield Static(_table([type(self.app)], ("Ctrl+P", "Every command, and the light or dark theme")))
        yield Footer(compact=True)


def _key_names(binding: Binding) -> str:
    keys = binding.key.split(",")
    return ", ".join(_NAMES.get(key) or (key.title() if len(key) > 1 else key) for key in keys)


def _table(kinds: list[type[DOMNode]], *more: tuple[str, str]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", width=10)
    table.add_column()
    for row in dict.fromkeys([*_own_keys(kinds), *more]):
        table.add_row(*map(Text, row))
    return table


def _own_keys(kinds: list[type[DOMNode]]) -> Iterator[tuple[str, str]]:
    """Textual's own, such as those that edit a line, are as in any program."""
    for own in (base for kind in kinds for base in kind.__mro__ if base.__module__.startswith("studybot")):
        for binding in vars(own).get("BINDINGS", ()):
            yield _key_names(binding), ": ".join(filter(None, [binding.description, binding.tooltip]))
