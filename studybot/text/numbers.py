"""The numbers in a text, whether they are written in figures or in words."""

import re

from studybot.text.words import stem

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_AMOUNTS = ("half", "twice", "dozen", "hundred", "thousand", "million", "billion", "trillion")
_SUFFIXES = {"k": "thousand", "K": "thousand", "M": "million", "B": "billion", "bn": "billion"}
_STEMS = frozenset(map(stem, [*_VALUES, *_AMOUNTS])) - {"one"}

_FIGURES = re.compile(r"((?:(?<![\w)\]])-)?\d+(?:\.\d+)?)(?: ?(bn|[kKMB])\b)?")
_WORDS = re.compile(
    rf"\b(?:({_TENS.replace(' ', '|')})[ -]({'|'.join(_UNITS.split()[1:10])})"
    rf"|({'|'.join(_VALUES)})|({'|'.join(_AMOUNTS)})s?)\b",
    re.IGNORECASE,
)


def numbers(text: str, is_claim: bool = False) -> set[str]:
    """Such as "16" and "million". A claim's "one" is left out, since it is more often a pronoun."""
    found = set()
    for figures, suffix in _FIGURES.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("−", "-")):
        found |= {figures, *([_SUFFIXES[suffix]] if suffix else [])}
    for *spelt, amount in _WORDS.findall(text.lower()):
        if not (is_claim and spelt[-1] == "one"):
            found.add(amount or str(sum(_VALUES[word] for word in spelt if word)))
    return found


def is_number(term: str) -> bool:
    """Of a stem."""
    return term in _STEMS or term.replace(".", "").isdigit()
