"""A document as one text with a paragraph a line, since formats cut an exercise into blocks in any way."""

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from studybot.text.spans import CODE_KINDS
from studybot.types import Block

NUMBER = r"(?:(?:Q(?:uestion)?|Problem|Exercise) ?\d{1,3}[.):]?|\(?\d{1,3}[.)]|\d{1,2}\.\d{1,2}\.?) "
KEY = (
    r"(?:\b(?i:(?:the )?(?:(?:correct|right) )?(?:answer|solution)s?(?: is:?(?= \(?[a-h]\b)| ?[:=–—]| -)"
    r"|(?:ans|key|correct|explanation):|ans\.))"
)
NUMBERED, ANSWER = re.compile(rf"[-•_ ]*+{NUMBER}"), re.compile(rf"[-•(\[ ]*+{KEY}")
# Something to do or to answer, which states nothing.
TASK = re.compile(
    r"(?:Explain|Describe|Define|Discuss|Calculate|Compute|Sketch|Draw|Shade|Show|Prove|Derive|Find|State|Give"
    r"|List|Name|Write|Compare|Identify|Determine|Estimate|Evaluate|Solve|Suggest|Outline|Justify|Plot)\b"
    r"|.*(?:\?|[(\[]\d+ (?:marks?|points?|pts)[)\]])$"
)


class Line(NamedTuple):
    start: int
    text: str
    block: Block  # its first

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def words(self) -> int:
        return len(self.text.split())


class Cut(NamedTuple):
    """Text that is not to be searched, but for the stretches of it that its exercise says are right."""

    start: int
    end: int
    question: str = ""
    right: tuple[tuple[int, int], ...] = ()


class Sheet:
    def __init__(self, blocks: list[Block]) -> None:
        self.starts: list[int] = []  # of each block
        pieces, firsts, length = [], [], 0
        for at, block in enumerate(blocks):
            joins = at > 0 and block.continues and block.kind == blocks[at - 1].kind
            pieces += [" " if joins else "\n", block.text]
            self.starts.append(length + 1)
            length += 1 + len(block.text)
            firsts += [] if joins else [at]
        self.text = "".join(pieces)
        ends = [*(self.starts[at] - 1 for at in firsts[1:]), length]
        self.lines: list[Line] = []
        for at, end in zip(firsts, ends, strict=False):
            start, whole = self.starts[at], self.text[self.starts[at] : end]
            if blocks[at].kind == "code":  # nothing in a program is an exercise's sign
                self.lines.append(Line(start, " " * len(whole), blocks[at]))
                continue
            for text in whole.split("\n") if blocks[at].kind in CODE_KINDS else [whole]:
                self.lines.append(Line(start, text, blocks[at]))
                start += len(text) + 1
        self._line_starts = [line.start for line in self.lines]

    def number_at(self, offset: int) -> int:
        """Of the line."""
        return bisect.bisect_right(self._line_starts, offset) - 1

    def after(self, number: int) -> Iterator[Line]:
        """The lines that follow on the same slide, or in the same cell."""
        own = self.lines[number].block
        for at in range(number + 1, len(self.lines)):
            block = self.lines[at].block
            if (block.location.slide, block.location.cell) != (own.location.slide, own.location.cell):
                return
            yield self.lines[at]
