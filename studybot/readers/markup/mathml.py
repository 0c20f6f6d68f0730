"""MathML in the shared notation."""

from typing import Any

from studybot.text import notation
from studybot.text.notation import Term, row

_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def mathml_name(element: Any) -> str:
    """The HTML parser leaves a prefix such as `m:` in a tag."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def mathml_formula(element: Any) -> Term:
    return notation.formula(_terms(element))


def _terms(element: Any) -> list[Term]:
    name = mathml_name(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return []
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        text = "".join(element.itertext()).translate(_INVISIBLE_OPERATORS)
        text = text if name == "mtext" else text.strip()
        return [Term(text, "word" if name != "mn" and len(text) > 1 else "plain")]
    if name == "mtable":
        return [notation.matrix([row(_terms(cell)) for cell in cells] for cells in element)]
    parts = [_terms(child) for child in element if isinstance(child.tag, str)]
    return _laid_out(element, name, parts)


def _laid_out(element: Any, name: str, parts: list[list[Term]]) -> list[Term]:
    inside = [term for part in parts for term in part]
    match name, parts:
        case "mfrac", [upper, lower]:
            has_no_bar = element.get("linethickness", "1").rstrip("ptxem").strip("0.") == ""
            return [(notation.choose if has_no_bar else notation.fraction)(row(upper), row(lower))]
        case "msqrt", _:
            return [notation.root(row(inside))]
        case "mroot", [body, degree]:
            return [notation.root(row(body), row(degree))]
        case "mover", [base, mark] if row(mark) in notation.ACCENT_NAMES:
            return [notation.accented(notation.ACCENT_NAMES[row(mark)], row(base))]
        case "msub" | "munder", [base, below]:
            return notation.scripted(base, below=row(below))
        case "msup" | "mover", [base, above]:
            return notation.scripted(base, above=row(above))
        case "msubsup" | "munderover", [base, below, above]:
            return notation.scripted(base, row(below), row(above))
        case "mmultiscripts", [base, *scripts]:
            split = next(
                (at for at, one in enumerate(element[1:]) if mathml_name(one) == "mprescripts"), len(scripts)
            )
            after, before = (
                notation.scripted([], " ".join(map(row, pairs[::2])), " ".join(map(row, pairs[1::2])))
                for pairs in (scripts[:split], scripts[split + 1 :])
            )
            return [Term(" " * bool(before)), *before, *base, *after]
        case "mfenced", _:
            items = element.get("separators", ",").strip()[:1].join(map(row, parts))
            return [Term(element.get("open", "(") + items + element.get("close", ")"))]
        case "menclose", _:
            kind = element.get("notation", "longdiv")
            sign = (
                "cancel" if "strike" in kind else {"top": "overline", "bottom": "underline"}.get(kind, kind)
            )
            return [notation.accented(sign, row(inside))]
        case "mspace", _:
            return [Term(" "), *inside]
    return inside or [Term((element.text or "").strip())]
