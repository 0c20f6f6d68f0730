"""Drawings of Obsidian's Excalidraw plugin: Markdown with the scene's JSON in it, often compressed."""

import base64
import binascii
import json
import re

from pydantic import ValidationError

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import MAX_CHARACTERS, too_much_text
from studybot.readers.drawings.excalidraw import read_excalidraw
from studybot.readers.markup.markdown import read_markdown
from studybot.types import Document

_PLUGIN = re.compile(r"\s*---\n(?:.*\n){0,100}?excalidraw-plugin:")
_DATA = re.compile(r"^(?:%%\n)?#{1,2} (?:Excalidraw Data|Text Elements|Drawing)\b", re.MULTILINE)
_SCENE = re.compile(r"^#{1,2} Drawing\s+```(compressed-)?json *\n", re.MULTILINE)
_NOTICE = re.compile(r"^==⚠.*", re.MULTILINE)


def is_obsidian_drawing(text: str) -> bool:
    return _PLUGIN.match(text) is not None


def read_obsidian_drawing(text: str) -> Document:
    data, fence = _DATA.search(text), _SCENE.search(text)
    try:
        if not (data and fence):
            raise ValueError("no scene")
        stored = text[fence.end() :].partition("\n```")[0]
        drawing = read_excalidraw(json.loads(_decompressed(stored) if fence[1] else stored))
    except (ValueError, IndexError, binascii.Error, ValidationError) as error:
        raise UnreadableFileError(
            "The Excalidraw drawing is damaged or truncated.", "Open it in Obsidian and save it again."
        ) from error
    # The plugin keeps what the user types on the back of a drawing above its own data.
    notes = read_markdown(_NOTICE.sub("", text[: data.start()]))
    return Document(
        blocks=drawing.blocks + notes.blocks,
        title=drawing.title or notes.title,
        warnings=drawing.warnings + notes.warnings,
    )


def _decompressed(stored: str) -> str:
    """LZ-String's base64 form: LZW with codes that widen. Its Python ports set no limit on the result."""
    digits = "".join(stored.split()).rstrip("=")
    packed = base64.b64decode(digits + "A" * (-len(digits) % 4))  # its last digit may hold part of a byte
    bits, at = f"{int.from_bytes(packed):0{8 * len(packed)}b}", 0

    def number(width: int) -> int:
        nonlocal at
        at += width
        return int(bits[at - width : at][::-1], 2)

    phrases, pieces, length = ["", "", ""], list[str](), 0  # codes 0 and 1 bring a character, and 2 ends
    while (code := number(max(2, (len(phrases) - (not pieces)).bit_length()))) != 2:
        if code < 2:
            phrases.append(chr(number(16 if code else 8)))
            code = len(phrases) - 1
        phrase = pieces[-1] + pieces[-1][0] if code == len(phrases) else phrases[code]
        if pieces:
            phrases.append(pieces[-1] + phrase[0])
        pieces.append(phrase)
        if (length := length + len(phrase)) > 5 * MAX_CHARACTERS:
            raise too_much_text()
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
