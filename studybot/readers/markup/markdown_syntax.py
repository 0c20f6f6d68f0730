"""CommonMark with tables, and rules that keep maths and drop HTML.

The parser's own HTML rules are off, because they take `<eos>` for a tag.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Every pattern has a bounded length, so that a file full of unclosed openers takes linear time.
_MATHS = re.compile(
    r"\$\$[^$]{1,2000}+\$\$|\$(?!\s)[^$`]{1,500}+(?<!\s)\$(?!\d)|\$ [^$`]{1,500}+(?<= )\$(?!\d)"
)
_MAX_MATHS_LINES = 40
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|code|kbd|mark|small|big|img|ins|del"
_BREAKING_TAGS = (
    "br|hr|p|div|center|details|summary|figure|figcaption|table|thead|tbody|t[rdh]|[uo]l|li|h[1-6]"
)
_ATTRIBUTES = r"(?: +[\w-]{1,40}=[^<>]{0,2000}+| open)? ?/?"
_HTML = re.compile(
    rf"<!--(?:(?!<!--|-->).){{0,5000}}+-->|</?(?:{_INLINE_TAGS}|(?P<breaking>{_BREAKING_TAGS})){_ATTRIBUTES}>",
    re.DOTALL,
)
_HIDDEN_BLOCKS = {"<!--": "-->", "<style": "</style>", "<script": "</script>"}


def parse(text: str) -> list[Token]:
    return _parser().parse(text)


@cache
def _parser() -> MarkdownIt:
    # Text nested deeper than the limit is dropped, and the default allows only nine levels of lists.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 60}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "maths", _inline_maths)
    parser.inline.ruler.before("autolink", "markup", _inline_html)
    parser.block.ruler.before("fence", "display_maths", _display_maths, {"alt": ["paragraph"]})
    parser.block.ruler.before("fence", "hidden", _hidden_block, {"alt": ["paragraph"]})
    return parser


def _inline_maths(state: StateInline, silent: bool) -> bool:
    match = _MATHS.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.push("maths", "", 0).content = match[0]
    state.pos = match.end() if match else state.pos
    return match is not None


def _inline_html(state: StateInline, silent: bool) -> bool:
    match = _HTML.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.push("markup", "", 0).content = " " if match["breaking"] else ""
    state.pos = match.end() if match else state.pos
    return match is not None


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _display_maths(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keeps a formula's lines that start with `-`, `+` or `=` from becoming lists and headings."""
    lines = [_line(state, start)]
    if not lines[0].startswith("$$") or lines[0].count("$$") > 1:
        return False
    for number in range(start + 1, min(end, start + _MAX_MATHS_LINES)):
        lines.append(_line(state, number))
        if not lines[-1]:
            break
        if "$$" in lines[-1]:
            if not silent:
                token = state.push("display_maths", "", 0)
                token.content, token.map = " ".join(lines), [start, number + 1]
                state.line = number + 1
            return True
    return False


def _hidden_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Skips a comment, style or script, which unlike inline HTML may hold blank lines."""
    first = _line(state, start)
    closer = next((closer for opener, closer in _HIDDEN_BLOCKS.items() if first.startswith(opener)), None)
    if closer is None or (closer in first and not first.endswith(closer)):
        return False
    if closer not in state.env:
        state.env[closer] = state.src.rfind(closer)
    if state.env[closer] < state.bMarks[start]:
        return False
    if silent:
        return True
    last = next((number for number in range(start, end) if closer in _line(state, number)), end - 1)
    _, _, rest = _line(state, last).partition(closer)
    state.line = last + 1
    if rest.strip():
        state.push("paragraph_open", "p", 1).map = [last, last + 1]
        inline = state.push("inline", "", 0)
        inline.content, inline.children = rest.strip(), []
        state.push("paragraph_close", "p", -1)
    return True
