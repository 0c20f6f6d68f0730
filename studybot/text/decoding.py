"""Turns bytes into text."""

import codecs

from studybot.errors import UnreadableFileError


def decode(data: bytes) -> str:
    return decode_with_guess(data)[0]


def decode_with_guess(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that had to be guessed."""
    import chardet  # every command reads the settings, and few read a file

    # Without its mark, big-endian UTF-16 is rarer than the binary files that look like it.
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        exclude_encodings=["utf-16-be"],
    )["encoding"]
    try:
        name = codecs.lookup(encoding or "").name
        return data.decode(name), None if name.startswith(("utf", "ascii")) else name
    except (LookupError, UnicodeDecodeError) as error:
        raise UnreadableFileError(
            "The file is binary, or text in an encoding that can't be told.",
            "Save it as UTF-8 text or as a PDF.",
        ) from error
