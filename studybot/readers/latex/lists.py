"""The numbers that LaTeX gives to list items, exam questions and theorems."""

import re
from collections import Counter
from dataclasses import dataclass

from studybot.readers.list_numbers import numeral, whole_number

_BY_DEPTH = (("1", "{}."), ("a", "({})"), ("i", "{}."), ("A", "{}."))
_EXAM_LISTS = {"questions": 0, "parts": 1, "subparts": 2, "choices": 3, "oneparchoices": 3}
_UNNUMBERED = ("itemize", "description")
_STYLES = {"arabic": "1", "alph": "a", "Alph": "A", "roman": "i", "Roman": "I"}
_COUNTERS = ("enumi", "enumii", "enumiii", "enumiv")
_STATEMENTS = "theorem lemma corollary proposition definition example exercise problem proof remark solution"


@dataclass
class _List:
    name: str
    style: str
    form: str  # with {} for the number
    number: int = 0


class Numbers:
    def __init__(self) -> None:
        self._open: list[_List] = []
        self._last: dict[int, int] = {}  # by depth: where the last list stopped
        self._statements = {name: (name.capitalize(), "") for name in _STATEMENTS.split()}  # word, counter
        self._counts: Counter[str] = Counter()

    @property
    def in_exam(self) -> bool:
        return any(one.name in _EXAM_LISTS for one in self._open)

    def open_list(self, name: str, options: str) -> bool:
        """False if the environment is no list."""
        if name not in ("enumerate", *_UNNUMBERED, *_EXAM_LISTS):
            return False
        depth = _EXAM_LISTS.get(name, sum(one.name == "enumerate" for one in self._open))
        style, form = _BY_DEPTH[min(depth, 3)]
        if stated := re.search(r"label *=([^,]*?)\\(arabic|[aA]lph|[rR]oman)\*([^,]*)", options):
            style, form = _STYLES[stated[2]], f"{_plain(stated[1])}{{}}{_plain(stated[3])}"
        elif "=" not in options and (
            stated := re.fullmatch(r"(.*?)(?<![a-z])([1aAiI])(?![a-z])(.*)", options)
        ):
            style, form = stated[2], f"{_plain(stated[1])}{{}}{_plain(stated[3])}"
        start = re.search(r"start *= *(\d{1,6})", options)
        number = int(start[1]) - 1 if start else self._last.get(len(self._open), 0) * ("resume" in options)
        self._open.append(_List(name, style, "" if name in _UNNUMBERED else form, number))
        return True

    def close_list(self) -> None:
        closed = self._open.pop()
        if closed.form:
            self._last[len(self._open)] = closed.number

    def next_item(self) -> str:
        if not self._open:
            return ""
        current = self._open[-1]
        current.number += 1
        return current.form.replace("{}", numeral(current.number, current.style))

    def set_counter(self, name: str, value: str) -> None:
        if name in (*_COUNTERS, "question") and self._open:
            self._open[-1].number = whole_number(value, self._open[-1].number)
        else:
            self._counts[name] = whole_number(value, self._counts[name])

    def define_statement(self, name: str, word: str, shared: str, is_counted: bool) -> None:
        counter = self._statements.get(shared, ("", ""))[1] if shared else name
        self._statements[name] = word, counter if is_counted else ""

    def next_statement(self, name: str) -> str:
        """Such as "Exercise 3", or nothing if the environment is no theorem or the like."""
        word, counter = self._statements.get(name, ("", ""))
        self._counts[counter] += 1
        return f"{word} {self._counts[counter]}" if counter else word


def _plain(latex: str) -> str:
    return re.sub(r"\\[a-zA-Z]+|[{}]", "", latex).replace("~", " ")
