"""Finds where an abbreviation is spelled out. The models see words in pieces, and so miss their initials."""

import re

from studybot.text.words import FUNCTION_WORDS

_ASKS = re.compile(
    r"(\w{2,10})\W{1,3}(?:stands? for|(?:is )?short for|means?\W*$|abbreviates?)"
    r"|(?:full (?:form|name)|meaning|expansion) of\W{1,3}(\w{2,10})\W*$",
    re.IGNORECASE,
)


def abbreviation_asked(question: str) -> str | None:
    """In capitals, however it was typed."""
    found = _ASKS.search(question)
    return (found[1] or found[2]).upper() if found else None


def spells_out(abbreviation: str, text: str) -> bool:
    """True if the text has the abbreviation, and words with its initials. Small words may be passed over."""
    words = re.findall(r"[^\W_]+", text)
    if not any(word.upper() == abbreviation and not word.islower() for word in words):
        return False
    others = [word for word in words if word.upper() != abbreviation]
    runs = others, [word for word in others if word.lower() not in FUNCTION_WORDS]
    return any(abbreviation in "".join(word[0] for word in run).upper() for run in runs)
