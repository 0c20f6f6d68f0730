"""Puts the course's own word in place of a plain slip.

A word that could be a term of its own is never changed: the course may lack it, and a look-alike would bring
a wrong answer. Neither is an English word, code, or a name with inner capitals.
"""

import re
from collections import Counter

from studybot.search.contents import Contents
from studybot.storage.index.store import Transaction
from studybot.text.english import uses_in_a_million
from studybot.text.slips import slips_between
from studybot.text.spans import masked
from studybot.text.words import stem

_PLAIN_WORD = re.compile(r"(?<![\w./\\`$])(?<!--)[A-Za-z][a-z]{4,29}(?![\w/`(]|\.\w)")
_MOST_CORRECTED = 12  # more than that is another language, and each costs a pass over the course's words


def corrected(text: str, view: Transaction, contents: Contents) -> str:
    places = {found.start(): found[0] for found in _PLAIN_WORD.finditer(masked(text))}
    doubtful = [word for word in dict.fromkeys(places.values()) if not _is_english(word)]
    if not doubtful:
        return text
    spellings = contents.spellings(view)
    meant = {}
    for word in doubtful[:_MOST_CORRECTED]:
        if found := _meant(word.lower(), spellings, view):
            meant[word] = found[0].upper() + found[1:] if word[0].isupper() else found
    return _PLAIN_WORD.sub(lambda found: meant.get(places.get(found.start(), ""), found[0]), text)


def _is_english(word: str) -> bool:
    """The word list is American, and has "doesn't" but not "doesnt"."""
    american = re.sub(r"(?<=\w{3}[iy])s(?=e|ing|ation)", "z", word).replace("our", "or")
    return any(map(uses_in_a_million, (word, american, f"{word[:-1]}'{word[-1]}")))


def _meant(typed: str, spellings: Counter[str], view: Transaction) -> str | None:
    """None if the course has the word itself, or two others that are equally near."""
    near = []
    for spelling, uses in spellings.items():
        word = spelling.lower()
        if word.removesuffix("s") == typed.removesuffix("s"):
            return None
        if uses and (slips := slips_between(typed, word)) is not None:
            near.append((slips, -uses, spelling))
    near = sorted(one for one in near if view.keyword_matches(one[2], 1, None))  # its file may have gone
    nearest = [spelling for slips, _, spelling in near if slips == near[0][0]]
    return nearest[0] if len({stem(spelling.lower()) for spelling in nearest}) == 1 else None
