"""Emacs's Org mode, as its export shows it."""

import itertools
import re
import textwrap
from collections.abc import Iterator
from pathlib import PurePath

from studybot.readers.left_out import HIDDEN, PICTURE, STRUCK_OUT, LeftOut
from studybot.readers.markup.paragraphs import Paragraphs
from studybot.readers.tables import table_blocks
from studybot.text.spans import inline_code
from studybot.types import Block, Document, Location

_OPENING = re.compile(r"\s*#\+(?:title|options|startup|author):", re.IGNORECASE)
_HEADING = re.compile(r"(\*+) +(?:(?:TODO|DONE) +)?(?:\[#\w\] +)?(.*)")
_TAGS = re.compile(r"(?<=\s)(?::[\w@#%]++)++:$")
_KEYWORD = re.compile(r"#\+(\w+)(?:\[[^\]]*\])?:\s*(.*)")
_BLOCK_EDGE = re.compile(r"#\+(begin|end)_(\w+)", re.IGNORECASE)
_ITEM = re.compile(r"[-+*] +|(?=\d{1,3}[.)] )")
_UNSEEN_LINE = re.compile(r"#(?: .*)?|:[\w-]+:|-{5,}")  # a comment, the edge of a drawer, or a rule
_SHOWN_KEYWORDS = ("subtitle", "author", "date", "caption", "description")
_UNSEEN_DRAWERS = (":properties:", ":logbook:")
_INLINE = re.compile(
    r"""(?P<maths>\$\$[^$]{1,2000}+\$\$ | \$(?!\s)[^$]{1,500}+(?<!\s)\$
        | \\\(.{1,500}?\\\) | \\\[.{1,2000}?\\\])
    | \[\[(?P<target>[^\[\]]{1,1000}+)\](?:\[(?P<label>[^\[\]]{1,1000}+)\])?\]
    | \[fn:(?P<note>[\w-]{0,40}+)(?::(?P<aside>[^\[\]]{1,1000}+))?\]
    | (?<![^\s({'"-])(?P<mark>[*/_+=~])(?P<marked>\S|\S.{0,500}?\S)(?P=mark)(?![^\s.,;:!?'")}\[-])
    | <<[^<>]{1,100}>> | \\\\$""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_PICTURE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)$", re.IGNORECASE)


def is_org(text: str, name: str) -> bool:
    return PurePath(name).suffix.lower() == ".org" or _OPENING.match(text) is not None


def read_org(text: str) -> Document:
    reader = _Reader(text)
    blocks = reader.blocks()
    return Document(blocks=blocks, title=reader.title, warnings=reader.left_out.warnings())


class _Reader:
    def __init__(self, text: str) -> None:
        self.title: str | None = None
        self.left_out = LeftOut()
        self._lines, self._at = text.split("\n"), 0
        self._out = Paragraphs()
        self._open: list[tuple[int, str]] = []  # a paragraph's lines, since a mark may span them

    def blocks(self) -> list[Block]:
        while self._at < len(self._lines):
            self._at += 1
            self._line(self._lines[self._at - 1], self._at)
        self._end()
        return self._out.blocks()

    def _line(self, whole: str, number: int) -> None:
        line, place = whole.strip(), Location(line=number)
        if heading := _HEADING.fullmatch(whole.rstrip()):
            self._heading(len(heading[1]), heading[2], place)
        elif edge := _BLOCK_EDGE.match(line):
            self._end(*self._block(edge[2].lower(), number) if edge[1].lower() == "begin" else ())
        elif keyword := _KEYWORD.fullmatch(line):
            name = keyword[1].lower()
            self.title = self.title or (self._inline(keyword[2]) if name == "title" else None)
            self.left_out["included file"] += name == "include"
            self._end(Block(text=self._inline(keyword[2]) if name in _SHOWN_KEYWORDS else "", location=place))
        elif line.lower() in _UNSEEN_DRAWERS:
            self._take_while(r"(?!\*+ |\s*:END:)")
        elif line.startswith("|"):
            self._end(*self._table([whole, *self._take_while(r"\s*\|")], number))
        elif line == ":" or line.startswith(": "):
            printed = (one.strip()[2:] for one in (whole, *self._take_while(r"\s*:(?: |$)")))
            self._end(Block(text="\n".join(printed), kind="lines", location=place))
        elif not line or _UNSEEN_LINE.fullmatch(line):
            self._end()
        elif item := _ITEM.match(line):
            self._end()
            self._open.append((number, line[item.end() :].replace(" :: ", ": ", 1)))
        else:
            self._open.append((number, line))

    def _take_while(self, pattern: str) -> list[str]:
        start, opening = self._at, re.compile(pattern, re.IGNORECASE)
        while self._at < len(self._lines) and opening.match(self._lines[self._at]):
            self._at += 1
        return self._lines[start : self._at]

    def _end(self, *following: Block) -> None:
        shown = self._inline("\n".join(line for _, line in self._open)).split("\n")
        for (number, _), line in zip(self._open, shown, strict=False):
            self._out.add_line(number, line)
        self._open = []
        self._out.end(*following)

    def _heading(self, depth: int, text: str, place: Location) -> None:
        tags = _TAGS.search(text)
        if text.startswith("COMMENT") or (tags and ":noexport:" in tags[0]):
            self.left_out[HIDDEN] += 1
            self._take_while(rf"(?!\*{{1,{depth}}} )")
        else:
            self._end(Block(text=self._inline(_TAGS.sub("", text)).strip(), kind="heading", location=place))

    def _block(self, kind: str, number: int) -> Iterator[Block]:
        """The text of any other kind, such as a quotation, is read as it comes."""
        if kind in ("src", "example", "comment", "export"):
            inside = textwrap.dedent("\n".join(self._take_while(rf"(?!\s*#\+end_{kind}|\*+ )")))
            if kind in ("comment", "export"):
                self.left_out[HIDDEN] += 1
            else:
                code = re.sub(
                    r"(?m)^([ \t]*+),(?=\*|#\+)", r"\1", inside
                )  # the comma escapes Org's own signs
                yield Block(
                    text=code, kind="code" if kind == "src" else "lines", location=Location(line=number + 1)
                )

    def _table(self, lines: list[str], first: int) -> list[Block]:
        rows = [
            ([*map(self._inline, line.strip()[1:].removesuffix("|").split("|"))], Location(line=number))
            for number, line in zip(itertools.count(first), lines)
            if not line.lstrip().startswith("|-")
        ]
        return table_blocks(rows, has_header=any(line.lstrip().startswith("|-") for line in lines[1:-1]))

    def _inline(self, text: str) -> str:
        """With as many lines as it had."""

        def replaced(found: re.Match[str]) -> str:
            shown = self._shown(found)
            return shown + "\n" * (found[0].count("\n") - shown.count("\n"))

        return _INLINE.sub(replaced, text)

    def _shown(self, found: re.Match[str]) -> str:
        if found["target"] and not found["label"] and _PICTURE_NAME.search(found["target"]):
            self.left_out[PICTURE] += 1
            return ""
        if found["target"]:
            return self._inline(found["label"] or "") or found["target"].lstrip("*")
        if found["note"] is not None:
            return f" ({self._inline(found['aside'])})" if found["aside"] else f" [note {found['note']}]"
        if found["mark"] in ("=", "~"):
            return inline_code(found["marked"].replace("\n", " "))
        if found["mark"] == "+":
            self.left_out[STRUCK_OUT] += 1
            return ""
        return found["maths"] or self._inline(found["marked"] or "")
