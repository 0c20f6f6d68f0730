"""Finds where Typst's code, which follows a # in the text, begins and ends. None of it is run."""

import re
from typing import NamedTuple

RAW = r"(?P<fence>`{3,40}+)(?P<language>[\w+#-]*+)(?P<block>(?s:.*?))(?:(?P=fence)|\Z)|`(?P<raw>[^`]*+)`"
COMMENT = r"(?<!:)//.*+|/\*(?s:.*?)(?:\*/|\Z)"
MATHS = r"\$(?P<maths>(?:[^$\\]++|\\.)*+)\$"
STRING = r'"(?:[^"\\]++|\\.)*+"'
NAME = r"[^\W\d]\w*+(?:-\w++)*+"
_IN_TEXT = re.compile(rf"\\.|{RAW}|{COMMENT}|{MATHS}|[\[\]]|#[\w.-]*+[({{]")
_IN_CODE = re.compile(rf"{STRING}|{RAW}|{COMMENT}|{MATHS}|[][(){{}},;\n]")
_NAMED = re.compile(rf"({NAME})\s*:\s*")
_SPACE = re.compile(rf"(?:\s++|{COMMENT})*+")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}


class Stretch(NamedTuple):
    start: int
    end: int


class Argument(NamedTuple):
    name: str | None
    value: Stretch


def group_end(source: str, start: int, limit: int) -> int:
    """Past the bracket that closes the one at `start`. Square ones hold text, and the others code."""
    return _next_of(source, start + 1, limit, _CLOSERS[source[start]]) + 1


def statement_end(source: str, start: int, limit: int) -> int:
    return _next_of(source, start, limit, ";\n")


def arguments_at(source: str, at: int, limit: int) -> tuple[list[Argument], int]:
    """Those that follow a function's name, in round brackets and then in square ones, and their end."""
    arguments: list[Argument] = []
    while at < limit and source[at] in "([":
        end = min(group_end(source, at, limit), limit)
        arguments += (
            arguments_in(source, at + 1, end - 1) if source[at] == "(" else [Argument(None, Stretch(at, end))]
        )
        at = end
    return arguments, at


def arguments_in(source: str, start: int, end: int) -> list[Argument]:
    """Of what stands between a call's round brackets."""
    arguments = []
    while (space := _SPACE.match(source, start, end)) and (start := space.end()) < end:
        stop, named = _next_of(source, start, end, ","), _NAMED.match(source, start, end)
        start = named.end() if named else start
        arguments.append(
            Argument(named[1] if named else None, Stretch(start, start + len(source[start:stop].rstrip())))
        )
        start = stop + 1
    return arguments


def _next_of(source: str, at: int, limit: int, signs: str) -> int:
    """Outside any brackets, strings and comments. With none, `limit`."""
    pattern = _IN_TEXT if signs == "]" else _IN_CODE
    while at < limit and (found := pattern.search(source, at, limit)):
        if len(found[0]) == 1 and found[0] in signs:
            return found.start()
        opens = found[0] in _CLOSERS or found[0].startswith("#")
        at = group_end(source, found.end() - 1, limit) if opens else found.end()
    return limit
