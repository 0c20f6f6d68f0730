"""Takes out of a text what can't be seen, or could act on a terminal."""

import re
import unicodedata

# Colours and moves, a window's title, and changes of mode.
_TERMINAL_CODE = re.compile(
    r"\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|\(B|[=>78])"
)
_COLOUR = re.compile(rb"\x1b\[[\d;]{0,40}m")
_BACKSPACES = re.compile(rb"(\x08+)")
_CONTROLS = [*range(0x09), *range(0x0E, 0x20), *range(0x7F, 0xA0)]
_SURROGATES = range(0xD800, 0xE000)
_INVISIBLES = [0x00AD, 0x200B, 0xFEFF, 0xFFFE, 0xFFFF]
# Spaces rather than line ends, so that line numbers agree with an editor's.
_SPACES = [0x0B, 0x0C, 0x85, 0xA0, 0x2028, 0x2029]
# Only ligatures are normalised: NFKC of the whole text would turn 10⁴ into 104.
_LIGATURES = range(0xFB00, 0xFB07)
_REPLACEMENTS: dict[int, str | None] = {
    **dict.fromkeys([*_CONTROLS, *_SURROGATES, *_INVISIBLES]),
    **dict.fromkeys(_SPACES, " "),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES},
    ord("\r"): "\n",
}


def clean_text(text: str) -> str:
    return _TERMINAL_CODE.sub("", text).replace("\r\n", "\n").translate(_REPLACEMENTS)


def as_a_terminal_showed(data: bytes) -> bytes | None:
    """None unless it has colour codes. With them left in, a saved session would pass for binary data."""
    if not _COLOUR.search(data):
        return None
    shown = bytearray()
    for piece in _BACKSPACES.split(re.sub(_TERMINAL_CODE.pattern.encode() + rb"|[\x07\x0f]", b"", data)):
        if not piece.startswith(b"\x08"):
            shown += piece
            continue
        for _ in piece:
            while shown and shown[-1] != ord("\n") and 0x80 <= shown.pop() < 0xC0:
                pass  # the later bytes of one letter in UTF-8
    return re.sub(rb"(?<!\r)\r++\n", b"\n", shown)


def one_line(text: str) -> str:
    return " ".join(text.split())
