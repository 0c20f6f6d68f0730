"""A LaTeX formula in the notation of `notation.py`, with Unicode's own scripts where it has them.

pylatexenc supplies the symbols. Its converter is not used, since it drops bars and the degree of a root.
"""

import re
import unicodedata
from collections import deque
from functools import cache

from studybot.text import notation
from studybot.text.notation import Term, row

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\s+|.", re.DOTALL)
_SMALL_FORMS = {
    "^": dict(zip("0123456789+-−=()T⊤injkmtxabd∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵀᵀⁱⁿʲᵏᵐᵗˣᵃᵇᵈ°", strict=True)),
    "_": dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
}
_SPACED = "≤≥≈≠∈→×·∪∩"
_FUNCTIONS = """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf ker lg lim ln log
    max min Pr sec sin sinh sup tan tanh"""
_SYMBOLS = {
    **{sign: sign for sign in "{}%$&#_"},
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("!", "displaystyle", "textstyle", "limits", "nolimits", "nonumber"), ""),
    **dict.fromkeys(("|", "Vert", "lVert", "rVert"), "‖"),
    **dict.fromkeys(("mid", "vert", "lvert", "rvert"), "|"),
    **{"top": "⊤", "hbar": "ℏ", "to": "→", "ne": "≠", "neg": "¬", "land": "∧", "lor": "∨", "prime": "′"},
}
_SIZES = re.compile(r"left|right|middle|[bB]igg?[lrm]?")
_ACCENTS = {
    **{name: name for name in ("hat", "tilde", "bar", "dot", "ddot", "vec", "overline", "underline")},
    **{"widehat": "hat", "widetilde": "tilde", "overrightarrow": "vec"},
}
_ALPHABETS = {"mathbb": "doublestruck", "mathcal": "script", "mathbf": "bold", "boldsymbol": "bold"}


class _UnsureError(Exception):
    """The formula holds something that has no faithful form on one line."""


def unicode_maths(source: str) -> str | None:
    """None unless every part of it can be shown for what it is."""
    try:
        return notation.formula(_Parser(source).terms()).text or None
    except (_UnsureError, RecursionError):
        return None


class _Parser:
    def __init__(self, source: str) -> None:
        self._tokens = deque(_TOKEN.findall(source))

    def terms(self, closer: str = "") -> list[Term]:
        atoms: list[list[Term]] = []
        while self._next() != closer:
            if self._next() in _SMALL_FORMS:
                while atoms and not row(atoms[-1]).strip():
                    atoms.pop()
                atoms.append(notation.with_scripts(atoms.pop() if atoms else [], self._scripts()))
            else:
                atoms.append(self._atom())
        if closer:
            self._take()
        return [term for atom in atoms for term in atom]

    def _next(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def _take(self) -> str:
        if not self._tokens:
            raise _UnsureError
        return str(self._tokens.popleft())

    def _skip_space(self) -> None:
        if self._next().isspace():
            self._take()

    def _argument(self) -> list[Term]:
        self._skip_space()
        return self._atom()

    def _scripts(self) -> str:
        bodies: dict[str, str] = {}
        while self._next() in _SMALL_FORMS:
            if (sign := self._take()) in bodies:
                raise _UnsureError
            bodies[sign] = row(self._argument())
        return "".join(_script(sign, bodies[sign]) for sign in "_^" if sign in bodies)

    def _atom(self) -> list[Term]:
        token = self._take()
        if token == "{":
            return self.terms("}")
        if token in ("}", "&", "#", "^", "_", "\\"):
            raise _UnsureError
        if token.startswith("\\"):
            return self._command(token[1:])
        return [Term(" " if token == "~" else token)]

    def _command(self, name: str) -> list[Term]:
        if name in ("frac", "dfrac", "tfrac"):
            return [notation.fraction(row(self._argument()), row(self._argument()))]
        if name == "binom":
            return [Term(f"({notation.choose(row(self._argument()), row(self._argument())).text})")]
        if name == "sqrt":
            self._skip_space()
            degree = self._take() and row(self.terms("]")) if self._next() == "[" else ""
            return [notation.root(row(self._argument()), degree)]
        if name in _ACCENTS:
            return [notation.accented(_ACCENTS[name], row(self._argument()))]
        if name in _ALPHABETS:
            return [Term(_in_alphabet(row(self._argument()), _ALPHABETS[name]))]
        if name in ("mathrm", "mathit", "mathsf"):
            return self._argument()
        if name in ("text", "textrm", "textit", "textbf", "mbox", "operatorname"):
            return [Term(self._words(), "word")]
        if _SIZES.fullmatch(name):
            return [term for term in self._argument() if term.text != "."]
        if name in _FUNCTIONS.split():
            return [Term(name, "word")]
        symbol = _symbol(name)
        return [Term(f" {symbol} " if symbol and symbol in _SPACED else symbol)]

    def _words(self) -> str:
        self._skip_space()
        if self._take() != "{":
            raise _UnsureError
        words = "".join(iter(self._take, "}"))
        if re.search(r"[\\{$]", words):
            raise _UnsureError
        return words


def _script(sign: str, body: str) -> str:
    forms, tight = _SMALL_FORMS[sign], "".join(body.split())
    if all(character in forms for character in tight):
        return "".join(forms[character] for character in tight)
    return notation.script(sign, " ".join(body.split()))


def _in_alphabet(letters: str, alphabet: str) -> str:
    from pylatexenc.latex2text import fmt_math_text_style

    if not (letters.isascii() and letters.isalpha()):
        raise _UnsureError
    return str(fmt_math_text_style(letters, alphabet))


def _symbol(name: str) -> str:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name not in _library_symbols():
        raise _UnsureError
    return _library_symbols()[name]


@cache
def _library_symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    context = get_default_latex_context_db()
    names = {spec.macroname for spec in context.iter_macro_specs()}
    readings = {name: context.get_macro_spec(name).simplify_repl for name in names if len(name) > 1}
    return {
        name: reading
        for name, reading in readings.items()
        if isinstance(reading, str) and len(reading) == 1 and unicodedata.category(reading)[0] in "LPS"
    }
