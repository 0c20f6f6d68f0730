"""A page's lines of text, whether they were printed or recognised."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from studybot.readers.pdf.geometry import Box, Matrix
from studybot.readers.pdf.marks import Mark

_LABEL = re.compile(r"[A-Z][^.:]{2,50}:(?!\S)")
Omission = Literal["struck out", "formula", "picture", "character", "unclear", "cropped"]


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_level: bool = True
    highlighted: list[bool] = field(default_factory=list)  # for each word, if any is
    parts: list["Line"] = field(default_factory=list)  # between its wide gaps, if it has any
    is_stretched: bool = False  # its gaps are only the spaces of justified text
    is_formula: bool = False
    is_bold: bool = False
    opens_bold: bool = False
    cells: list[str] = field(default_factory=list)  # if it is a table's row
    is_header: bool = False

    @property
    def opens_with_label(self) -> bool:
        return self.opens_bold and _LABEL.match(self.text) is not None

    @property
    def pieces(self) -> list["Line"]:
        return self.parts or [self]


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    box: Box = field(default=Box(0, 0, 0, 0))
    marks: list[Mark] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    shapes: list[Box] = field(default_factory=list)
    as_shown: Matrix = field(default=Matrix())  # undoes the turn that made its text upright
    omitted: Counter[Omission] = field(default_factory=Counter)
    is_scan: bool = False  # it shows something, and has no text of its own to speak of
    is_recognised: bool = False
    is_damaged: bool = False
