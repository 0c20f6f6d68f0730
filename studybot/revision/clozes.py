"""Turns a sentence into a cloze: which sentences to take, and what to hide in each."""

import re
from collections import Counter
from typing import NamedTuple

from studybot.answering.alignment import Quote
from studybot.answering.citing import citation_of
from studybot.revision.key_sentences import Repeats, scored_sentences, spread_over_files, stands_alone
from studybot.revision.key_terms import KeyTerms, term_key
from studybot.revision.phrases import noun_phrases
from studybot.text.words import content_stems
from studybot.types import Passage, QuizQuestion

BLANK = "[…]"
_MOST_WORDS, _MOST_CARDS_A_TERM, _SPOKEN_FLAWS = 38, 2, 3
_BRACKETED_NUMBERS = re.compile(r"\[[\d\s,–-]+\]")  # often a reference, which is not worth learning
_GARBLED = re.compile(
    r"[a-z]{2}[.,][^\W\d_]{2}|[{}\\|_^]{2}|https?:|\b\w\b \w\b \w\b|^Comment: "
    r"|\(\d+\) [A-Z]"  # a numbered equation has run into the next sentence
    r"|\b(?:to|in|of|by|as)\.$"  # it ended on a reference
    r"|\b(\w+(?: \w+)?),? \1\b"  # a speaker's stumble
)
_QUANTITY = re.compile(r"(?<![\w.,/(§-])\d+(?:[.,]\d+)*(?:%| (?:million|billion))?(?![\w/)-])")
_FOOTNOTE = re.compile(r"(?<=[a-z]{4}s) \d(?=\.$)")
_NAMED = re.compile(r"\b(?:called|known as|termed|named|call (?:it|that|this)|could call) (?:the |an? )?$")
_NAMED_SCORE, _FIGURE_SCORE, _SUBJECT_BONUS = 4, 2.5, 0.6


class Cloze(NamedTuple):
    quote: Quote
    text: str
    term: str  # stands in the text as whole words

    def as_question(self) -> QuizQuestion:
        question, cited = gap_question(self.text, self.term), citation_of(1, self.quote)
        return QuizQuestion(question=question, answer=f"{self.term} [1].", citations=[cited])


def term_pattern(term: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?<!\d[.,]){re.escape(term)}(?![\w-]|[.,]\d)", re.IGNORECASE)


def gap_question(text: str, term: str) -> str:
    return f"Fill the gap: {term_pattern(term).sub(BLANK, text)}"


class ClozeMaker:
    def __init__(self, passages: list[Passage]) -> None:
        self._passages, self._terms = passages, KeyTerms(passages)

    def best(self) -> list[Cloze]:
        """File by file in turn, each one's highlights first. No term is hidden more than twice."""
        chosen: dict[int, Cloze] = {}
        used, repeats = Counter[str](), Repeats()
        for quote, _ in sorted(scored_sentences(self._passages), key=lambda pair: -pair[1]):
            text = quote.text
            if stands_alone(quote, _SPOKEN_FLAWS) and _is_whole(text) and not repeats.met(text):
                term = next(
                    (term for term in self.terms(text) if used[term_key(term)] < _MOST_CARDS_A_TERM), None
                )
                if term:
                    chosen[id(quote)] = Cloze(quote, text, term)
                    used[term_key(term)] += 1
        return [chosen[id(quote)] for quote in spread_over_files([cloze.quote for cloze in chosen.values()])]

    def terms(self, text: str) -> list[str]:
        """What could be hidden, best first: a name being given, a figure, or a term of the course."""
        figures = _QUANTITY.findall(_FOOTNOTE.sub("", _BRACKETED_NUMBERS.sub("", text)))
        scores = {figure: _FIGURE_SCORE for figure in figures if figure not in ("0", "1", "2")}
        for term in noun_phrases(text):
            start = text.find(term)
            if _NAMED.search(text[:start]):
                scores[term] = _NAMED_SCORE
            elif weight := self._terms.weight(term):
                scores[term] = weight + _SUBJECT_BONUS * (start <= len("The "))
        return [
            term for term in sorted(scores, key=lambda term: -scores[term]) if not _given_away(term, text)
        ]


def _is_whole(text: str) -> bool:
    is_sentence = (
        text.lstrip("0123456789. ")[:1].isupper() and text.endswith(".") and len(text.split()) <= _MOST_WORDS
    )
    return is_sentence and text.count("(") == text.count(")") and not _GARBLED.search(text)


def _given_away(term: str, text: str) -> bool:
    rest, hidden = term_pattern(term).subn(" ", text)
    return hidden != 1 or set(content_stems(term)) <= set(content_stems(rest))
