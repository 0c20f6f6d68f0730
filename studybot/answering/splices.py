"""Spots a claim that gives one thing's figure or property to another.

From "the north gauge read 12, while the south gauge read 30", a small decoder will write "the north gauge
read 30". Every word of that is in the quote, so only their grouping gives it away.
"""

import re
from collections import Counter
from collections.abc import Callable

from studybot.words import content_stems

_ITEM_END = re.compile(
    r"[,;.?!]\s|\n|\s(?:while|whereas|but|versus|vs|against|compared|and|->|→|·|\|)\s", re.IGNORECASE
)
_SIDE_END = re.compile(r"[;.?!]\s|\n|\s(?:while|whereas)\s", re.IGNORECASE)
_CONTRAST = re.compile(r"\s(?:while|whereas)\s", re.IGNORECASE)
_LEAST_RUN = 3  # copied words in a row that show which side was meant


def is_spliced(claim: str, quoted: str) -> bool:
    return (
        _moves_a_number(claim, quoted, _ITEM_END.split)
        or _moves_a_number(claim, quoted, _SIDE_END.split)
        or _swaps_sides(claim, quoted)
    )


def _moves_a_number(claim: str, quoted: str, split: Callable[[str], list[str]]) -> bool:
    """True if a number stands with the words that label another number, and with none of its own."""
    items = [set(content_stems(item)) for item in split(quoted)]
    homes = Counter(word for item in items for word in item)
    labelled = [
        (numbers, {word for word in item - numbers if homes[word] == 1})
        for item in items
        if (numbers := {word for word in item if word[0].isdigit()})
    ]
    for part in (set(content_stems(part)) for part in split(claim)):
        stray = set().union(*(numbers & part for numbers, labels in labelled if labels and not labels & part))
        stray -= set().union(*(numbers for numbers, labels in labelled if not labels or labels & part))
        if stray and any(labels & part and not numbers & part for numbers, labels in labelled):
            return True
    return False


def _swaps_sides(claim: str, quoted: str) -> bool:
    """True if what one side of a contrast says follows the other side's subject in place of its own."""
    if not _CONTRAST.search(quoted):
        return False
    sides = [content_stems(side) for side in _SIDE_END.split(quoted)]
    # A side may open with a lead-in, so its subject is looked for after each comma too.
    subjects = {word for item in _ITEM_END.split(quoted) for word in content_stems(item)[:1]}
    for part in map(content_stems, _SIDE_END.split(claim)):
        for side in sides:
            for start in range(1, min(3, len(side) - _LEAST_RUN + 1)):
                subject, said = side[:start], side[start : start + _LEAST_RUN]
                at = next((at for at in range(len(part)) if part[at : at + _LEAST_RUN] == said), 0)
                if at and not {*subject} & {*part} and {*part[:at]} & (subjects - {*side}):
                    return True
    return False
