"""Shows the LaTeX in a text as Unicode, or as written where that isn't sure to say the same."""

import re

from studybot.text.latex_maths import unicode_maths

# As in Pandoc, a $ opens before a non-space and closes after one, so "$5 and $10" is no formula.
_FORMULA = re.compile(
    r"`[^`\n]{1,300}`|\$\$(?P<display>[^$]{1,600})\$\$|\$(?=\S)(?P<inline>[^$\n]{1,300})(?<=\S)\$(?!\d)"
    r"|\\\((?P<round>.{1,300}?)\\\)|\\\[(?P<square>.{1,600}?)\\\]"
)
_ONLY_IN_LATEX = re.compile(r"\\[a-zA-Z]{2}|^\\[|{]|^[_^](?:\{|\d$)")
_CODE_OR_PROSE = re.compile(r"""["`@]|[-+*/:;,.=|(<]\s*$|^\s*[*/:;,.=?!)'>]|[a-z]{2} [a-z]{2}|[A-Z]{4}""")
_RELATION_OR_LETTER = re.compile(r"\w[_^]|=|^\s*[A-Za-z]\s*$")


def readable(text: str) -> str:
    return _FORMULA.sub(_shown, text)


def _shown(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 1, 0) : found.start()]
    after = found.string[found.end() : found.end() + 1]
    if found.lastgroup is None or not _is_maths(found, before, after):
        return found[0]
    shown = unicode_maths(found[found.lastgroup])
    if shown is None:
        return found[0]
    if "/" in shown and after.isalnum():
        shown += " "
    # 2$\frac{1}{2}$ is not 21/2, and $a$$b$ may as well be two numbers.
    return f" {shown}" if shown[0].isdecimal() and (before.isalnum() or before == "$") else shown


def _is_maths(found: re.Match[str], before: str, after: str) -> bool:
    """Shells, spreadsheets, prices and regular expressions use the same signs."""
    source = found[found.lastgroup or 0]
    if _ONLY_IN_LATEX.search(source):
        return True
    if _CODE_OR_PROSE.search(source) or before.isalnum() or after.isalnum() or after in ("{", "(", "_"):
        return False
    return found.lastgroup in ("display", "inline") or bool(_RELATION_OR_LETTER.search(source))
