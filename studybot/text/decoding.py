"""Turns bytes into text."""

from studybot.errors import UnreadableFileError

# Left to choose among every code page, the library takes short Western text for Baltic or Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes  # every command reads the settings, and few read a file

    # Sampling one character leaves validity to decide. Given more, the library takes UTF-8 with a few odd
    # letters for Windows-1252, and rejects short notes that hold symbols.
    match = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=10).best()
    if match is None:
        raise UnreadableFileError(
            "The file is binary, or text in an unsupported encoding.", "Save it as UTF-8 text or as a PDF."
        )
    return str(match)
