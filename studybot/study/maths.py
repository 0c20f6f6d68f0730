"""Shows the LaTeX in a text as Unicode."""

import logging
import re
from functools import cache
from typing import Any

# As in Pandoc, a $ opens before a non-space and closes after one, so "$5 and $10" is no formula.
_FORMULA = re.compile(
    r"\$\$([^$]{1,600})\$\$|\$(?=\S)([^$\n]{1,300})(?<=\S)\$(?!\d)|\\\((.{1,300}?)\\\)|\\\[(.{1,600}?)\\\]"
)
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|(\w))")
_SCRIPTS = {
    "^": dict(zip("0123456789+-−=()Tinjkmtxabd", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵀⁱⁿʲᵏᵐᵗˣᵃᵇᵈ", strict=True)),
    "_": dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
}
_OPERATOR = re.compile("[≤≥≈≠∈→×·]")
_STYLED = re.compile(r"\\(?:text|mathrm|textrm|operatorname|mathbf|boldsymbol|mathit)\s*\{([^{}]*)\}")


def readable(text: str) -> str:
    return _FORMULA.sub(_formula, text)


def _formula(found: re.Match[str]) -> str:
    source = _STYLED.sub(r"{\1}", found[found.lastindex or 0]).replace("%", r"\%").replace("\\\\%", r"\%")
    source = _SCRIPT.sub(_script, re.sub(r"\{\{([^{}]*)\}\}", r"{\1}", source))
    converter, known = _converter()
    # The converter drops a command that it doesn't know, which could change what the formula says.
    if any(
        known(name) is None and name not in ("left", "right") for name in re.findall(r"\\([a-zA-Z]+)", source)
    ):
        return found[0]
    try:
        return " ".join(_OPERATOR.sub(r" \g<0> ", converter.latex_to_text(source)).split())
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return found[0]


def _script(found: re.Match[str]) -> str:
    forms, body = _SCRIPTS[found[1]], found[2] or found[3] or ""
    if all(character in forms for character in body):
        return "".join(forms[character] for character in body)
    return f"{found[1]}{body}" if body.isalnum() else f"{found[1]}({body})"


@cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)

    def fraction(node: Any, l2tobj: Any) -> str:
        parts = (l2tobj.nodelist_to_text([part]).strip() for part in node.nodeargd.argnlist)
        return "/".join(part if re.fullmatch(r"\w+|√\(\w+\)", part) else f"({part})" for part in parts)

    context = get_default_latex_context_db()
    context.add_context_category(
        "ours", [MacroTextSpec("frac", fraction), MacroTextSpec("top", "ᵀ")], prepend=True
    )
    return LatexNodes2Text(context, strict_latex_spaces="based-on-source"), context.get_macro_spec
