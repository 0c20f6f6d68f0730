"""What a glyph stands for, where its font doesn't say so plainly."""

import re
import unicodedata
from functools import lru_cache

from studybot.readers.left_out import LeftOut
from studybot.readers.symbol_fonts import as_drawn
from studybot.text.cleaning import clean_text

UNKNOWN = "\ufffd"
_MATHS_FONT = re.compile(
    r"cm(?:mi|b?sy|ex)|ms[ab]m|math|symbol|mt.?extra|[tp]x(?:mi|sy|ex)|eu[fs]m|rsfs", re.I
)
_TEX_EXTENSION_FONT = re.compile(r"cmex|mathextension|[tp]xex", re.I)

# TeX's fonts name these glyphs in ways that pdfium doesn't know, so it gives their codes. These are by code.
_EXTENSION = "".join(
    (
        "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\",
        "()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|",
        "⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁",
        "∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√⎷⏐⏐‖↑↓⏟⏟⏟⏟",
    )
)
_SYMBOLS = dict(
    zip(
        b"\x06\x07\x09\x0c\x0d\x0e\x10\x16\x17\x1c\x1d\x250367<=>?`abcdehijklmoqtuvw",
        "±∓⊖⊙○∘≍⪯⪰≪≫↗′∋\u0338↦ℜℑ⊤⊥⊢⊣⌊⌋⌈⌉⟨⟩|‖↕⇕≀⨿⊔⊓⊑⊒",
        strict=True,
    )
)
_ITALICS = dict(zip(b"\x0f\"#$%&'?@`{|~", "ϵεϑϖϱςφ⋆∂ℓıȷ\u20d7", strict=True))
_TEX_FONTS = (
    (_TEX_EXTENSION_FONT, dict(enumerate(_EXTENSION))),
    (re.compile(r"cmb?sy|mathsymbols|[tp]xsy(?![a-c])", re.I), _SYMBOLS),
    (re.compile(r"cmmi|mathitalic|[tp]xmi(?!a)", re.I), _ITALICS),
)
_BITMAP_FONT = re.compile(r"(?:[FT]\d+)?")  # TeX's have no name to speak of
_CORK = {
    **dict(enumerate("“”„«»–—", 0x10)),
    **dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B)),
    **{code: chr(code) for code in range(0xC0, 0x100)},
    **{0x88: "•", 0xD7: "Œ", 0xF7: "œ", 0xFF: "ß"},
}

_ADOBE_PIECES = dict(enumerate("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xF8EB))
_DOUBLE_STRUCK = dict(zip("CEFHNPQRZ", "ℂ𝔼𝔽ℍℕℙℚℝℤ", strict=True))
_STYLE_ONLY = re.compile(r"MATHEMATICAL (?:BOLD |ITALIC |SANS-SERIF |MONOSPACE )+(?!SCRIPT|FRAKTUR)[A-Z]")


@lru_cache(maxsize=256)
def is_maths_font(font: str) -> bool:
    return _MATHS_FONT.search(font) is not None


@lru_cache(maxsize=256)
def hangs_from_its_baseline(font: str) -> bool:
    return _TEX_EXTENSION_FONT.search(font) is not None


@lru_cache(maxsize=4096)
def meaning(code: int, font: str, is_mapped: bool) -> str:
    """`code` is a code point if the font maps the glyph to one, and otherwise the glyph's own number."""
    if not is_mapped:
        return _unmapped(code, font)
    if 0xE000 <= code < 0xF900:
        return _private(code, font)
    if code > 0x10FFFF or 0xD800 <= code < 0xE000:
        return UNKNOWN
    if 0xFE00 <= code < 0xFE10:  # a variation selector, by which TeX tells the sizes of a bracket apart
        return ""
    character = chr(code)
    if character in _DOUBLE_STRUCK and "msbm" in font.lower():
        return _DOUBLE_STRUCK[character]
    is_arabic_form = 0xFB50 <= code < 0xFE00 or 0xFE70 <= code < 0xFEFF
    if is_arabic_form or character == "ℎ" or _STYLE_ONLY.match(unicodedata.name(character, "")):
        return unicodedata.normalize("NFKC", character)
    return clean_text(character)


def _unmapped(code: int, font: str) -> str:
    if is_maths_font(font):
        return next((codes.get(code, UNKNOWN) for name, codes in _TEX_FONTS if name.search(font)), UNKNOWN)
    if 0x20 <= code < 0x7F:  # a font with no table of its own is most often in the order of ASCII
        return chr(code)
    return _CORK.get(code, UNKNOWN) if _BITMAP_FONT.fullmatch(font) else UNKNOWN


def _private(code: int, font: str) -> str:
    if code in _ADOBE_PIECES:
        return _ADOBE_PIECES[code]
    family = re.search("symbol|wingdings", font, re.I)
    drawn = as_drawn(chr(code), "", family[0] if family else "", LeftOut())
    if drawn not in (chr(code), UNKNOWN):
        return drawn
    return "•" if code == 0xF0B7 or re.search("dings|dingbats", font, re.I) else UNKNOWN
