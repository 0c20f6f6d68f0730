"""Does what TeX does before it sets any text: macros, conditions, comments and included files.

Code is taken out, since the parser that follows would take its signs for markup.
"""

import bisect
import re
from collections.abc import Mapping
from dataclasses import dataclass

from studybot.readers.latex.source import Source
from studybot.readers.latex.units import QUANTITIES, quantity
from studybot.readers.left_out import HIDDEN, LeftOut
from studybot.readers.list_numbers import whole_number
from studybot.text.cleaning import clean_text
from studybot.text.decoding import decode
from studybot.text.spans import inline_code

INLINE_CODE, DISPLAYED_CODE = "studybotverb", "studybotcode"  # their argument is an index into `code`
_NEXT = re.compile(
    r"\\(?P<command>[a-zA-Z@]++)|(?P<comment>%[^\n]*+(?:\n[ \t]*+(?!\n))?)|\\.?|[^\\%\n]++\n?|\n", re.S
)
_STAR, _EQUALS = re.compile(r"\*"), re.compile(r" ?=")
_PARAMETERS = re.compile(r"[^{\n]{0,100}+")
_DELIMITED = re.compile(r"\*?(?:\{((?:[^{}\n]|\{[^{}\n]*+\})*+)\}|([^\sa-zA-Z])(.*?)\2)")
_BARE_NAME = re.compile(r"[ \t]++([\w./-]++)")
_OVERLAY = re.compile(r" ?<[-+.,\d\s|@:()a-z]{1,40}>|\[<[^<>\n]{1,40}>\]")
_TAKES_OVERLAY = re.compile(
    r"item|only|alert|uncover|(?:in)?visible|onslide|alt|temporal|action|structure|note|emph|text(?:bf|it|color)"
    r"|color|includegraphics|frame(?:sub)?title|footnote"
)
_CODE_ENVIRONMENTS = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "alltt")
_MOST_NESTED_USES = 20  # of a macro in its own argument; any more is recursion
# The reader gives these their meaning, however a preamble restyles them.
_NEVER_REDEFINED = re.compile(
    r"(?:sub)*(?:section|paragraph)|chapter|part|item|begin|end|caption|maketitle|par"
)


@dataclass(frozen=True)
class _Macro:
    body: str
    count: int = 0
    default: str | None = None  # of the first argument, if that is optional


