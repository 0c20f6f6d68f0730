"""Markdown, as plain text under its headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from markdown_it.token import Token

from studybot.readers.blocks import placed_by_line, under_headings
from studybot.readers.left_out import LeftOut
from studybot.readers.list_numbers import labelled, numeral
from studybot.readers.markup.front_matter import has_front_matter, split_front_matter
from studybot.readers.markup.markdown_dialects import as_common_markdown
from studybot.readers.markup.markdown_inline import InlineText
from studybot.readers.markup.markdown_syntax import parse
from studybot.readers.markup.web_page import html_blocks
from studybot.readers.tables import table_blocks
from studybot.types import Block, BlockKind, Document, Location

_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
_FENCE_OR_TABLE = re.compile(r"^(?:```|\|? ?:?-{3,}+:? ?\| ?:?-{3})", re.MULTILINE)
_NOT_LANGUAGES = ("", "text", "txt", "plain", "plaintext")
_LIST_TYPE = re.compile(r'\s*\{:[^{}]*\btype="([aAiI])"')  # kramdown's, on the line after a list


def is_markdown(text: str, name: str) -> bool:
    if PurePath(name).suffix.lower() in _SUFFIXES:
        return True
    return bool(_HEADING.search(text) or _FENCE_OR_TABLE.search(text) or has_front_matter(text))


def read_markdown(text: str, left_out: LeftOut | None = None) -> Document:
    """`left_out` is the count of a file that the text is only a part of."""
    left_out = LeftOut() if left_out is None else left_out
    front = split_front_matter(text, left_out)
    reader = _Reader(as_common_markdown(front.body, left_out), left_out)
    blocks = under_headings([*front.blocks, *reader.blocks()])
    return Document(blocks=blocks, title=front.title or reader.title, warnings=left_out.warnings())


@dataclass
class _NumberedList:
    style: str
    written: str = ""
    number: int = 0

    def label(self, item: Token) -> str:
        """A number stays as written, unless it repeats the last and so leaves the counting to us."""
        self.number = self.number + 1 if item.info == self.written else int(item.info)
        self.written = item.info
        return numeral(self.number, self.style) + item.markup


class _Reader:
    def __init__(self, text: str, left_out: LeftOut) -> None:
        self.title: str | None = None
        self._lines, self._tokens, self._left_out = text.split("\n"), parse(text), left_out
        self._lists: list[_NumberedList] = []
        self._label = ""  # of an item whose first text is still to come

    def blocks(self) -> Iterator[Block]:
        for index, token in enumerate(self._tokens):
            line = _line_of(token)
            match token.type:
                case "ordered_list_open":
                    self._lists.append(_NumberedList(self._list_style(token)))
                case "ordered_list_close":
                    self._lists.pop()
                case "list_item_open" if token.info:
                    self._label = f"{self._label} {self._lists[-1].label(token)}".lstrip()
                case "list_item_close":
                    self._label = ""
                case "heading_open":
                    text = InlineText(self._left_out, marks_code=False).of(self._tokens[index + 1])
                    text = self._labelled(text.strip())
                    self.title = self.title or (text if token.tag == "h1" else None)
                    yield Block(text=text, location=Location(line=line), kind="heading")
                case "paragraph_open":
                    yield from self._paragraph(self._tokens[index + 1], line)
                case "table_open":
                    yield from self._table(index)
                case "fence" | "code_block":
                    yield Block(text=self._labelled("", alone=True), location=Location(line=line))
                    yield _code(token)
                case "display_maths":
                    yield Block(text=self._labelled(token.content), location=Location(line=line))
                case "html":
                    found = html_blocks(token.content, self._left_out)
                    yield from (block.model_copy(update={"location": Location(line=line)}) for block in found)

    def _labelled(self, text: str, alone: bool = False) -> str:
        label, self._label = self._label, ""
        return label if alone else labelled(label, text)

    def _list_style(self, opener: Token) -> str:
        start, end = opener.map or (0, 0)
        last = next((line for line in reversed(self._lines[start:end]) if line.strip()), "")
        stated = _LIST_TYPE.match(last)
        return stated[1] if stated else "1"

    def _paragraph(self, inline: Token, line: int) -> list[Block]:
        reader = InlineText(self._left_out)
        # A definition's line opens with a colon, under its term.
        text = self._labelled(reader.of(inline)).replace("\n: ", ":\n")
        lines = [(at, f"{part.strip()} ") for at, part in enumerate(text.split("\n"), line) if part.strip()]
        return placed_by_line(Block(text="", highlighted=reader.highlighted), lines)

    def _table(self, index: int) -> list[Block]:
        rows: list[tuple[list[str], Location]] = []
        while (token := self._tokens[index]).type != "table_close":
            if token.type == "tr_open":
                rows.append(([], Location(line=_line_of(token))))
            elif token.type == "inline":
                rows[-1][0].append(InlineText(self._left_out).of(token))
            index += 1
        return table_blocks(rows, has_header=any(cell.strip() for cell in rows[0][0]))


def _line_of(token: Token) -> int:
    return (token.map or [0])[0] + 1


def _code(token: Token) -> Block:
    language = token.info.strip().lower()
    # A fence's text starts on the line after its backticks.
    location = Location(line=_line_of(token) + (token.type == "fence"))
    if language in ("math", "{math}"):
        return Block(text=f"$${token.content.strip()}$$", location=location)
    kind: BlockKind = "lines" if language in _NOT_LANGUAGES else "code"
    return Block(text=token.content, location=location, kind=kind)
