"""Typst's text. Its compiler would need the document's packages and other files, so code is not run."""

import bisect
import re
import textwrap
from collections.abc import Iterator

from studybot.readers.left_out import PICTURE, STRUCK_OUT, LeftOut
from studybot.readers.list_numbers import whole_number
from studybot.readers.markup.paragraphs import Paragraphs
from studybot.readers.markup.typst_syntax import (
    COMMENT,
    MATHS,
    NAME,
    RAW,
    STRING,
    Argument,
    Stretch,
    arguments_at,
    arguments_in,
    group_end,
    statement_end,
)
from studybot.readers.tables import Grid
from studybot.text.notation import script
from studybot.text.spans import inline_code
from studybot.types import Block, Document, Location

_MARKUP = re.compile(
    rf"""\\u\{{(?P<code_point>[0-9a-fA-F]{{1,5}})\}}|\\(?P<escaped>\S)|(?P<url>https?://[^\s\]]++)|{RAW}|{MATHS}"""
    rf"|(?P<comment>{COMMENT})|(?P<blank>\n[ \t]*+(?=\n))|(?P<line_end>\n)|(?P<space>[~\\])|(?P<dash>---?)"
    rf"|(?:^|(?<=\[))[ \t]*+(?:(?P<heading>=++) |(?P<item>[-+/] |\d{{1,3}}\. ))"
    rf"|(?P<call>#(?={NAME}|[\[({{]))|<[\w:.-]++>|(?<![^\W_])[*_]|[*_](?![^\W_])",
    re.MULTILINE,
)
_FUNCTION = re.compile(rf"{NAME}(?:\.{NAME})*+")
_DEFINITION = re.compile(rf"let\s+({NAME})\s*=\s*")
_STRING, _NUMBER = re.compile(STRING), re.compile(r"-?[\d.]++(?=\s*(?://|$))")
_OWN_FUNCTION = re.compile(rf"let\s+({NAME})\(")
_STATEMENTS = ("theorem", "lemma", "corollary", "proposition", "definition", "example", "proof", "remark")
_TITLE_PAGE = re.compile(r'\b(title|subtitle|author|date|abstract):\s*+(?:"([^"]++)"|\[([^\[\]]++)\])')
_SILENT = re.compile(
    r"[hv]|(?:page|col|line|par)break|outline|cite|label|line|pause|bibliography|\w+\.[hv]line"
)
_UNREAD = {"image": PICTURE, "strike": STRUCK_OUT, "hide": "hidden passage", "include": "included file"}
_UNREAD |= dict.fromkeys(("if", "for", "while", "context"), "computed passage")
_SHOWN_ARGUMENTS = (None, "title", "caption", "body", "attribution")
_LONGEST_VALUE = 5000  # characters: each definition could double the last
_HEADING, _ITEM = Block(text="", kind="heading"), Block(text="")

_Piece = tuple[int, str | Block]  # with its offset. A block ends a paragraph, and an empty one opens another


def read_typst(text: str) -> Document:
    reader, out = _Reader(text), Paragraphs()
    words, line, is_heading = "", 1, False
    for offset, piece in (*reader.markup(Stretch(0, len(text))), (len(text), _ITEM)):
        if isinstance(piece, str) and piece != "\n":
            line, words = line if words.strip() else reader.line_at(offset), words + piece
            continue
        if is_heading:
            out.end(Block(text=words.strip(), kind="heading", location=Location(line=line)))
        else:
            out.add_line(line, words)
        words, is_heading = "", piece is _HEADING
        if isinstance(piece, Block):
            out.end(piece)
    return Document(blocks=out.blocks(), title=reader.title, warnings=reader.left_out.warnings())