class Expansion:
    def __init__(self, text: str, included: Mapping[str, bytes], left_out: LeftOut) -> None:
        self.code: list[str] = []
        self._source, self._included, self._left_out = Source(text), included, left_out
        self._macros: dict[str, _Macro] = {}
        self._switches = {"iftrue": True, "iffalse": False}
        self._conditions: list[bool] = []  # of those that are open, whether each one's truth is known
        self._offsets, self._lines, pieces = [0], list[int](), list[str]()
        while True:
            line, found = self._source.line, self._source.take(_NEXT)
            if found is None:
                break
            piece = (
                self._command(found["command"]) if found["command"] else "" if found["comment"] else found[0]
            )
            # With a comment or a macro gone, a command's name must not run into the letters after it.
            if piece[:1].isalpha() and pieces and re.fullmatch(r"\\[a-zA-Z]+", pieces[-1]):
                piece = f" {piece}"
            if piece:
                pieces.append(piece)
                self._lines.append(line)
                self._offsets.append(self._offsets[-1] + len(piece))
        self.text = "".join(pieces)

    def line_at(self, offset: int) -> int:
        """In the main file, where included text has the line of its \\input."""
        return self._lines[min(bisect.bisect_right(self._offsets, offset), len(self._lines)) - 1]

    def _command(self, name: str) -> str:
        """What it leaves in the text."""
        source = self._source
        if _TAKES_OVERLAY.fullmatch(name):
            source.take(_OVERLAY)
        if name in self._macros:
            return self._expand(name)
        if name in ("begin", "end"):
            return self._environment(name, source.argument())
        if name in ("verb", "lstinline", "mintinline", "url", "path", "href"):
            return self._inline_code(name)
        if name in ("input", "include", "subfile"):
            self._include()
        elif name == "endinput":
            source.end_file()
        elif name in QUANTITIES and (
            source.option() is not None or source.opens("{") or name in ("si", "unit")
        ):
            source.insert(quantity(name, source), name)
        elif not (self._define(name) or self._condition(name)):
            return f"\\{name}"
        return ""

    def _expand(self, name: str) -> str:
        macro, source = self._macros[name], self._source
        if source.depth_in(name) > _MOST_NESTED_USES:
            del self._macros[name]
            return f"\\{name}"
        arguments = []
        if macro.default is not None:
            stated = source.option()
            arguments.append(macro.default if stated is None else stated)
        arguments += [source.argument() for _ in range(macro.count - len(arguments))]
        values = {"#": "#"} | {str(number): value for number, value in enumerate(arguments, 1)}
        source.insert(re.sub(r"(?<!\\)#([#\d])", lambda found: values.get(found[1], ""), macro.body), name)
        return ""

    def _define(self, command: str) -> bool:
        source = self._source
        if re.fullmatch(r"(?:new|renew|provide|DeclareRobust)[cC]ommand|(?:re)?newenvironment", command):
            source.take(_STAR)
            name = source.argument().strip()
            count, default = min(whole_number(source.option(), 0), 9), source.option()
            macro = _Macro(source.argument(), count, default)
            if command.endswith("environment"):
                self._macros |= {f"begin {name}": macro, f"end {name}": _Macro(source.argument())}
            elif command != "providecommand" or name[1:] not in self._macros:
                self._remember(name, macro)
        elif command in ("def", "gdef", "edef", "xdef"):
            name, found = source.argument(), source.take(_PARAMETERS)
            parameters, body = found[0].strip() if found else "", source.argument()
            if re.fullmatch(r"(?:#\d)*", parameters):  # not one whose arguments end at other signs
                self._remember(name, _Macro(body, parameters.count("#")))
        elif command == "let":
            name, _, other = source.argument(), source.take(_EQUALS), source.argument()
            if other[1:] in self._switches:
                self._switches[name[1:]] = self._switches[other[1:]]
            elif other != "\\relax":
                self._remember(name, self._macros.get(other[1:], _Macro(other)))
        elif command == "DeclareMathOperator":
            source.take(_STAR)
            self._remember(source.argument(), _Macro(f"\\operatorname{{{source.argument()}}}"))
        elif command == "newif":
            self._switches[source.argument()[1:]] = False
        else:
            return False
        return True

    def _remember(self, command: str, macro: _Macro) -> None:
        name = command.removeprefix("\\")
        # A wrapper round a command's old meaning, which \let has kept, would call itself.
        used = (self._macros.get(one) for one in re.findall(r"\\([a-zA-Z@]+)", macro.body))
        if not (_NEVER_REDEFINED.fullmatch(name) or _Macro(command) in used):
            self._macros[name] = macro

    def _condition(self, name: str) -> bool:
        """Both branches of a condition that can't be decided are read, and it stays as written."""
        setter = re.fullmatch(r"(.+)(true|false)", name)
        if name in self._switches:
            if self._switches[name] or self._skip_branch() == "else":
                self._conditions.append(True)
        elif setter and f"if{setter[1]}" in self._switches:
            self._switches[f"if{setter[1]}"] = setter[2] == "true"
        elif self._opens_condition(name):
            self._conditions.append(False)
            return False
        elif name == "else" and self._conditions[-1:] == [True]:
            self._conditions.pop()
            self._skip_branch()
        else:
            return name == "fi" and bool(self._conditions) and self._conditions.pop()
        return True

    def _opens_condition(self, name: str) -> bool:
        """Commands such as \\ifthenelse take their branches as arguments, and have no \\fi."""
        return name in self._switches or (
            name.startswith("if") and name != "iff" and not self._source.opens("{")
        )

    def _skip_branch(self) -> str:
        """Returns the command that ended it."""
        self._left_out[HIDDEN] += 1
        depth = 0
        while found := self._source.take(_NEXT):
            name = found["command"] or ""
            if depth == 0 and name in ("else", "fi"):
                return name
            depth += self._opens_condition(name) - (name == "fi")
        return ""

    def _include(self) -> None:
        bare = None if self._source.opens("{") else self._source.take(_BARE_NAME)
        name = bare[1] if bare else self._source.argument().strip()
        if name not in self._included or self._source.depth_in(f"file {name}"):
            self._left_out["included file"] += 1
            return
        text = clean_text(decode(self._included[name]))
        _, opens, body = text.partition("\\begin{document}")  # a subfile has a preamble of its own
        is_subfile = opens and "\\end{document}" in body
        self._source.insert(
            (body.partition("\\end{document}")[0] if is_subfile else text) + "\n", f"file {name}"
        )

    def _environment(self, command: str, name: str) -> str:
        if f"{command} {name}" in self._macros:
            self._expand(f"{command} {name}")
            return "\\par"
        if command == "begin" and (name in _CODE_ENVIRONMENTS or name == "comment"):
            options = r"(?:\[[^\]]*+\])?" + r"(?:\{[^{}\n]*+\})?" * (name == "minted")
            inside = self._source.take(
                re.compile(rf"{options}(.*?)(?:\\end\{{{re.escape(name)}\}}|\Z)", re.S)
            )
            self._left_out[HIDDEN] += name == "comment"
            return self._stored(DISPLAYED_CODE, inside[1]) if inside and name != "comment" else ""
        if command == "begin":
            self._source.take(_OVERLAY)
        return f"\\{command}{{{name}}}"

    def _inline_code(self, name: str) -> str:
        if name != "verb":
            self._source.option()
        if name == "mintinline":
            self._source.argument()
        found = self._source.take(_DELIMITED)
        if found is None or name == "href":  # whose text follows its address
            return ""
        text = found[1] or found[3] or ""
        return self._stored(INLINE_CODE, text if name == "url" else inline_code(text))

    def _stored(self, command: str, code: str) -> str:
        self.code.append(code)
        return f"\\{command}{{{len(self.code) - 1}}}"
