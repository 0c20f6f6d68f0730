"""LaTeX source: its text under its sections, without the preamble or comments. Maths stays as written."""

import bisect
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from studybot.readers.blocks import under_headings
from studybot.readers.tables import table_blocks
from studybot.types import Block, Document, Location

_STRUCTURE = re.compile(
    r"^[ \t]*\\(?:documentclass|(?:sub){0,2}section\*?\{|begin\{(?:document|abstract|frame|itemize)\})",
    re.MULTILINE,
)
_MARKDOWN = re.compile(r"^(?:#{1,6} |```)", re.MULTILINE)
_SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "frametitle")
_VERBATIM = ("verbatim", "lstlisting")
_TABLES = ("tabular", "tabular*", "tabularx", "longtable")
_UNSEEN = ("comment", "tikzpicture", "thebibliography")
_MATHS = re.compile(r"(?:equation|align|gather|multline|eqnarray|displaymath|flalign)\*?")
_LABEL = re.compile(r"\\label\{[^}]*\}")
_COMMENT = re.compile(r"(?<!\\)%.*")
_BLANK_LINE = re.compile(r"(\n[ \t]*\n\s*)")
# Commands that the library doesn't know, with their arguments, and what each reads as.
_COMMANDS = {
    **dict.fromkeys(("cite", "citep", "citealp"), ("*[[{", "")),
    **dict.fromkeys(("citet", "textcite"), ("*[[{", "%(4)s")),
    **dict.fromkeys(("parencite", "autocite"), ("*[[{", "")),
    **dict.fromkeys(("ref", "eqref", "cref", "Cref", "autoref"), ("{", "(%s)")),
    **dict.fromkeys(("label", "index", "input", "include", "bibliography", "bibliographystyle"), ("{", "")),
    **dict.fromkeys(("vspace", "hspace"), ("*{", " ")),
    **dict.fromkeys(("cline", "cmidrule", "usetheme", "thanks", "color"), ("{", "")),
    **dict.fromkeys(("title", "author", "date", "includegraphics"), ("[{", "")),
    **dict.fromkeys(("texttt", "textsf", "mbox", "hl", "alert", "frametitle"), ("{", "%s")),
    **dict.fromkeys(("paragraph", "subparagraph"), ("*[{", "%(3)s ")),
    "caption": ("[{", "%(2)s"),
    "footnote": ("[{", " (%(2)s)"),
    "href": ("{{", "%(2)s"),
    "textcolor": ("{{", "%(2)s"),
    "multirow": ("{{{", "%(3)s"),
    "multicolumn": ("{{{", "%(3)s"),
    "textsuperscript": ("{", "^%s"),
    "maketitle": ("", ""),
    "today": ("", ""),
}


def is_latex(text: str, name: str) -> bool:
    if PurePath(name).suffix.lower() in (".tex", ".latex"):
        return True
    return bool(_STRUCTURE.search(text)) and not _MARKDOWN.search(text)


def read_latex(text: str) -> Document:
    return _Reader(text).read()


