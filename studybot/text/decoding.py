"""Turns bytes into text."""

import re
from contextlib import suppress

from studybot.errors import UnreadableFileError

# Left to choose among every code page, the library takes Western text for Baltic, EBCDIC or Chinese.
_LATIN = ["utf_16", "utf_32", "cp1252", "cp1250", "cp1254"]
_OTHERS = "cp1251 koi8_r cp1253 cp1255 cp1256 cp874 gb18030 big5 cp932 euc_jp cp949 utf_16_le utf_16_be"
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}|(?:\0[^\0]){4}")  # a whole word outside ASCII, or UTF-16
_CLEARLY_BETTER = 0.04  # in the library's scores, which run from 0 to about 1


def decode(data: bytes) -> str:
    return decode_with_guess(data)[0]


def decode_with_guess(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that had to be guessed."""
    # Valid UTF-8 needs no guess, and the library would take a line of symbols in it for Chinese.
    if b"\0" not in data[:2]:  # as UTF-16 has
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig"), None
    from charset_normalizer import from_bytes  # every command reads the settings, and few read a file

    has_other_script = _OTHER_SCRIPT.search(data) is not None
    # Notes full of symbols look like noise to it, so Latin text is never rejected for that.
    candidates, most_noise = ([*_LATIN, *_OTHERS.split()], 0.2) if has_other_script else (_LATIN, 10)
    matches = from_bytes(data, cp_isolation=candidates, threshold=most_noise, preemptive_behaviour=False)
    best = matches.best()
    if best is None:
        raise UnreadableFileError(
            "The file is binary, or text in an encoding that can't be told.",
            "Save it as UTF-8 text or as a PDF.",
        )
    for match in matches:  # it breaks a tie by the alphabet, and Western text is by far the commonest
        is_as_good = max(match.chaos - best.chaos, best.coherence - match.coherence) < _CLEARLY_BETTER
        if "cp1252" in match.could_be_from_charset and (
            is_as_good or not (best.coherence or has_other_script)
        ):
            return str(match), "cp1252"
    return str(best), None if best.bom else best.encoding
