"""Decoding and cleaning, shared by every format."""

import re
import unicodedata
from collections.abc import Iterable

from charset_normalizer import from_bytes

from studybot.errors import UnreadableFileError
from studybot.types import Block, Document

MAX_CHARACTERS = 20_000_000  # a textbook of 1,000 pages has about 4 million

# Left to choose among every code page, the library takes short Western text for Baltic or Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]{0,40}[ -/]?[@-~]")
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


def decode(data: bytes) -> str:
    # Sampling one character leaves validity to decide. Given more, the library takes UTF-8 with a few odd
    # letters for Windows-1252, and rejects short notes that hold symbols.
    match = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=10).best()
    if match is None:
        raise UnreadableFileError(
            "The file is binary, or text in an unsupported encoding.", "Save it as UTF-8 text or as a PDF."
        )
    return str(match)


def clean_text(text: str) -> str:
    return _TERMINAL_CODE.sub("", text).replace("\r\n", "\n").translate(_REPLACEMENTS)


def unfenced(text: str) -> str:
    """Data copied from a chat or a README may be one code block. Its lines keep their numbers."""
    opening, _, rest = text.rstrip().partition("\n")
    inside, _, closing = rest.rpartition("\n")
    is_one_block = opening.startswith("```") and closing == "```" and "\n```" not in inside
    return f"\n{inside}" if is_one_block else text


def one_line(text: str) -> str:
    return " ".join(text.split())


def too_much_text() -> UnreadableFileError:
    return UnreadableFileError(
        f"The file holds more than the limit of {MAX_CHARACTERS:,} characters.",
        "Split it into smaller files.",
    )


def under_headings(blocks: Iterable[Block]) -> list[Block]:
    """The blocks that have text, each placed under the last heading before it."""
    placed, heading = [], None
    for block in blocks:
        if block.text.strip():
            heading = block.text if block.kind == "heading" else heading
            placed.append(block.under(heading))
    return placed


def clean_document(document: Document) -> Document:
    """Runs on every reader's result, since JSON escapes and entities can spell any character."""
    if sum(len(block.text) for block in document.blocks) > MAX_CHARACTERS:
        raise too_much_text()
    blocks = [block for block in map(_clean_block, document.blocks) if block.text]
    return document.model_copy(update={"blocks": blocks, "title": _clean_label(document.title)})


def _clean_block(block: Block) -> Block:
    text = clean_text(block.text)
    if block.kind in ("lines", "code"):
        text = "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")
    else:
        text = one_line(text)
    where = block.location
    labels = {"heading": _clean_label(where.heading), "speaker": _clean_label(where.speaker)}
    return block.model_copy(update={"text": text, "location": where.model_copy(update=labels)})


def _clean_label(label: str | None) -> str | None:
    # A label is repeated on every block under it, so an endless one would multiply the file's size.
    return one_line(clean_text(label[:300])) or None if label else None
