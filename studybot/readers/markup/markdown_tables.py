"""Keeps the parser from cutting a row at a bar in a formula, and from dropping the cells left over."""

import re

from markdown_it.rules_core import StateCore

_INNER_BAR = "\x01"  # cleaned text holds no control characters
_RULE = re.compile(r"[ \t>]*+\|?+(?: *+:?-++:? *+\|)*+(?: *+:?-++:?)?+\s*+")
_SPAN = re.compile(
    r"\$\$[^$]{1,500}+\$\$|\$(?![\s|]\d|\s)[^$]{1,500}+(?<!\s)\$(?!\d)|`[^`]{1,500}+`|\[\[[^\[\]]{1,300}+\]\]"
)
_BAR = re.compile(r"(?<!\\)\|")


def hide_inner_bars(state: StateCore) -> None:
    lines, width = state.src.split("\n"), 0
    for number, line in enumerate(lines):
        if "|" not in line:
            width = 0
        elif width:
            lines[number] = _fitted(line, width)
        elif number and "-" in line and _RULE.fullmatch(line):
            width = len(_dividers(line)) + 1
            lines[number - 1] = _fitted(lines[number - 1], width)
    state.src = "\n".join(lines)


def restore_inner_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_INNER_BAR, "|")


def _dividers(line: str) -> list[int]:
    """The bars between cells, without those at the row's ends."""
    start, end = len(line) - len(line.lstrip(" \t>")), len(line.rstrip()) - 1
    return [bar.start() for bar in _BAR.finditer(line) if start < bar.start() < end]


def _fitted(line: str, width: int) -> str:
    if len(_dividers(line)) < width:
        return line
    line = _SPAN.sub(lambda span: _BAR.sub(_INNER_BAR, span[0]), line)
    characters = list(line)
    for surplus in _dividers(line)[width - 1 :]:
        characters[surplus] = _INNER_BAR
    return "".join(characters)
