"""Recognises formats that have no reader, in order to say what to do with them."""

import re

from studybot.errors import UnreadableFileError

_EXPORT = "Export it as a PDF."
_SIGNATURES = [
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|\x00...ftyp(?:hei[cx]|mif1|avif)",
        "an image",
        "Run it through OCR and save the text, or a searchable PDF.",
    ),
    (
        rb"ID3[\x02-\x04]|\xff[\xf1-\xf3\xf9-\xfb]|OggS\x00|fLaC|RIFF....(?:WAVE|AVI )"
        rb"|\x00...ftyp|\x1aE\xdf\xa3",
        "an audio or video recording",
        "Add its captions or transcript as a .vtt or .srt file.",
    ),
    (rb"\xd0\xcf\x11\xe0", "an older or password-protected Office file", _EXPORT),
    (rb"\{\\rtf", "an RTF document", _EXPORT),
    (
        rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|7z\xbc\xaf|Rar!\x1a",
        "an archive",
        "Unpack it into the course folder.",
    ),
]
_ZIP_MEMBERS = {
    b"word/document.xml": "a Word document (DOCX)",
    b"ppt/presentation.xml": "a PowerPoint presentation (PPTX)",
    b"xl/workbook.xml": "an Excel workbook (XLSX)",
    b"application/vnd.oasis.opendocument": "an OpenDocument file",
    b"application/epub+zip": "an EPUB book",
}
_CONTROL = re.compile(r"[\x00-\x07\x0e-\x1a\x1c-\x1f]")
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html[\s>])", re.IGNORECASE)


def refuse_unsupported_bytes(data: bytes) -> None:
    if data.startswith(b"PK\x03\x04"):
        for member, kind in _ZIP_MEMBERS.items():
            if member in data:
                raise _unsupported(kind, _EXPORT)
    for signature, kind, remedy in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise _unsupported(kind, remedy)


def refuse_unsupported_text(text: str) -> None:
    # Text may hold a stray control character; in binary data about one byte in ten is one.
    sample = text[:4096]
    if len(_CONTROL.findall(sample)) > max(4, len(sample) / 20):
        raise _unsupported("binary data", "Save it as UTF-8 text or as a PDF.")
    if _WEB_PAGE.match(text):
        raise _unsupported("a web page (HTML)", "Print it to a PDF, or save it as plain text.")


def _unsupported(kind: str, remedy: str) -> UnreadableFileError:
    return UnreadableFileError(f"The file is {kind}, which is an unsupported format.", remedy)
