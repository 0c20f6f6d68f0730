"""reStructuredText, parsed by docutils. No other file is opened, and nothing is fetched."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import core, nodes
from docutils.parsers.rst import Directive, directives
from docutils.parsers.rst.languages import en

from studybot.readers.blocks import placed_by_line, under_headings
from studybot.readers.left_out import EMBEDDED, PICTURE, LeftOut
from studybot.readers.list_numbers import labelled, numeral, whole_number
from studybot.readers.tables import Grid
from studybot.text.notation import Term, running_text
from studybot.text.spans import inline_code
from studybot.types import Block, Document, Location

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 2,
    "warning_stream": False,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "line_length_limit": 1_000_000,
}
_DIRECTIVE = re.compile(r"^[ \t]*+\.\. ([\w:-]++)(?<=::)", re.MULTILINE)
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_ROLE = re.compile(r"(?::[\w-]+)+:`~?(.+?)(?:\s*<[^<>]+>)?`|`?(.+?)`?_{1,2}", re.DOTALL)
_CODE = ("code", "code-block", "sourcecode", "code-cell", "doctest", "testcode", "ipython")
_UNREAD = {
    "include": "included file",
    "literalinclude": "included file",
    "raw": EMBEDDED,
    "only": "conditional passage",
}
_UNSEEN = ("toctree", "index", "highlight", "currentmodule", "contents", "sectnum")
_NUMERALS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}


def read_restructured(text: str) -> Document:
    for name in {found[:-2].lower() for found in _DIRECTIVE.findall(text)}:
        if name not in en.directives or name in (*_CODE, *_UNREAD, *_UNSEEN, "math"):
            directives.register_directive(name, _Lenient)
    reader = _Reader()
    blocks = under_headings(reader.blocks(core.publish_doctree(text, settings_overrides=_SETTINGS)))
    title = blocks[0].text if blocks and blocks[0].kind == "heading" else None
    return Document(blocks=blocks, title=title, warnings=reader.left_out.warnings())


class _Lenient(Directive):
    """For the directives and options of Sphinx and its extensions, whose text docutils would drop."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name, lines = self.name.lower(), list(self.content)
        if name in _UNREAD or name in _UNSEEN:
            return [nodes.comment(unread=_UNREAD.get(name))]
        has_argument = bool(self.block_text.partition("\n")[0].partition("::")[2].strip())
        start = int(has_argument)
        if start < len(lines) and _OPTION.match(lines[start]):
            start = next((at for at in range(start, len(lines)) if not lines[at].strip()), len(lines))
        else:
            start = start if name in _CODE else 0
        argument = lines[:1] if has_argument and start and name not in _CODE else []
        if name in (*_CODE, "math"):
            body = "\n".join([*argument, *lines[start:]])
            node = nodes.math_block(text=body) if name == "math" else nodes.literal_block(text=body)
            node.line = self.content_offset + start + 1
            return [node]
        container = nodes.container("", *(nodes.paragraph(text=line) for line in argument))
        self.state.nested_parse(self.content[start:], self.content_offset + start, container)
        return [container]


class _Reader:
    def __init__(self) -> None:
        self.left_out = LeftOut()

    def blocks(self, node: Any) -> Iterator[Block]:
        place = Location(line=node.line or None)
        if isinstance(node, nodes.system_message):  # what could not be parsed is kept as it was written
            for source in node.findall(nodes.literal_block) if node["level"] > 2 else ():
                yield Block(text=source.astext(), kind="lines", location=Location(line=node.get("line")))
        elif isinstance(node, nodes.Invisible) and isinstance(node, nodes.Element):
            self.left_out.update(filter(None, [node.get("unread")]))
        elif isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
            if "system-messages" not in node.parent["classes"]:
                yield Block(
                    text=node.astext(), kind="heading", location=Location(line=node.line and node.line - 1)
                )
        elif isinstance(node, nodes.math_block):
            yield Block(text=f"$${node.astext().strip()}$$", location=place)
        elif isinstance(node, nodes.FixedTextElement):
            yield Block(text=node.astext(), kind="code", location=place)
        elif isinstance(node, nodes.TextElement | nodes.image):
            lines = [f"{line} " for line in running_text(self._terms(node)).split("\n")]
            yield from (
                placed_by_line(Block(text=""), [*enumerate(lines, node.line)])
                if node.line
                else [Block(text="".join(lines))]
            )
        elif isinstance(node, nodes.tgroup):
            yield from self._table(node)
        elif isinstance(node, nodes.enumerated_list):
            style = _NUMERALS.get(node["enumtype"], "1")
            for number, item in enumerate(node.children, whole_number(str(node.get("start")), 1)):
                yield from self._labelled(node["prefix"] + numeral(number, style) + node["suffix"], [item])
        elif isinstance(node, nodes.definition_list_item | nodes.field):
            yield from self._labelled(f"{self._text(node[0])}:", node.children[1:])
        elif isinstance(node, nodes.footnote | nodes.citation) and isinstance(node[0], nodes.label):
            yield from self._labelled(f"[note {node[0].astext()}]", node.children[1:])
        else:
            for child in node.children:
                yield from self.blocks(child)

    def _text(self, node: Any) -> str:
        return " ".join(block.text.strip() for block in self.blocks(node))

    def _labelled(self, label: str, parts: list[Any]) -> list[Block]:
        blocks = [block for part in parts for block in self.blocks(part)]
        if not blocks or blocks[0].kind != "prose":
            return [Block(text=label), *blocks]
        return [blocks[0].model_copy(update={"text": labelled(label, blocks[0].text)}), *blocks[1:]]

    def _terms(self, node: Any) -> Iterator[Term]:
        text = node.astext()
        if isinstance(node, nodes.image):
            self.left_out[PICTURE] += 1
        elif isinstance(node, nodes.literal):
            yield Term(inline_code(text.replace("\n", " ")) + "\n" * text.count("\n"))
        elif isinstance(node, nodes.math):
            yield Term(f"${text}$")
        elif isinstance(node, nodes.superscript | nodes.subscript):
            yield Term(text, "raised" if isinstance(node, nodes.superscript) else "lowered")
        elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            yield Term(f"[note {text}]")
        elif isinstance(node, nodes.problematic) and (role := _ROLE.fullmatch(text)):
            yield Term(role[1] or role[2])
        elif isinstance(node, nodes.Text):
            yield Term(text)
        else:
            for child in node.children:
                yield from self._terms(child)

    def _table(self, group: Any) -> list[Block]:
        grid, places = Grid(), {}
        parts = [part for part in group.children if part.tagname in ("thead", "tbody")]
        for number, row in enumerate(row for part in parts for row in part.children):
            column = 0
            places[number] = Location(
                line=next((one.line for one in row.findall(nodes.paragraph)), None) or None
            )
            for cell in row.children:
                column = grid.first_free(number, column)
                grid.put(
                    number, column, self._text(cell), cell.get("morerows", 0) + 1, cell.get("morecols", 0) + 1
                )
        return grid.blocks(places.__getitem__, has_header=len(parts) > 1)
