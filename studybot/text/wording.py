"""When two questions are the same one, typed differently."""

import re
import unicodedata

_PUNCTUATION = re.compile(
    r"""[?.\s]+$ | (?<=[^\W\d_]{2})[?!.\s]+$  # but 5! and n! are factorials
    | (?<=[^\W\d_]{2})-(?=[^\W\d_]{2})  # but a-b is a difference
    | [,;:.?](?=\s) | ["“”`¿¡]""",
    re.VERBOSE,
)
_APOSTROPHE = re.compile(r"(?<=[^\W\d_])'(?=[^\W\d_])")  # but f'(x) is a derivative
_TERM = re.compile(r"\d+|[^\W\d_]+|\S")


def wording_of(question: str) -> str:
    """Without its case, spacing and sentence punctuation. Symbols stay, since C++ is not C#."""
    text = unicodedata.normalize("NFC", question).casefold().replace("’", "'")
    return " ".join(_TERM.findall(_APOSTROPHE.sub("", _PUNCTUATION.sub(" ", text))))
