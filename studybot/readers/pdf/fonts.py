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
_AMS = dict(zip(b"\x03\x04\x06\x07,6>BFHIJNX", "□■◇◆≜⩽⩾▷★▼▶◀▲✓", strict=True))
_TEX_FONTS = (
    (re.compile(r"msam", re.I), _AMS),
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

_BOLD_FONT = re.compile(r"bold|demi|black|heavy|-medi(?!um)|(?:cm|sf)(?:ss)?bx|cmb\d|libertine\w?B", re.I)
_DINGBAT_FONT = re.compile(r"dings|dingbats", re.I)

# Office gives a sign's large or small form its number in Cambria Math, which reads as some script's letter.
_NO_MATHS = re.compile(r"[\u030d-\u0337\u0339-\u0390\u03f7-\u040f\u0450-\u1cff]")
_OFFICE_SIGNS = dict(zip("\u0db1\u05ec\u0dcd\u0dd1", "∫∫∑∏", strict=True))
_OFFICE_SIGNS_IF_TALL = {"σ": "∑", "ς": "∏"}
# Unicode has no character for most of Calibri's ligatures, so exports give them any. These are by width.
_CALIBRI_REGULAR = {557: "ti", 634: "tt", 612: "tf", 616: "ft", 583: "ff", 856: "tti", 912: "ttf", 808: "ffi"}
_CALIBRI_BOLD = {585: "ti", 656: "tt", 633: "tf", 636: "ft", 601: "ff", 895: "tti", 942: "ttf", 839: "ffi"}
_AS_WIDE_AS_LIGATURES = "DGHMN"
_NUMBERED_LIGATURES = "ƟƩŌƫƞ"  # their numbers in the font, as letters

_ADOBE_PIECES = dict(enumerate("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xF8EB))
_DOUBLE_STRUCK = dict(zip("CEFHNPQRZ", "ℂ𝔼𝔽ℍℕℙℚℝℤ", strict=True))
_STYLE_ONLY = re.compile(r"MATHEMATICAL (?:BOLD |ITALIC |SANS-SERIF |MONOSPACE )+(?!SCRIPT|FRAKTUR)[A-Z]")


@lru_cache(maxsize=256)
def is_maths_font(font: str) -> bool:
    return _MATHS_FONT.search(font) is not None


@lru_cache(maxsize=256)
def is_bold_font(font: str) -> bool:
    return _BOLD_FONT.search(font) is not None


@lru_cache(maxsize=256)
def may_mislabel(font: str) -> bool:
    return re.search(r"calibri(?!.?light)|carlito|cambria.?math", font, re.I) is not None


@lru_cache(maxsize=4096)
def as_measured(text: str, font: str, width: int, is_tall: bool) -> str:
    """For a font that `may_mislabel`. `width` is in thousandths of its size."""
    if is_maths_font(font):
        return _OFFICE_SIGNS_IF_TALL.get(text, text) if is_tall else text
    if text in _AS_WIDE_AS_LIGATURES or not (text.isascii() or text in UNKNOWN + _NUMBERED_LIGATURES):
        return text
    ligatures = _CALIBRI_BOLD if is_bold_font(font) else _CALIBRI_REGULAR
    return next((ligatures[near] for near in (width, width - 1, width + 1) if near in ligatures), text)


@lru_cache(maxsize=256)
def hangs_from_its_baseline(font: str) -> bool:
    return _TEX_EXTENSION_FONT.search(font) is not None


@lru_cache(maxsize=4096)
def meaning(code: int, font: str, is_mapped: bool) -> str:
    """`code` is a code point if the font maps the glyph to one, and otherwise the glyph's own number."""
    if 0x20 < code < 0x100 and re.search("w(?:ing|eb)dings", font, re.I):
        return _private(0xF000 + code, font)
    if not is_mapped:
        return _unmapped(code, font)
    if 0xE000 <= code < 0xF900:
        return _private(code, font)
    if code > 0x10FFFF or 0xD800 <= code < 0xE000:
        return UNKNOWN
    if 0xFE00 <= code < 0xFE10:  # a variation selector, by which TeX tells the sizes of a bracket apart
        return ""
    character = chr(code)
    if is_maths_font(font) and _NO_MATHS.match(character):
        return _OFFICE_SIGNS.get(character, UNKNOWN)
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
    family = re.search(r"symbol|wingdings(?!.?\d)", font, re.I)
    drawn = as_drawn(chr(code), "", family[0] if family else "", LeftOut())
    if drawn not in (chr(code), UNKNOWN):
        return drawn
    return "•" if code == 0xF0B7 or _DINGBAT_FONT.search(font) else UNKNOWN
