"""Turns a sentence into a cloze: which sentences to take, and what to hide in each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from studybot.answering.alignment import Quote
from studybot.answering.subjects import phrases
from studybot.study.key_sentences import every_sentence, flaws, scored_sentences
from studybot.text.words import content_stems, names
from studybot.types import Passage

_MOST_WORDS, _MOST_TERM_WORDS, _MOST_CARDS_A_TERM = 38, 4, 2
_REFERENCE = re.compile(r"\s?\[[\d\s,–-]+\]")
_GARBLED = re.compile(
    r"[a-z]{2}[.,][^\W\d_]{2}|[{}\\|_^]{2}|https?:|\b\w\b \w\b \w\b|^Comment: "
    r"|\(\d+\) [A-Z]"  # a numbered equation has run into the next sentence
    r"|\b(?:to|in|of|by|as)\.$"  # it ended on a reference
)
_QUANTITY = re.compile(r"(?<![\w.,/(§-])\d+(?:[.,]\d+)*(?:%| (?:million|billion))?(?![\w/)-])")
_FOOTNOTE = re.compile(r"(?<=[a-z]{4}s) \d(?=\.$)")
_AFTER_ARTICLE = re.compile(r"\b(?:the|an?|each) ([\w-]+)", re.IGNORECASE)
_MOST_OVERLAP = 0.75  # of a sentence's words with those of one that has a card
_NAMED = re.compile(r"\b(?:called|known as|termed|named|call (?:it|that|this)) (?:the |an? )?$")
_LEADING = re.compile(
    r"^(?:the|an?|each|every|all|any|both|most|other|same|only|new|one|two|three|several)\s+", re.I
)
_NOT_A_NOUN = re.compile(r"(?:ly|[^e]ed|ive|ous|able|ible|ful|less|est)$")
_VAGUE_WORDS = "model work way part result output input example number time step use case first second one"
_VAGUE = {*content_stems(_VAGUE_WORDS)}


class Cloze(NamedTuple):
    quote: Quote
    text: str
    term: str  # stands in the text as whole words


def term_pattern(term: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?<!\d[.,]){re.escape(term)}(?![\w-]|[.,]\d)", re.IGNORECASE)


def card_text(quote: Quote) -> str:
    return _REFERENCE.sub("", quote.text)


class ClozeMaker:
    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        texts = [card_text(quote) for quote in every_sentence(passages) if quote.sentences[0].kind != "code"]
        self._uses = Counter(_key(term) for text in texts for term in {*_noun_phrases(text)})
        self._nouns = {
            term.lower().removesuffix("s")
            for text in texts
            for term in {*_noun_phrases(text)} & {*_AFTER_ARTICLE.findall(text)}
        }

    def best(self, count: int) -> list[Cloze]:
        """Highlights first, no term more than twice, and no sentence that repeats another."""
        chosen: dict[str, Cloze] = {}
        used: dict[str, list[set[str]]] = defaultdict(list)  # the words of each term's sentences
        for quote, _ in sorted(scored_sentences(self._passages), key=lambda pair: -pair[1]):
            text = card_text(quote)
            if len(chosen) < count and text not in chosen and not flaws(quote) and _is_whole(text):
                terms = (term for term in self.terms(text) if len(used[_key(term)]) < _MOST_CARDS_A_TERM)
                stems = {*content_stems(text)}
                term = next((term for term in terms if not _repeats(stems, used[_key(term)])), None)
                if term:
                    chosen[text] = Cloze(quote, text, term)
                    used[_key(term)].append(stems)
        return [*chosen.values()]

    def terms(self, text: str) -> list[str]:
        """What could be hidden, best first: a name being given, a figure, or a recurring phrase."""
        figures = _QUANTITY.findall(_FOOTNOTE.sub("", text))
        scores = {figure: 2.5 for figure in figures if figure not in ("0", "1", "2")}
        for term in _noun_phrases(text):
            words, uses, start = len(term.split()), self._uses[_key(term)], text.find(term)
            is_technical = (
                words > 1 or "-" in term or bool(names(f"the {term}") and start > 0) or term.isupper()
            )
            if _NAMED.search(text[:start]):
                scores[term] = 4
            elif (
                len(term) > 1
                and not set(content_stems(term)) <= _VAGUE
                and (uses > 1 if is_technical else uses > 2 and term.lower().removesuffix("s") in self._nouns)
            ):
                scores[term] = 1.2 * is_technical + min(uses, 6) / 6 + 0.6 * (start <= len("The "))
        return [
            term for term in sorted(scores, key=lambda term: -scores[term]) if not _given_away(term, text)
        ]


def _key(term: str) -> str:
    return " ".join(content_stems(term))


def _repeats(stems: set[str], others: list[set[str]]) -> bool:
    return any(len(stems & other) >= _MOST_OVERLAP * len(stems) for other in others)


def _is_whole(text: str) -> bool:
    is_sentence = text[0].isupper() and text.endswith(".") and len(text.split()) <= _MOST_WORDS
    return is_sentence and text.count("(") == text.count(")") and not _GARBLED.search(text)


def _noun_phrases(text: str) -> Iterator[str]:
    for part in re.split(r"[()“”\"=|→]|\.(?:\s|$)", text):
        for phrase in phrases(part):
            words = _LEADING.sub("", _LEADING.sub("", phrase)).split()
            if (
                0 < len(words) <= _MOST_TERM_WORDS
                and words[0][0].isalpha()
                and not _NOT_A_NOUN.search(words[-1])
            ):
                yield " ".join(words)


def _given_away(term: str, text: str) -> bool:
    rest, hidden = term_pattern(term).subn(" ", text)
    return hidden != 1 or set(content_stems(term)) <= set(content_stems(rest))
