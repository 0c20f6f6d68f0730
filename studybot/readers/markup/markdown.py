"""Markdown, as plain text under its headings."""

import re
from pathlib import PurePath

from markdown_it.token import Token

from studybot.readers.markup.markdown_syntax import parse
from studybot.types import Block, BlockKind, Document, Location

_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
_FENCE_OR_TABLE = re.compile(r"^(?:```|\|? ?:?-{3,}+:? ?\| ?:?-{3})", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"---[ \t]*\n{1,3}(?=[\w-]+:|#.*\n[\w-]+:)((?:.*\n){1,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_NOT_LANGUAGES = ("", "text", "txt", "plain", "plaintext")


def is_markdown(text: str, name: str) -> bool:
    if PurePath(name).suffix.lower() in _SUFFIXES:
        return True
    return bool(_HEADING.search(text) or _FENCE_OR_TABLE.search(text) or _FRONT_MATTER.match(text))


def read_markdown(text: str) -> Document:
    title, body = _split_front_matter(text)
    tokens = parse(body)
    blocks: list[Block] = []
    heading = None
    for index, token in enumerate(tokens):
        kind: BlockKind
        if token.type == "heading_open":
            kind, content = "heading", _plain(tokens[index + 1])
            heading = content or heading
            title = title or (content if token.tag == "h1" else None)
        elif token.type == "paragraph_open":
            kind, content = "prose", _plain(tokens[index + 1])
        elif token.type == "tr_open":
            kind = "columns" if tokens[index - 1].type == "thead_open" else "row"
            content = _row_text(tokens, index)
        elif token.type in ("fence", "code_block"):
            kind, content = "lines" if token.info.strip().lower() in _NOT_LANGUAGES else "code", token.content
        elif token.type == "display_maths":
            kind, content = "prose", token.content
        else:
            continue
        # A fence's text starts on the line after its backticks.
        line = (token.map or [0])[0] + (2 if token.type == "fence" else 1)
        blocks.append(Block(text=content, location=Location(line=line, heading=heading), kind=kind))
    return Document(blocks=blocks, title=title)


def _split_front_matter(text: str) -> tuple[str | None, str]:
    front_matter = _FRONT_MATTER.match(text)
    if front_matter is None:
        return None, text
    title = _TITLE.search(front_matter[1])
    # Blank lines take its place, to keep the line numbers.
    body = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    return title[1].strip(" \t\"'>|") if title else None, body


def _row_text(tokens: list[Token], index: int) -> str:
    cells = []
    while tokens[index].type != "tr_close":
        if tokens[index].type == "inline":
            cells.append(_plain(tokens[index]))
        index += 1
    return " | ".join(cells) if any(cells) else ""


def _plain(inline: Token) -> str:
    pieces = []
    for child in inline.children or []:
        if child.type in ("softbreak", "hardbreak"):
            pieces.append(" ")
        else:
            pieces.append(_plain(child) if child.type == "image" else child.content)
    return "".join(pieces).strip()