class _Reader:
    def __init__(self, source: str) -> None:
        self.title: str | None = None
        self.left_out = LeftOut()
        self._source = source
        self._line_ends = [found.start() for found in re.finditer("\n", source)]
        self._values: dict[str, str] = {}
        self._own_functions: set[str] = set()

    def line_at(self, offset: int) -> int:
        return bisect.bisect_left(self._line_ends, offset) + 1

    def markup(self, stretch: Stretch) -> list[_Piece]:
        pieces: list[_Piece] = []
        counts: dict[int, int] = {}  # of numbered items, by their indentation
        at = stretch.start
        while found := _MARKUP.search(self._source, at, stretch.end):
            pieces.append((at, self._source[at : found.start()]))
            at = found.end()
            if found["call"]:
                at = self._code(at, stretch.end, pieces)
            elif found["item"]:
                depth = len(found[0]) - len(found["item"])
                counts = {above: count for above, count in counts.items() if above <= depth}
                counts[depth] = whole_number(found["item"][:-2], counts.get(depth, 0) + 1) * (
                    found["item"][0] not in "-/"
                )
                pieces += [(at, _ITEM), (at, f"{counts[depth]}. " * bool(counts[depth]))]
            else:
                if found["heading"] or (found["blank"] and self._source[at + 1 : at + 2].isalpha()):
                    counts = {}
                pieces.append((found.start(), self._shown(found)))
        return [*pieces, (at, self._source[at : stretch.end])]

    def _shown(self, found: re.Match[str]) -> str | Block:
        if found["block"] is not None:
            place = Location(line=self.line_at(found.start()))
            return Block(text=textwrap.dedent(found["block"]), kind="code", location=place)
        if found["heading"] or found["blank"]:
            return _HEADING if found["heading"] else _ITEM
        if found["raw"]:
            return inline_code(found["raw"].replace("\n", " "))
        if found["maths"]:  # without its dollar signs, since it isn't LaTeX
            return " ".join(found["maths"].split())
        if found["code_point"]:
            return chr(int(found["code_point"], 16))
        if found["dash"]:
            return "–" if found["dash"] == "--" else "—"
        return found["escaped"] or found["url"] or found["line_end"] or " " * bool(found["space"])

    def _code(self, start: int, limit: int, pieces: list[_Piece]) -> int:
        """Adds what the code at `start` shows, and returns its end."""
        source, function = self._source, _FUNCTION.match(self._source, start, limit)
        name, at = (function[0], function.end()) if function else ("", start)
        if name in ("let", "set", "show", "import", "include", "if", "for", "while", "context"):
            pieces += self._statement(name, Stretch(start, end := statement_end(source, at, limit)))
            return end + source.startswith(";", end)
        if source.startswith("{", start):
            self.left_out[_UNREAD["if"]] += 1
            return min(group_end(source, start, limit), limit)
        arguments, at = arguments_at(source, at, limit)
        if name in _UNREAD:
            self.left_out[_UNREAD[name]] += 1
        elif name in self._values and not arguments:
            pieces.append((start, self._values[name]))
        elif name in ("table", "grid"):
            pieces += [(start, block) for block in self._table(arguments)]
        elif not _SILENT.fullmatch(name) and not self._call(name, arguments, pieces):
            self.left_out["unknown command"] += 1
            pieces.append((start, " ".join(source[start - 1 : at].split())))
        return at

    def _statement(self, keyword: str, stretch: Stretch) -> Iterator[_Piece]:
        if keyword in _UNREAD:
            self.left_out[_UNREAD[keyword]] += 1
        elif definition := _DEFINITION.match(self._source, *stretch):
            number = _NUMBER.match(self._source, definition.end(), stretch.end)
            value = number[0] if number else self._text(Stretch(definition.end(), stretch.end))
            if 0 < len(value) < _LONGEST_VALUE:
                self._values[definition[1]] = value
        elif function := _OWN_FUNCTION.match(self._source, *stretch):
            self._own_functions.add(function[1])
        elif keyword in ("set", "show"):
            for field in _TITLE_PAGE.finditer(self._source, *stretch):
                text, place = field[2] or field[3], Location(line=self.line_at(field.start()))
                if field[1] == "title":
                    self.title = self.title or text
                else:
                    yield field.start(), Block(text=f"{field[1].capitalize()}: {text}", location=place)

    def _call(self, name: str, arguments: list[Argument], pieces: list[_Piece]) -> bool:
        """Most functions only style the text that they are given. False if this one was given none."""
        given = (self._content(one.value) for one in arguments if one.name in _SHOWN_ARGUMENTS)
        if not (contents := [content for content in given if content is not None]):
            return False
        at = arguments[0].value.start
        if name in ("super", "sub", "footnote", "raw"):
            text = _joined(contents[-1])
            forms = {"footnote": f" ({text})", "raw": inline_code(text)}
            pieces.append((at, forms.get(name) or script("^" if name == "super" else "_", text)))
        elif name in _STATEMENTS:
            named = f" ({_joined(contents[0])})" * (len(contents) > 1)
            pieces += [(at, _ITEM), (at, f"{name.capitalize()}{named}: ")]
            pieces += [piece for content in contents[len(contents) > 1 :] for piece in content]
        elif name == "heading":
            pieces += [(at, _HEADING), (at, _joined(contents[-1])), (at, _ITEM)]
        else:
            self.left_out["unknown command"] += name in self._own_functions  # which may add words
            for number, content in enumerate(contents[-1:] if name == "link" else contents):
                pieces += [(at, _ITEM)] * bool(number) + content
        return True

    def _content(self, value: Stretch) -> list[_Piece] | None:
        """None for a value that is no text, such as a length or a colour."""
        source, pieces = self._source, list[_Piece]()
        written = source[value.start : value.end].rstrip()
        if written.startswith("["):
            return self.markup(Stretch(value.start + 1, group_end(source, value.start, value.end) - 1))
        if written.startswith(("$", "`")):
            return self.markup(value)
        if _STRING.fullmatch(written):
            return [(value.start, re.sub(r'\\([\\"])', r"\1", written[1:-1]))]
        function = _FUNCTION.match(written)
        if function and (
            function[0] in (*_UNREAD, "table", "grid") or written in self._values or "[" in written
        ):
            self._code(value.start, value.end, pieces)
            return pieces
        return None

    def _text(self, value: Stretch) -> str:
        return _joined(self._content(value) or [])

    def _table(self, arguments: list[Argument]) -> list[Block]:
        stated = next((one.value for one in arguments if one.name == "columns"), Stretch(0, 0))
        written = self._source[stated.start : stated.end]
        if listed := re.fullmatch(r"(\(.*\))\s*(?:\*\s*(\d+))?", written, re.DOTALL):
            width = len(arguments_in(written, 1, len(listed[1]) - 1)) * whole_number(listed[2], 1)
        else:
            width = whole_number(written, 1)
        grid, places, row, column = Grid(), dict[int, Location](), 0, 0
        for value, rows, columns in self._cells(arguments):
            while (column := grid.first_free(row, column)) >= max(width, 1):
                row, column = row + 1, 0
            places.setdefault(row, Location(line=self.line_at(value.start)))
            content = self._content(value)
            grid.put(
                row,
                column,
                self._source[slice(*value)] if content is None else _joined(content),
                rows,
                columns,
            )
        return grid.blocks(places.__getitem__)

    def _cells(self, arguments: list[Argument]) -> Iterator[tuple[Stretch, int, int]]:
        """Each with the rows and columns that it spans."""
        for value in (one.value for one in arguments if one.name is None):
            written = self._source[slice(*value)]
            if part := re.match(r"\w+\.(?:header|footer)(?=[(\[])", written):
                yield from self._cells(arguments_at(self._source, value.start + part.end(), value.end)[0])
            elif written.startswith(".."):
                self.left_out[_UNREAD["if"]] += 1
            elif not re.match(r"\w+\.[hv]line", written):
                spans = (
                    re.match(rf"\w+\.cell\([^\[]*{kind}span:\s*(\d+)", written) for kind in ("row", "col")
                )
                rows, columns = (whole_number(span[1], 1) if span else 1 for span in spans)
                yield value, rows, columns


def _joined(pieces: list[_Piece]) -> str:
    texts = (piece if isinstance(piece, str) else f" {piece.text} " for _, piece in pieces)
    return "".join(texts).replace("\n", " ").strip()
