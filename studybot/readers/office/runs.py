"""The text of a paragraph in Word or on a slide, as its formatting makes it read.

The libraries' own `text` drops equations and symbols, keeps what is struck out, and runs an exponent into
its base.
"""

from collections.abc import Callable, Iterator
from typing import Any

from studybot.readers.left_out import HIDDEN, STRUCK_OUT, LeftOut
from studybot.readers.list_numbers import whole_number
from studybot.readers.office.archive import attribute, is_on, local_name, setting
from studybot.readers.office.equations import equation_terms
from studybot.readers.symbol_fonts import as_drawn
from studybot.text import notation
from studybot.text.notation import Term, TermKind

# Moved text, formatting, the second copy of a drawing, and drawings, which are read apart.
_UNSEEN = {"moveFrom", "pPr", "rPr", "Fallback", "txbxContent", "drawing", "pict"}
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}


class RunReader:
    def __init__(self, left_out: LeftOut, inherited: Callable[[Any], list[Any]] = lambda _: []) -> None:
        """`inherited` gives the `rPr` elements of a run's styles, the nearest first."""
        self.left_out, self._inherited = left_out, inherited
        self._last_removal: str | None = None

    def text(self, paragraph: Any) -> str:
        self._last_removal = None
        return notation.running_text(self._terms(paragraph))

    def all_text(self, element: Any) -> str:
        return " ".join(map(self.text, element.iter("{*}p")))

    def _terms(self, element: Any) -> Iterator[Term]:
        for child in element:
            name = local_name(child)
            if name in ("oMath", "oMathPara"):
                yield notation.formula(equation_terms(child, self._run))
            elif name in ("r", "fld"):
                yield from self._run(child)
            elif name == "del":
                self._note_removal(STRUCK_OUT)
            elif name in _CHARACTERS:
                yield Term(_CHARACTERS[name])
            elif name not in _UNSEEN:
                yield from self._terms(child)

    def _note_removal(self, removal: str | None) -> None:
        if removal and removal != self._last_removal:
            self.left_out[removal] += 1
        self._last_removal = removal

    def _run(self, run: Any) -> list[Term]:
        if any(is_on(setting(control, "sdtPr/showingPlcHdr")) for control in run.iterancestors("{*}sdt")):
            return []  # a field that nobody has filled in shows a prompt, such as "Choose an item."
        formats = [*run.iterfind("{*}rPr"), *self._inherited(run)]
        removal = _removal(formats)
        self._note_removal(removal)
        if removal:
            return []
        return [Term("".join(self._characters(child, formats) for child in run), _height(formats))]

    def _characters(self, element: Any, formats: list[Any]) -> str:
        match name := local_name(element):
            case "t":
                font = _font(formats, "rFonts", "ascii") or _font(formats, "latin", "typeface")
                return as_drawn(
                    element.text or "", font, _font(formats, "sym", "typeface") or font, self.left_out
                )
            case "sym":
                code = int(attribute(element, "char") or "20", 16)
                font = attribute(element, "font") or ""
                return as_drawn(chr(code), font, font, self.left_out)
            case "fldChar":
                return _form_field(element)
            case "object":
                program = next((part.get("ProgID", "") for part in element.iter("{*}OLEObject")), "")
                return "[formula not read]" if program.startswith("Equation") else ""
            case "AlternateContent":  # an emoji, whose fallback is the character itself
                return "".join(part.text or "" for part in element.iterfind("{*}Fallback/{*}t"))
            case "ruby":
                return "".join(
                    term.text for base in element.iterfind("{*}rubyBase") for term in self._terms(base)
                )
        return _CHARACTERS.get(name, "")


def _form_field(field: Any) -> str:
    """A box or a list of Word's older forms, which keep their state outside the text."""
    if (box := field.find("{*}ffData/{*}checkBox")) is not None:
        ticked = setting(box, "checked")
        return "☒" if is_on(setting(box, "default") if ticked is None else ticked) else "☐"
    if (choices := field.find("{*}ffData/{*}ddList")) is not None:
        entries = dict(enumerate(attribute(entry, "val") for entry in choices.iterfind("{*}listEntry")))
        return entries.get(whole_number(setting(choices, "result") or setting(choices, "default"), 0)) or ""
    return ""


def _nearest(formats: list[Any], name: str) -> str | None:
    return next((value for one in formats if (value := setting(one, name)) is not None), None)


def _font(formats: list[Any], name: str, key: str) -> str:
    fonts = (attribute(font, key) for one in formats for font in one.iterfind("{*}" + name))
    return next(filter(None, fonts), "")


def _removal(formats: list[Any]) -> str | None:
    on_a_slide = any(one.get("strike", "noStrike") != "noStrike" for one in formats)
    if on_a_slide or is_on(_nearest(formats, "strike")) or is_on(_nearest(formats, "dstrike")):
        return STRUCK_OUT
    return HIDDEN if is_on(_nearest(formats, "vanish")) else None


def _height(formats: list[Any]) -> TermKind:
    alignment = _nearest(formats, "vertAlign")
    baseline = next((one.get("baseline") for one in formats if one.get("baseline")), "0")
    if alignment == "subscript" or baseline.startswith("-"):
        return "lowered"
    return "raised" if alignment == "superscript" or not baseline.startswith("0") else "plain"
