"""The quantities of siunitx, as it prints them."""

import re

from studybot.readers.latex.source import Source


def _pairs(listed: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in listed.split())


_PREFIXES = _pairs("femto=f pico=p nano=n micro=μ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T")
_UNITS = _pairs(
    r"""ampere=A angstrom=Å bar=bar becquerel=Bq bit=bit byte=B candela=cd celsius=°C coulomb=C dalton=Da
    day=d decibel=dB degree=° degreeCelsius=°C electronvolt=eV farad=F gram=g gray=Gy hectare=ha henry=H
    hertz=Hz hour=h joule=J kelvin=K kilogram=kg liter=L litre=L lumen=lm lux=lx meter=m metre=m
    minute=min mole=mol newton=N ohm=Ω pascal=Pa percent=\% radian=rad second=s siemens=S sievert=Sv
    tesla=T tonne=t um=μm ug=μg us=μs volt=V watt=W weber=Wb"""
)
_POWERS_BEFORE, _POWERS_AFTER = {"square": "^2", "cubic": "^3"}, {"squared": "^2", "cubed": "^3"}
_PART = re.compile(
    r"\\(?P<command>[a-zA-Z]+)\s*(?:\{(?P<argument>[^{}]*)\})?|(?P<literal>(?:[^\\]|\\[^a-zA-Z])+)"
)
# Each command's count of numbers, and whether a unit follows them.
QUANTITIES = {
    **dict.fromkeys(("SI", "qty", "SIlist", "qtylist"), (1, True)),
    **dict.fromkeys(("SIrange", "qtyrange"), (2, True)),
    **dict.fromkeys(("si", "unit"), (0, True)),
    **dict.fromkeys(("num", "numlist", "ang"), (1, False)),
    "numrange": (2, False),
}


def quantity(name: str, source: Source) -> str:
    """Takes the command's arguments from the source."""
    count, has_unit = QUANTITIES[name]
    numbers = [source.argument() for _ in range(count)]
    if name == "ang":
        return "".join(part + sign for part, sign in zip(numbers[0].split(";"), "°′″", strict=False) if part)
    before = source.option() or "" if name == "SI" else ""
    unit = _unit(source.argument()) if has_unit and (not count or source.opens("{")) else ""
    return f"{before}{' to '.join(map(_number, numbers))} {unit}".strip()


def _number(written: str) -> str:
    written = re.sub(r"(?<=[\d.]) ?[eE]\+?(-?\d+)", r" × 10^{\1}", written)
    return written.replace("+-", "±").replace(";", ", ")


def _unit(written: str) -> str:
    """A unit that isn't known keeps its name, as abbreviations such as \\kg need."""
    text, power, is_joined, divides = "", "", True, False
    for part in _PART.finditer(written):
        name = part["command"]
        if name is None:
            text += re.sub(r"(?<=[a-zA-Z}\d])[.~](?=[a-zA-Z])", " ", part["literal"])
        elif name == "per":
            text, is_joined, divides = f"{text or 1}/", True, True
        elif name in _POWERS_BEFORE:
            power = _POWERS_BEFORE[name]
        elif name in _POWERS_AFTER or name == "tothe":
            text += _POWERS_AFTER.get(name) or f"^{{{part['argument']}}}"
        else:
            # A unit after a divisor multiplies the whole.
            text += "" if is_joined else " × " if divides else " "
            text += _PREFIXES.get(name) or (part["argument"] or _UNITS.get(name, name)) + power
            divides &= is_joined
            is_joined = name in _PREFIXES
            power = power if is_joined else ""
    return text
