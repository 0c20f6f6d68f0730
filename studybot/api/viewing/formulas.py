"""Typesets the LaTeX in a text as MathML, or leaves it as written where that isn't sure to say the same."""

import html
import re
from xml.etree import ElementTree

from math_core import LatexError, LatexToMathML
from pydantic import Field

from studybot.text.spans import spans
from studybot.types import Value

# What both Chromium and Firefox draw. Without menclose, a term that is struck out would seem to stand.
_TAGS = """math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover
    mmultiscripts mprescripts mtable mtr mtd mstyle"""
_ATTRIBUTES = """display displaystyle scriptlevel mathvariant accent accentunder stretchy symmetric largeop
    movablelimits form lspace rspace minsize maxsize linethickness width columnspan style"""
_LAYOUT = re.compile(r"(?:(?:text-align|justify-items|padding|border|width)[\w-]*:[\w .%]+;?\s*)*")
# The converter would drop what follows a %, join two lines into one, or give equations numbers of its own.
_CHANGED = re.compile(
    r"(?<!\\)%|\\(?:[gex]?def|let|newcommand|renewcommand|[hm]space|m?kern|[hm]skip)(?![a-zA-Z])"
    r"|\\begin\{(?:align|alignat|equation|gather|multline|eqnarray)\}"
)
_ENVIRONMENT = re.compile(r"\\begin\{(.*?)\}.*\\end\{\1\}|\\substack\{.*\}", re.DOTALL)
_MOST_DEPTH = 30
_HTML_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)\w+;")


class MathNode(Value):
    """An element of MathML. A page builds it node by node, so that no text is ever parsed as markup."""

    tag: str
    attributes: dict[str, str]
    text: str
    children: list["MathNode"]


class TextPart(Value):
    text: str = Field(description="As written. A text's parts add up to it.")
    math: MathNode | None = None


class _UnsureError(Exception):
    """A browser might show the formula as something that it doesn't say."""


def typeset(text: str) -> list[TextPart]:
    parts, done = [], 0
    for span in spans(text):
        if span.is_formula and (math := _mathml(span.content, is_block=span.kind == "display")):
            written = text[span.start : span.end]
            parts += [TextPart(text=text[done : span.start]), TextPart(text=written, math=math)]
            done = span.end
    return [part for part in (*parts, TextPart(text=text[done:])) if part.text]


def _mathml(latex: str, is_block: bool) -> MathNode | None:
    if _CHANGED.search(latex) or "\\\\" in _ENVIRONMENT.sub("", latex):
        return None
    try:
        markup = LatexToMathML().convert_with_local_state(latex, displaystyle=is_block)
        math = _node(ElementTree.fromstring(_HTML_ENTITY.sub(lambda name: html.unescape(name[0]), markup)))
    except (LatexError, ElementTree.ParseError, UnicodeError, _UnsureError):
        return None
    return math if math.children else None


def _node(element: ElementTree.Element, depth: int = 0) -> MathNode:
    is_known = element.tag in _TAGS.split() and {*element.attrib} <= {*_ATTRIBUTES.split()}
    if not (is_known and _LAYOUT.fullmatch(element.get("style", ""))) or element.tail or depth > _MOST_DEPTH:
        raise _UnsureError
    children = [_node(child, depth + 1) for child in element]
    return MathNode(tag=element.tag, attributes=element.attrib, text=element.text or "", children=children)
