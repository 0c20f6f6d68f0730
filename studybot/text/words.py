"""Which words carry meaning, and when two spellings are the same word."""

import re
import threading
import unicodedata
from functools import lru_cache

import snowballstemmer

_FUNCTION_WORDS = """
    a about also am an and any are as at be because been being but by can could did do does doing for from had
    has have having he her here him his how i if in into is it its itself just me my of on or our s she should
    so some such than that the their them then there these they this those to us very was we were what when
    where whether which while who whom whose why will with would you your d ll m re t ve
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split()) - {"d", "m", "t"}  # those are also names in formulas

POINTER = re.compile(r"\b(?i:they|them|their|he|him|his|she|her|this|that|these|those)\b|\b[Ii]ts?\b")
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
_stemmer, _stemmer_lock = snowballstemmer.stemmer("english"), threading.Lock()


def words(text: str) -> list[str]:
    """Lower-case runs of letters, and numbers without their thousands separators."""
    text = re.sub(r"n['’]t\b", " not", unicodedata.normalize("NFKC", text).lower())
    return _WORD.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in FUNCTION_WORDS]


def holds_phrase(text: str, phrase: str) -> bool:
    """True if the phrase's words stand together in the text, whatever their endings and the small words."""
    wanted = " ".join(content_stems(phrase))
    return bool(wanted) and f" {wanted} " in f" {' '.join(content_stems(text))} "


def squash(text: str) -> str:
    """Letters and digits alone, for comparing text whatever its spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).lower())


def names(text: str) -> list[str]:
    """The words, in lower case, whose capitals aren't explained by opening a sentence."""
    found = []
    for match in re.finditer(r"[^\W\d_]{2,}", text):
        word, before = match[0], text[max(0, match.start() - 4) : match.start()].rstrip(" \"'“‘(")
        opens = before[-1:] in ("", ".", "?", "!", ":")
        if word[1:] != word[1:].lower() or (word[0].isupper() and not opens):
            found += words(word)
    return [word for word in found if word not in FUNCTION_WORDS]
