"""The Markdown parser: CommonMark with tables, and with rules for displayed maths and blocks of HTML."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from studybot.readers.markup.markdown_inline import inline_construct
from studybot.readers.markup.markdown_tables import hide_inner_bars, restore_inner_bars

_MAX_NESTING = 200  # a list takes two for each of its levels
_MAX_MATHS_LINES = 40
_HIDDEN_BLOCKS = {"<!--": "-->", "<style": "</style>", "<script": "</script>"}
_HTML_BLOCK = re.compile(r"<(table|pre|ol)[\s>](?![^<>]*markdown=)")


def parse(text: str) -> list[Token]:
    tokens = _parser().parse(text)
    # Past its limit the parser drops the rest of the file.
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise RecursionError
    return tokens


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """No address is ever followed, and a refused one would be left in the text."""
        return True


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False, "maxNesting": _MAX_NESTING})
    parser.enable(["table", "strikethrough"])
    parser.core.ruler.before("block", "hide_inner_bars", hide_inner_bars)
    parser.core.ruler.after("block", "restore_inner_bars", restore_inner_bars)
    parser.inline.ruler.before("escape", "construct", inline_construct)
    parser.block.ruler.before("fence", "display_maths", _display_maths, {"alt": ["paragraph"]})
    parser.block.ruler.before("fence", "hidden", _hidden_block, {"alt": ["paragraph"]})
    parser.block.ruler.before("fence", "html", _html_block, {"alt": ["paragraph"]})
    return parser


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


def _is_closed(state: StateBlock, start: int, closer: str) -> bool:
    if closer not in state.env:
        state.env[closer] = state.src.rfind(closer)
    return bool(state.env[closer] >= state.bMarks[start])


def _hidden_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Skips a comment, style or script, which unlike inline HTML may hold blank lines."""
    first = _line(state, start)
    closer = next((closer for opener, closer in _HIDDEN_BLOCKS.items() if first.startswith(opener)), None)
    if closer is None or (closer in first and not first.endswith(closer)):
        return False
    if not _is_closed(state, start, closer):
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


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Takes whole the elements whose structure matters: a table, a numbered list, preformatted text."""
    opener = _HTML_BLOCK.match(_line(state, start))
    if opener is None or not _is_closed(state, start, f"</{opener[1]}>"):
        return False
    if silent:
        return True
    depth, state.line = 0, start
    while state.line < end and (depth > 0 or state.line == start):
        line = _line(state, state.line)
        depth += line.count(f"<{opener[1]}") - line.count(f"</{opener[1]}>")
        state.line += 1
    token = state.push("html", "", 0)
    token.content, token.map = state.getLines(start, state.line, state.blkIndent, False), [start, state.line]
    return True
