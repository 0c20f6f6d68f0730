"""Gathers the lines of a light markup, such as Org or Typst, into blocks."""

from studybot.readers.blocks import placed_by_line, under_headings
from studybot.types import Block


class Paragraphs:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._lines: list[tuple[int, str]] = []  # of the paragraph that is open

    def add_line(self, number: int, text: str) -> None:
        if text.strip():
            self._lines.append((number, f"{text.strip()} "))

    def end(self, *following: Block) -> None:
        if self._lines:
            self._blocks += placed_by_line(Block(text=""), self._lines)
        self._blocks += following
        self._lines = []

    def blocks(self) -> list[Block]:
        self.end()
        return under_headings(self._blocks)
