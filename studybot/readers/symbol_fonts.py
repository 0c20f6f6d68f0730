"""Symbol and Wingdings, fonts that draw other characters than the stored ones: their m is μ."""

from studybot.readers.left_out import UNKNOWN_SYMBOL, LeftOut

_UNKNOWN = "\ufffd"
# Adobe's Symbol encoding, from 0x20 and from 0xA0.
_SYMBOL_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_HIGH = (
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\ufffd⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
_WINGDINGS = {
    0x20: " ",
    0x4A: "☺",
    0x4C: "☹",
    0x6C: "●",
    0x6E: "■",
    0x6F: "□",
    0x71: "□",
    0x75: "◆",
    0x76: "❖",
    0x78: "☒",
    0xA7: "▪",
    0xA8: "◻",
    0xD8: "➢",
}
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)),
    "wingdings": _WINGDINGS
    | dict(enumerate("←→↑↓↖↗↙↘←→↑↓", 0xDF))
    | dict(enumerate("⇦⇨⇧⇩⬄⇳", 0xEF))
    | dict(enumerate("✗✓☒☑", 0xFB)),
}
_PRIVATE = range(0xF020, 0xF100)  # where Office stores a character of any such font


def as_drawn(text: str, font: str, private_font: str, left_out: LeftOut) -> str:
    """`private_font` draws the private-use characters, and `font` the rest."""
    letters, private = (_FONTS.get(name.strip().lower(), {}) for name in (font, private_font))
    if not letters and text.isascii():
        return text

    def drawn(character: str) -> str:
        if (code := ord(character)) in _PRIVATE:
            return private.get(code & 0xFF, _UNKNOWN)
        is_replaced = letters and code < 0x100 and not character.isspace()
        return letters.get(code, _UNKNOWN) if is_replaced else character

    shown = "".join(map(drawn, text))
    left_out[UNKNOWN_SYMBOL] += shown.count(_UNKNOWN)
    return shown
