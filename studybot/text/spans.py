"""Finds the code and the formulas within a text. Nothing may cut, respace or reword them.

Code stands between backticks, as in Markdown, and a formula between LaTeX's delimiters.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from studybot.text.cleaning import one_line

CODE_KINDS = ("code", "lines")  # the kinds of block whose lines and spaces mean something

# Each has a bounded length, so that a text full of unclosed openers takes linear time. As in Pandoc, a $
# closes before a non-digit, so "$5 and $10" is no formula.
_SPAN = re.compile(
    r"""^(?P<fence>`{3,40})\n(?P<block>(?s:.{1,8000}?))\n(?P=fence)$
    | (?<!`)(?P<ticks>`{1,40}+)(?P<code>.{1,600}?)(?<!`)(?P=ticks)(?!`)
    | \$\$(?P<display>[^$]{1,2000}+)\$\$
    | \$(?P<inline>(?=\S)[^$`\n]{1,500}+(?<=\S)|\ (?=[^$`\n]{0,80}?\\[a-zA-Z]{2})[^$`\n]{1,500}+)\$(?!\d)
    | \\\((?P<round>.{1,500}?)\\\) | \\\[(?P<square>.{1,2000}?)\\\]""",
    re.VERBOSE | re.MULTILINE,
)
_ONLY_IN_LATEX = re.compile(r"\\[a-zA-Z]{2}|^\\[|{]|^[_^](?:\{|\d$)")
_CODE_OR_PROSE = re.compile(r"""["`@]|[-+*/:;,.=|(<]\s*$|^\s*[*/:;,.=?!)'>]|[a-z]{2} [a-z]{2}|[A-Z]{4}""")
_RELATION_OR_LETTER = re.compile(r"\w[_^]|=|^\s*[A-Za-z]\s*$")
_BACK_REFERENCE = re.compile(r"(?<!\\)\\[1-9]")  # to a \( group \) of a regular expression

SpanKind = Literal["block", "code", "inline", "display"]


class Span(NamedTuple):
    start: int  # with its delimiters
    end: int
    kind: SpanKind
    content: str

    @property
    def is_formula(self) -> bool:
        return self.kind in ("inline", "display")


def spans(text: str) -> Iterator[Span]:
    has_groups = bool(_BACK_REFERENCE.search(text))
    for found in _SPAN.finditer(text):
        form = found.lastgroup or ""
        if form in ("block", "code"):
            yield Span(*found.span(), "block" if form == "block" else "code", found[form])
        elif _is_maths(found, form) and not (form == "round" and has_groups):
            yield Span(*found.span(), "display" if form in ("display", "square") else "inline", found[form])


def _is_maths(found: re.Match[str], form: str) -> bool:
    """Shells, spreadsheets, prices and regular expressions use the same signs."""
    source, (start, end) = found[form], found.span()
    before, after = found.string[max(start - 1, 0) : start], found.string[end : end + 1]
    if _ONLY_IN_LATEX.search(source):
        return True
    if _CODE_OR_PROSE.search(source) or before.isalnum() or after.isalnum() or after in ("{", "(", "_"):
        return False
    if form in ("display", "inline"):
        return True
    return before not in ("/", "^", "'", '"') and bool(_RELATION_OR_LETTER.search(source))


def masked(text: str) -> str:
    """As long as the text, with the inside of each span made one word, so that no rule for prose cuts it."""
    parts, done = [], 0
    for span in spans(text):
        parts += [text[done : span.start + 1], "_" * (span.end - span.start - 2)]
        done = span.end - 1
    return "".join([*parts, text[done:]])


def tidy(text: str) -> str:
    """On one line and singly spaced, but for the spaces within inline code."""
    parts, done = [], 0
    for span in spans(text) if "`" in text else ():
        if span.kind == "code":
            parts += [re.sub(r"\s+", " ", text[done : span.start]), text[span.start : span.end]]
            done = span.end
    return "".join([*parts, re.sub(r"\s+", " ", text[done:])]).strip() if parts else one_line(text)


def inline_code(code: str) -> str:
    """Between more backticks than it holds in a row."""
    ticks = "`" * (_most_backticks(code) + 1)
    gap = " " * (code.startswith("`") or code.endswith("`"))
    return f"{ticks}{gap}{code}{gap}{ticks}" if code.strip() else code


def code_block(code: str) -> str:
    fence = "`" * max(3, _most_backticks(code) + 1)
    return f"{fence}\n{code}\n{fence}"


def _most_backticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)
