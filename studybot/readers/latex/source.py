"""LaTeX source that is read from its start, while macros and included files are put in front of the rest."""

import re
from dataclasses import dataclass

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import MAX_CHARACTERS

_MOST_INSERTIONS, _MOST_DEPTH = 300_000, 200
_LONGEST_RECURSION = 20_000  # characters, of a macro's text within its own
_SPACE = re.compile(r"(?:[ \t]++|%[^\n]*+\n|\n(?![ \t]*+\n))*+")
_TOKEN = re.compile(r"\\[a-zA-Z@]++|\\.|[^}]", re.DOTALL)
_GROUP_PART = re.compile(r"[^\\{}%\]]++|\\.|%[^\n]*+\n?|.", re.DOTALL)


@dataclass
class _Layer:
    text: str
    name: str
    at: int = 0


class Source:
    def __init__(self, text: str) -> None:
        self._layers = [_Layer(text, "")]
        self._insertions = self._inserted = 0
        self.line = 1  # in the main file

    def insert(self, text: str, name: str) -> None:
        self._insertions += 1
        self._inserted += len(text)
        runs_away = len(text) > _LONGEST_RECURSION and self.depth_in(name) > 2
        if runs_away or self._insertions > _MOST_INSERTIONS or self._inserted > MAX_CHARACTERS:
            raise UnreadableFileError(
                "The file's LaTeX macros expand to too much text.", "Add the compiled PDF in its place."
            )
        if len(self._layers) > _MOST_DEPTH:
            raise RecursionError
        self._layers.append(_Layer(text, name))

    def depth_in(self, name: str) -> int:
        """How many uses of a macro or file are open."""
        return sum(layer.name == name for layer in self._layers)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        layer = self._unread_layer()
        if found := pattern.match(layer.text, layer.at):
            layer.at = found.end()
            self.line += found[0].count("\n") if layer is self._layers[0] else 0
        return found

    def end_file(self) -> None:
        self._layers[-1].at = len(self._layers[-1].text)

    def opens(self, bracket: str) -> bool:
        layer = self._unread_layer()
        space = _SPACE.match(layer.text, layer.at)
        return layer.text.startswith(bracket, space.end() if space else layer.at)

    def argument(self) -> str:
        """A group without its braces, or else one token."""
        self.take(_SPACE)
        token = self.take(_TOKEN)
        return "" if token is None else self._until("}") if token[0] == "{" else token[0]

    def option(self) -> str | None:
        if not self.opens("["):
            return None
        self.take(_SPACE)
        self.take(_TOKEN)
        return self._until("]")

    def _until(self, closer: str) -> str:
        parts, depth = list[str](), 0
        while part := self.take(_GROUP_PART):
            if part[0] == closer and depth <= 0:
                return "".join(parts)
            depth += (part[0] == "{") - (part[0] == "}")
            parts.append("" if part[0].startswith("%") else part[0])
        raise UnreadableFileError(
            f"A LaTeX command's argument is never closed by {closer}.", "Correct it, or add the compiled PDF."
        )

    def _unread_layer(self) -> _Layer:
        at = len(self._layers) - 1
        while at and self._layers[at].at >= len(self._layers[at].text):
            at -= 1
        del self._layers[at + 1 :]
        return self._layers[at]
