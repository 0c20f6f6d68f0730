"""Office's equations (OMML) in the shared notation."""

from collections.abc import Callable
from typing import Any

from studybot.readers.office.archive import is_on, local_name, setting
from studybot.text import notation
from studybot.text.notation import Term, row


def equation_terms(element: Any, run_terms: Callable[[Any], list[Term]]) -> list[Term]:
    name = local_name(element)

    def inside(parent: Any) -> list[Term]:
        return [term for child in parent for term in equation_terms(child, run_terms)]

    def terms(child: str) -> list[Term]:
        return [term for part in element.iterfind("{*}" + child) for term in inside(part)]

    def text(child: str) -> str:
        return row(terms(child))

    def each(parent: Any, child: str) -> list[str]:
        return [row(inside(part)) for part in parent.iterfind("{*}" + child)]

    def option(key: str, default: str) -> str:
        stated = setting(element, f"{name}Pr/{key}")
        return default if stated is None else stated

    match name:
        case "r":
            return run_terms(element)
        case "f":
            stack = notation.choose if option("type", "") == "noBar" else notation.fraction
            return [stack(text("num"), text("den"))]
        case "sSub" | "sSup" | "sSubSup":
            return notation.scripted(terms("e"), text("sub"), text("sup"))
        case "sPre":
            return [Term(" "), *notation.scripted([], text("sub"), text("sup")), *terms("e")]
        case "limLow":
            return notation.scripted(terms("e"), below=text("lim"))
        case "limUpp":
            return notation.scripted(terms("e"), above=text("lim"))
        case "rad":
            return [notation.root(text("e"), text("deg"))]
        case "bar":
            return [notation.accented("overline" if option("pos", "") == "top" else "underline", text("e"))]
        case "acc" | "groupChr":
            mark = option("chr", "\u0302" if name == "acc" else "⏟")
            return [notation.accented(notation.ACCENT_NAMES.get(mark, mark), text("e"))]
        case "borderBox" if any(is_on(option(key, "0")) for key in ("strikeH", "strikeBLTR", "strikeTLBR")):
            return [notation.accented("cancel", text("e"))]
        case "d":
            items = option("sepChr", "|").join(each(element, "e"))
            return [Term(option("begChr", "(") + items + option("endChr", ")"))]
        case "nary":
            sign = notation.scripted([Term(option("chr", "∫"))], text("sub"), text("sup"))
            return [*sign, Term(" "), *terms("e")]
        case "func":
            argument = text("e").strip()
            is_bracketed = element.find("{*}e/{*}d") is not None and len(element.findall("{*}e/{*}*")) == 1
            applied = argument if is_bracketed else f"({argument})" if len(argument) > 1 else f" {argument}"
            return [Term(text("fName") + applied, "word")]
        case "m":
            return [notation.matrix(each(cells, "e") for cells in element.iterfind("{*}mr"))]
        case "eqArr" | "oMathPara":
            lines = each(element, "e" if name == "eqArr" else "oMath")
            return [notation.matrix([line.replace("&", "")] for line in lines)]  # & only aligns the lines
        case "phant" if not is_on(option("show", "1")):
            return []
        case "del" | "moveFrom":
            return []
    return inside(element)
