"""Shows the LaTeX in a text as Unicode, or as written where that isn't sure to say the same."""

from studybot.text.latex_maths import unicode_maths
from studybot.text.spans import Span, spans


def readable(text: str, has_code: bool = False) -> str:
    """`has_code` is for lines of a program with no fence round them, as in a quote."""
    if has_code:
        return text
    parts, done = [], 0
    for span in spans(text):
        if span.is_formula and (shown := unicode_maths(span.content)):
            parts += [text[done : span.start], _set_apart(shown, span, text)]
            done = span.end
    return "".join([*parts, text[done:]])


def _set_apart(shown: str, span: Span, text: str) -> str:
    before, after = text[max(span.start - 1, 0) : span.start], text[span.end : span.end + 1]
    if "/" in shown and after.isalnum():
        shown += " "
    # 2$\frac{1}{2}$ is not 21/2, and $a$$b$ may as well be two numbers.
    return f" {shown}" if shown[0].isdecimal() and (before.isalnum() or before == "$") else shown
