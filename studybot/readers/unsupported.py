"""Recognises formats that have no reader, in order to say what to do with them."""

import re

from studybot.errors import UnreadableFileError

_EXPORT = "Export it as a PDF."
_SIGNATURES = [
    (
        rb"\xd0\xcf\x11\xe0",
        "an older or password-protected Office file",
        "Save it as DOCX, PPTX, XLSX or PDF, with no password.",
    ),
    (rb"\{\\rtf", "an RTF document", _EXPORT),
    (rb"PK\x03\x04|PK\x05\x06|\x1f\x8b", "another program's packed document", _EXPORT),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7z or RAR archive", "Unpack it into the course folder."),
]
_CONTROL = re.compile(r"[\x00-\x07\x0e-\x1a\x1c-\x1f]")


def refuse_unsupported_bytes(data: bytes) -> None:
    for signature, kind, remedy in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise _unsupported(kind, remedy)


def refuse_unsupported_text(text: str) -> None:
    # Text may hold a stray control character; in binary data about one byte in ten is one.
    sample = text[:4096]
    if len(_CONTROL.findall(sample)) > max(4, len(sample) / 20):
        raise _unsupported("binary data", "Save it as UTF-8 text or as a PDF.")


def _unsupported(kind: str, remedy: str) -> UnreadableFileError:
    return UnreadableFileError(f"The file is {kind}, which is an unsupported format.", remedy)
