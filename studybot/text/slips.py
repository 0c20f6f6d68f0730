"""Tells a slip of the finger or the ear from another word.

Terms are told apart by a changed letter or affix, as in alkene and alkyne, and hardly ever by a letter that
is dropped, doubled or swapped with its neighbour. So only those count as slips in a rare word.
"""

import re
from functools import lru_cache

import jellyfish

from studybot.text.english import uses_in_a_million

_LEAST_EVERYDAY_USES = 0.1  # in a million words. The look-alikes of such a word are in the word list too
_CHANGEABLE, _TWICE_CHANGEABLE = 7, 8  # letters, from which an everyday word may have that many changed
_SAME_SOUNDS = {"ph": "f", "ight": "ite", "k": "c", "z": "s", "(?<=.)y": "i", r"(.)\1+": r"\1"}
_PREFIX = re.compile(
    r"(?:hypo|hyper|micro|macro|int(?:er|ra|ro)|ant[ei]|ex(?:tr[ao]|o)|end?o|ecto|a[bd]|[ie][mn])"
)
_SUFFIX = re.compile(r"(?:[aeiouy]ne|[aio]se|[ai]te|ide|[aoy]l)(?=s?$)")


def slips_between(typed: str, word: str) -> int | None:
    """How many turn the word into what was typed, or None if that could be a word of its own."""
    if abs(len(word) - len(typed)) > 3:
        return None
    heard, meant = _by_ear(typed), _by_ear(word)
    if heard[0] != meant[0] or (slips := jellyfish.damerau_levenshtein_distance(heard, meant)) > 2:
        return None
    if not slips:
        return 0
    if _has_another_affix(typed, word):
        return None
    is_dropped, is_swapped = len(heard) < len(meant), sorted(heard) == sorted(meant)
    if uses_in_a_million(word) < _LEAST_EVERYDAY_USES:  # its last letter may tell two apart: sin, sinh
        return 1 if slips == 1 and (is_swapped or (is_dropped and heard != meant[:-1])) else None
    sounds_alike = jellyfish.metaphone(typed) == jellyfish.metaphone(word)
    if slips == 2:
        return 2 if sounds_alike and len(typed) >= _TWICE_CHANGEABLE else None
    keeps_its_prefix = sounds_alike or heard[:3] == meant[:3]  # upregulated is not unregulated
    return 1 if is_dropped or is_swapped or (keeps_its_prefix and len(typed) >= _CHANGEABLE) else None


@lru_cache(maxsize=100_000)
def _by_ear(word: str) -> str:
    for letters, sound in _SAME_SOUNDS.items():
        word = re.sub(letters, sound, word)
    return word


def _has_another_affix(typed: str, word: str) -> bool:
    pairs = (_PREFIX.match(typed), _PREFIX.match(word)), (_SUFFIX.search(typed), _SUFFIX.search(word))
    return any(ours and theirs and ours[0] != theirs[0] for ours, theirs in pairs)
