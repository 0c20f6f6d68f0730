"""The numbers of list items, which most formats work out only when the list is shown."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def numeral(number: int, style: str) -> str:
    """`style` is how the first item would be numbered: 1, a, A, i or I."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    if style in "aA":
        rounds, letter = divmod(number - 1, 26)
        return chr(ord(style) + letter) * (rounds + 1)
    roman = ""
    for letters, worth in _ROMAN.items():
        count, number = divmod(number, worth)
        roman += letters * count
    return roman if style == "i" else roman.upper()


def labelled(label: str, text: str) -> str:
    return f"{label} {text.lstrip()}" if label and text.strip() else text


def whole_number(stated: str | None, default: int) -> int:
    stated = (stated or "").strip()
    return int(stated) if stated.removeprefix("-").isdecimal() and len(stated) < 10 else default
