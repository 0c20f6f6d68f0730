"""How common a word is in everyday English, by the word list that comes with pyspellchecker."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellchecker import SpellChecker


@cache
def _word_list() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()


def uses_in_a_million(word: str) -> float:
    """0 for what is no English word."""
    return 1e6 * _word_list().word_usage_frequency(word.lower())