class _Reader:
    def __init__(self, source: str) -> None:
        from pylatexenc import latex2text, latexwalker, macrospec

        self._source = source
        self._line_ends = [found.start() for found in re.finditer("\n", source)]
        grammar = latexwalker.get_default_latex_context_db()
        grammar.add_context_category(
            "studybot",
            macros=[macrospec.MacroSpec(name, arguments) for name, (arguments, _) in _COMMANDS.items()],
            environments=[
                macrospec.EnvironmentSpec(name, arguments)
                for name, arguments in (
                    ("minipage", "[{"),
                    ("longtable", "[{"),
                    ("frame", "["),
                    ("column", "{"),
                )
            ],
            prepend=True,
        )
        self._nodes = latexwalker.LatexWalker(source, grammar, tolerant_parsing=True).get_latex_nodes()[0]
        readings = latex2text.get_default_latex_context_db()
        macros = [latex2text.MacroTextSpec(name, _reading(text)) for name, (_, text) in _COMMANDS.items()]
        for node in self._commands("newcommand", "renewcommand"):
            *_, name, count, _, body = node.nodeargd.argnlist
            if name and body and count is None:  # an abbreviation, such as the name of a paper's method
                meaning = latex2text.LatexNodes2Text(math_mode="verbatim").nodelist_to_text([body])
                macros.append(
                    latex2text.MacroTextSpec(name.latex_verbatim().strip("{\\}"), lambda _, m=meaning: m)
                )
        readings.add_context_category("studybot", macros=macros, prepend=True)
        self._converter = latex2text.LatexNodes2Text(readings, math_mode="verbatim", strict_latex_spaces=True)

    def read(self) -> Document:
        bodies = [node.nodelist for node in self._nodes if _environment(node) == "document"]
        title = next((self._text(node.nodeargd.argnlist[-1:]) for node in self._commands("title")), None)
        return Document(
            blocks=under_headings(self._blocks(bodies[0] if bodies else self._nodes)), title=title
        )

    def _commands(self, *names: str) -> list[Any]:
        return [node for node in self._nodes if _command(node) in names and node.nodeargd]

    def _text(self, nodes: list[Any]) -> str:
        return str(self._converter.nodelist_to_text([node for node in nodes if node]))

    def _at(self, position: int) -> Location:
        return Location(line=bisect.bisect_left(self._line_ends, position) + 1)

    def _blocks(self, nodes: list[Any]) -> Iterator[Block]:
        text, start = "", 0
        for piece, position in self._pieces(nodes):
            if isinstance(piece, str):
                start = start if text.strip() else position + len(piece) - len(piece.lstrip())
                text += piece
            else:
                yield Block(
                    text=re.sub(r"\s([.,;:)])", r"\1", " ".join(text.split())), location=self._at(start)
                )
                yield from piece
                text = ""

    def _pieces(self, nodes: list[Any]) -> Iterator[tuple[str | list[Block], int]]:
        """Running text, or whole blocks, which end the paragraph before them."""
        for node in nodes:
            command, environment = _command(node), _environment(node)
            if hasattr(node, "chars") or hasattr(node, "comment"):
                plain = (
                    node.chars
                    if hasattr(node, "chars")
                    else node.comment_post_space or self._break_after(node)
                )
                position = node.pos
                for number, part in enumerate(_BLANK_LINE.split(plain)):
                    yield [] if number % 2 else part, position
                    position += len(part)
            elif command in _SECTIONS and node.nodeargd:
                heading = self._text(node.nodeargd.argnlist[-1:])
                yield [Block(text=heading, location=self._at(node.pos), kind="heading")], node.pos
            elif command in ("item", "par", "caption"):
                yield [], node.pos
                yield self._text(node.nodeargd.argnlist[-1:] if node.nodeargd else []) + " ", node.pos
            elif _MATHS.fullmatch(environment):
                formula = _LABEL.sub("", "".join(part.latex_verbatim() for part in node.nodelist))
                yield f" ${_COMMENT.sub('', formula).strip()}$ ", node.pos
            elif environment:
                yield self._environment_blocks(node, environment), node.pos
            else:
                yield self._text([node]), node.pos
        yield [], 0

    def _break_after(self, comment: Any) -> str:
        return "\n" * (self._source[comment.pos + comment.len : comment.pos + comment.len + 1] != "\n")

    def _environment_blocks(self, node: Any, name: str) -> list[Block]:
        if name in _VERBATIM:
            inside = node.latex_verbatim().partition("\n")[2].rpartition("\\end")[0]
            return [Block(text=inside, location=self._at(node.pos), kind="code")]
        if name in _TABLES:
            return table_blocks(self._rows(node.nodelist))
        blocks, nodes = [], node.nodelist
        if name == "frame" and nodes and hasattr(nodes[0], "delimiters"):
            blocks.append(Block(text=self._text(nodes[:1]), location=self._at(node.pos), kind="heading"))
            nodes = nodes[1:]
        return [] if name in _UNSEEN else [*blocks, *self._blocks(nodes)]

    def _rows(self, nodes: list[Any]) -> Iterator[tuple[list[str], Location]]:
        cells = [""]
        for node in nodes:
            if _command(node) == "\\":
                yield cells, self._at(node.pos)
                cells = [""]
            elif getattr(node, "specials_chars", None) == "&":
                cells.append("")
            else:
                cells[-1] += self._text([node])
                span = re.match(r"\\multicolumn\{(\d\d?)\}", self._source[node.pos : node.pos + 20])
                cells += [""] * (int(span[1]) - 1 if span else 0)
        if nodes:
            yield cells, self._at(nodes[-1].pos)


def _command(node: Any) -> str:
    return str(getattr(node, "macroname", ""))


def _environment(node: Any) -> str:
    return str(getattr(node, "environmentname", ""))


def _reading(template: str) -> Any:
    """The library takes an empty template for none, and fills one with the command's arguments."""
    return template or (lambda _: "")
