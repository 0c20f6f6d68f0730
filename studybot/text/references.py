"""Recognises a list of references, which shares many words with a question and seldom answers it."""

import re

from studybot.types import Passage

_TITLE = re.compile(
    r"(?:[\dIVX]{1,4}\.? )?(?:references|bibliography|works cited|literature cited):?", re.IGNORECASE
)
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")


def is_references_title(text: str) -> bool:
    return _TITLE.fullmatch(text) is not None


def lists_references(passage: Passage) -> bool:
    """An appendix whose own title was missed stands under the same heading, but has few years in it."""
    heading = passage.sentences[-1].location.heading or ""
    return is_references_title(heading) and len(_YEAR.findall(passage.text)) >= len(passage.text) / 500
