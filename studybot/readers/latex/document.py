"""A LaTeX file's text under its sections, without the preamble or comments. Maths stays as written."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

from studybot.readers.blocks import placed_by_line, under_headings
from studybot.readers.latex.commands import arguments_of, parse, text_reader
from studybot.readers.latex.expansion import DISPLAYED_CODE, Expansion
from studybot.readers.latex.lists import Numbers
from studybot.readers.left_out import PICTURE, LeftOut
from studybot.readers.list_numbers import whole_number
from studybot.readers.tables import Grid
from studybot.text.spans import tidy
from studybot.types import Block, Document, Location

_STRUCTURE = re.compile(
    r"^[ \t]*\\(?:documentclass|(?:sub){0,2}section\*?\{|begin\{(?:document|abstract|frame|itemize)\})",
    re.MULTILINE,
)
_MARKDOWN = re.compile(r"^(?:#{1,6} |```)", re.MULTILINE)
_SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "frametitle")
_EXAM_ITEMS = ("question", "part", "subpart", "choice", "CorrectChoice")
_TABLES = ("tabular", "tabular*", "tabularx", "tabulary", "longtable")
_UNREAD = {
    "tikzpicture": PICTURE,
    "picture": PICTURE,
    "circuitikz": PICTURE,
    "thebibliography": "reference list",
}
_MATHS = re.compile(r"(?:equation|align|alignat|gather|multline|eqnarray|displaymath|flalign|math)\*?")
_LABEL = re.compile(r"\\label\{[^}]*\}")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_SPACES = re.compile(r"(`[^`\n]{1,600}+`)|\s+")  # this and the next pass over inline code
_SPACE_BEFORE_STOP = re.compile(r"(`[^`]{1,600}+`)|\s(?=[.,;:)](?:\s|$))")  # left by a citation that is gone

_Piece = tuple[int, str] | list[Block]  # running text with its line, or blocks, which end a paragraph


def is_latex(text: str, name: str) -> bool:
    if PurePath(name).suffix.lower() in (".tex", ".latex"):
        return True
    return bool(_STRUCTURE.search(text)) and not _MARKDOWN.search(text)


def read_latex(text: str, included: Mapping[str, bytes]) -> Document:
    left_out = LeftOut()
    return _Reader(Expansion(text, included, left_out), left_out).read()


class _Reader:
    def __init__(self, expansion: Expansion, left_out: LeftOut) -> None:
        self._expansion, self._left_out = expansion, left_out
        self._text, self._numbers = text_reader(expansion, left_out), Numbers()

    def read(self) -> Document:
        nodes = parse(self._expansion)
        body: list[Any] = next((node.nodelist for node in nodes if _environment(node) == "document"), [])
        title = None
        for node in (*nodes, *body):
            if _command(node) == "title":
                title = title or self._text(arguments_of(node)[-1:])
            elif _command(node) == "newtheorem" and len(arguments := arguments_of(node)) == 5:
                star, name, shared, word, within = (self._text([argument]) for argument in arguments)
                # One that is counted within sections is left without its number.
                self._numbers.define_statement(name, word, shared, is_counted=not (star or within))
        blocks = under_headings(self._blocks(self._pieces(body or nodes)))
        return Document(blocks=blocks, title=title, warnings=self._left_out.warnings())

    def _line(self, node: Any) -> int:
        return self._expansion.line_at(node.pos)

    def _heading(self, node: Any, title: list[Any]) -> list[Block]:
        return [Block(text=self._text(title), location=Location(line=self._line(node)), kind="heading")]

    def _blocks(self, pieces: Iterator[_Piece]) -> Iterator[Block]:
        lines: dict[int, list[str]] = {}
        for piece in (*pieces, list[Block]()):
            if isinstance(piece, tuple):
                lines.setdefault(piece[0], []).append(piece[1])
                continue
            joined = [
                (line, _SPACES.sub(lambda found: found[1] or " ", "".join(parts)))
                for line, parts in lines.items()
            ]
            for block in placed_by_line(Block(text=""), joined):
                yield block.model_copy(update={"text": _SPACE_BEFORE_STOP.sub(r"\1", tidy(block.text))})
            yield from piece
            lines = {}

    def _pieces(self, nodes: list[Any]) -> Iterator[_Piece]:
        previous: Any = None
        for node in nodes:
            if hasattr(node, "chars"):
                yield from self._characters(node)
            elif _environment(node):
                yield from self._environment(node)
            elif _is_group(node):
                # The arguments of an unknown command must not run together, and a script keeps its extent.
                is_script = (
                    getattr(previous, "chars", "").endswith(("^", "_")) and len(self._text([node])) > 1
                )
                if is_script or (_is_group(previous) and node.nodelist and previous.nodelist):
                    yield self._line(node), f"({self._text([node])})" if is_script else " "
                if not is_script:
                    yield from self._pieces(node.nodelist)
            else:
                yield from self._command(node)
            previous = node

    def _characters(self, node: Any) -> Iterator[_Piece]:
        for part in re.finditer(r"\n[ \t]*+\n\s*+|[^\n]++|\n", node.chars):
            yield (
                []
                if _BLANK_LINE.match(part[0])
                else (self._expansion.line_at(node.pos + part.start()), part[0])
            )

    def _command(self, node: Any) -> Iterator[_Piece]:
        name, arguments, line = _command(node), arguments_of(node), self._line(node)
        if name in _EXAM_ITEMS and self._numbers.in_exam:
            yield from ([], (line, f"{self._numbers.next_item()} "))
        elif name in _SECTIONS and (title := arguments[-1:]):
            yield self._heading(node, title)
        elif name == "item":
            yield from ([], (line, f"{self._text(arguments) or self._numbers.next_item()} "))
        elif name == "par":
            yield []
        elif name in ("caption", "framesubtitle", "note"):
            yield from ([], (line, self._text([node])), [])
        elif name == DISPLAYED_CODE:
            code = self._expansion.code[int(self._text(arguments))]
            yield [Block(text=code, location=Location(line=line), kind="code")]
        elif name == "setcounter":
            self._numbers.set_counter(self._text(arguments[1:2]), self._text(arguments[2:]))
        else:
            yield line, self._text([node])

    def _environment(self, node: Any) -> Iterator[_Piece]:
        name, nodes, arguments = _environment(node), node.nodelist, arguments_of(node)
        if _MATHS.fullmatch(name):
            formula = _LABEL.sub("", "".join(part.latex_verbatim() for part in nodes))
            yield self._line(node), f" ${formula.strip()}$ "
            return
        yield []
        options = "".join(one.latex_verbatim()[1:-1] for one in arguments[:1] if one is not None)
        if name in _UNREAD:
            self._left_out[_UNREAD[name]] += 1
        elif name in _TABLES:
            yield self._table(nodes)
        elif self._numbers.open_list(name, options):
            yield from self._pieces(nodes)
            self._numbers.close_list()
        elif name == "frame" and nodes and _is_group(nodes[0]):
            yield self._heading(node, nodes[:1])
            subtitle = nodes[1:2] if nodes[1:] and _is_group(nodes[1]) else []
            yield from (*self._pieces(subtitle), [], *self._pieces(nodes[1 + len(subtitle) :]))
        else:
            label = self._numbers.next_statement(name)
            title = self._text(arguments) if label or name.endswith("block") else ""
            if label or title:
                yield self._line(node), f"{label} ({title}): " if label and title else f"{label or title}: "
            yield from self._pieces(nodes)
        yield []

    def _table(self, nodes: list[Any]) -> list[Block]:
        rows: list[list[list[Any]]] = [[[]]]  # each cell's nodes
        captions = []
        for node in nodes:
            if _command(node) in ("\\", "tabularnewline"):
                rows.append([[]])
            elif getattr(node, "specials_chars", None) == "&":
                rows[-1].append([])
            elif _command(node) == "caption":
                captions.append(Block(text=self._text([node]), location=Location(line=self._line(node))))
            else:
                rows[-1][-1].append(node)
        grid, lines = Grid(), {}
        for number, cells in enumerate(rows):
            column = 0
            for cell in cells:
                source = "".join(part.latex_verbatim() for part in cell)
                width, height = _span(source, "multicolumn"), _span(source, "multirow")
                # A negative height reaches upwards.
                grid.put(
                    min(number, max(number + height + 1, 0)), column, self._text(cell), abs(height), width
                )
                column += width
                if cell:
                    lines[number] = self._expansion.line_at(
                        cell[-1].pos + len(cell[-1].latex_verbatim().rstrip()) - 1
                    )
        return captions + grid.blocks(lambda row: Location(line=lines.get(row)))


def _span(cell: str, command: str) -> int:
    stated = re.search(rf"\\{command}(?:\[\w\])?\s*\{{?(-?\d{{1,3}})", cell)
    return whole_number(stated[1], 1) or 1 if stated else 1


def _command(node: Any) -> str:
    return str(getattr(node, "macroname", ""))


def _environment(node: Any) -> str:
    return str(getattr(node, "environmentname", ""))


def _is_group(node: Any) -> bool:
    return getattr(node, "delimiters", None) == ("{", "}")
