"""The Yes or No that may open an answer."""

import re

_OPENING = re.compile(r"\W*(yes|no)\**\s*(?:[,.:;!—–]|-\s|$)[\s*]*", re.IGNORECASE)


def split_verdict(sentence: str) -> tuple[bool | None, str]:
    """The verdict, or None as for "No gauge was read", and the rest as a sentence of its own."""
    found = _OPENING.match(sentence)
    if not found:
        return None, sentence
    rest = sentence[found.end() :]
    # Not a name such as "pH" or "d_k", nor a lone letter of a formula.
    is_plain_word = re.match(r"(?:a|[a-z]{2,}(?:['’-][a-z]+)*),?\s", rest)
    return found[1].lower() == "yes", rest[0].upper() + rest[1:] if is_plain_word else rest
