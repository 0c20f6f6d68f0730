"""Puts the course's own word in place of a misspelt one.

A real word is never changed, nor a name with inner capitals: the course may lack it, and a look-alike
would bring a wrong answer.
"""

import re
from collections import Counter

import jellyfish

from studybot.search.contents import Contents
from studybot.storage.index.store import Transaction
from studybot.text.english import uses_in_a_million

_PLAIN_WORD = re.compile(r"(?<![\w./\\`$])[A-Za-z][a-z]{4,29}(?![\w/`(]|\.\w)")
_LONG = 7  # letters, from which a word may have two slips
_MOST_CORRECTED = 12  # more than that is another language, and each costs a pass over the course's words


def corrected(text: str, view: Transaction, contents: Contents) -> str:
    doubtful = [word for word in dict.fromkeys(_PLAIN_WORD.findall(text)) if not _is_english(word)]
    if not doubtful:
        return text
    spellings = contents.spellings(view)
    meant = {}
    for word in doubtful[:_MOST_CORRECTED]:
        present = (one for one in _likeliest(word.lower(), spellings) if view.keyword_matches(one, 1, None))
        found = next(present, word)
        meant[word] = found[0].upper() + found[1:] if word[0].isupper() else found
    return _PLAIN_WORD.sub(lambda match: meant.get(match[0], match[0]), text)


def _is_english(word: str) -> bool:
    """The word list is American, and has "doesn't" but not "doesnt"."""
    american = re.sub(r"(?<=\w{3}[iy])s(?=e|ing|ation)", "z", word).replace("our", "or")
    return any(map(uses_in_a_million, (word, american, f"{word[:-1]}'{word[-1]}")))


def _likeliest(typed: str, spellings: Counter[str]) -> list[str]:
    """None at all if the course has the word itself."""
    sound, scored = _sound(typed), []
    for spelling, uses in spellings.items():
        word = spelling.lower()
        if word.removesuffix("s") == typed.removesuffix("s"):
            return []
        if abs(len(word) - len(typed)) <= 3:
            sounds_alike = _sound(word) == sound
            slips = jellyfish.damerau_levenshtein_distance(_by_ear(typed), _by_ear(word)) - sounds_alike
            if (sounds_alike or word[0] == typed[0]) and slips <= 1 + (len(typed) >= _LONG):
                scored.append((slips, -uses, spelling))
    return [spelling for *_, spelling in sorted(scored)]


def _by_ear(word: str) -> str:
    return (word[0] + word[1:].replace("y", "i")).replace("ph", "f")


def _sound(word: str) -> str:
    return jellyfish.metaphone(_by_ear(word))
