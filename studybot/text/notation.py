"""The one way that typeset maths is written on a line: `(a+b)/2`, `x_i^2`, `√(x)`, `overline(A+B)`.

Each format's reader turns its formula into terms, and `row` joins them so that neighbours can't merge.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

# A `word` is kept apart from letters beside it. `raised` and `lowered` are formatted runs of prose.
TermKind = Literal["plain", "word", "fraction", "script", "raised", "lowered"]

_NUMBER = r"\d+(?:\.\d+)?"
_BARE_SCRIPT = {"^": re.compile(rf"[-−]?{_NUMBER}|."), "_": re.compile(rf"{_NUMBER}|[^\W\d_]+|.")}
_OPEN_SCRIPT = re.compile(r"[_^][^_^()]+$")
_LOOSE_BEFORE, _LOOSE_AFTER = "=+-−±<>≤≥≈≠→,;:([{", "=+-−±<>≤≥≈≠→,;:.)]}"  # these bind less than a slash
_NOT_AN_EXPONENT = re.compile(r"st|nd|rd|th|TM|[®™©°†‡′″,.]*|\[[^\[\]]*\]")
_TYPED_FRACTION = re.compile(r"\^(\d+)[/⁄]_(\d+)")
_COMBINING = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "ddot": "\u0308"}
_MARKS = {
    "hat": "\u0302^ˆ",
    "tilde": "\u0303~˜",
    "bar": "\u0304ˉ",
    "overline": "\u0305¯‾―_",
    "dot": "\u0307˙.",
    "ddot": "\u0308¨",
    "vec": "\u20d7\u20d1→",
}
ACCENT_NAMES = {mark: name for name, marks in _MARKS.items() for mark in marks}


class Term(NamedTuple):
    text: str
    kind: TermKind = "plain"


def row(terms: Iterable[Term]) -> str:
    terms = [term for term in terms if term.text]
    solid = [at for at, term in enumerate(terms) if term.text.strip()]
    padded = [Term(""), *(terms[at] for at in solid), Term("")]
    for number, at in enumerate(solid):
        if terms[at].kind == "fraction":
            terms[at] = Term(_fraction_between(padded[number], terms[at].text, padded[number + 2]))
    pairs = itertools.pairwise([Term(""), *terms])
    return "".join(" " * _would_merge(previous, term) + term.text for previous, term in pairs)


def formula(terms: Iterable[Term]) -> Term:
    """A whole formula, to stand in running text."""
    return Term(" ".join(row(terms).split()), "word")


def running_text(terms: Iterable[Term]) -> str:
    """Prose with formulas in it, and with runs that are raised or lowered by their formatting."""
    joined: list[Term] = []
    for kind, group in itertools.groupby((term for term in terms if term.text), lambda term: term.kind):
        if kind not in ("raised", "lowered"):
            joined += group
            continue
        text = "".join(term.text for term in group)
        if _NOT_AN_EXPONENT.fullmatch(body := text.strip()):
            joined.append(Term(text))
        else:
            after = text[len(text.rstrip()) :]
            joined += [Term(script("^" if kind == "raised" else "_", body), "script"), Term(after)]
    return _TYPED_FRACTION.sub(r" \1/\2", row(joined))


def fraction(numerator: str, denominator: str) -> Term:
    return Term(f"{_grouped(numerator)}/{_grouped(denominator)}", "fraction")


def choose(upper: str, lower: str) -> Term:
    return Term(f"{_grouped(upper)} choose {_grouped(lower)}", "word")


def root(body: str, degree: str = "") -> Term:
    if degree.strip():
        return Term(f"({body.strip()})^(1/{_grouped(degree)})", "script")
    return Term(f"√({body.strip()})")


def script(sign: str, body: str) -> str:
    """`sign` is ^ or _."""
    body = body.strip().replace("–", "−")  # an en dash is often typed for a minus
    if not body or (sign == "^" and not body.strip("′″°")):
        return body
    return sign + (body if _BARE_SCRIPT[sign].fullmatch(body) else f"({body})")


def with_scripts(base: list[Term], scripts: str) -> list[Term]:
    if scripts and base and base[-1].kind in ("script", "fraction"):
        base = [Term(f"({row(base)})")]
    return [*base, Term(scripts, "script")] if scripts else base


def scripted(base: list[Term], below: str = "", above: str = "") -> list[Term]:
    return with_scripts(base, script("_", below) + script("^", above))


def accented(name: str, body: str) -> Term:
    """An overline is always spelled out: drawn over two letters in turn, it would look like one over both."""
    body = body.strip()
    if name in _COMBINING and len(body) == 1:
        return Term(unicodedata.normalize("NFC", body + _COMBINING[name]))
    return Term(f"{name}({body})", "word")


def matrix(rows: Iterable[Iterable[str]]) -> Term:
    return Term("; ".join(", ".join(cell.strip() for cell in cells) for cells in rows), "word")


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(rf"{_NUMBER}|.|√?\([^()]*\)", text) else f"({text})"


def _fraction_between(before: Term, text: str, after: Term) -> str:
    last, first = before.text.rstrip()[-1:], after.text.lstrip()[:1]
    ends_loosely = first in _LOOSE_AFTER
    if before.kind == "script":
        return f" ({text})"
    if last.isdecimal() and re.fullmatch(r"\d+/\d+", text):  # a mixed number
        return f" {text}" if ends_loosely else f" ({text})"
    return text if last in _LOOSE_BEFORE and ends_loosely else f"({text})"


def _would_merge(previous: Term, term: Term) -> bool:
    last, first = previous.text[-1:], term.text[0]
    if not first.isalnum() or term.kind == "script":
        return False
    if previous.kind == "script" and _OPEN_SCRIPT.search(previous.text):
        return not (last.isdecimal() and first.isalpha())  # H_2O is clear as it is
    return last.isalnum() and "word" in (previous.kind, term.kind)
