"""Finds the source sentences that a sentence of an answer came from."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from studybot.text.numbers import is_number
from studybot.text.sentences import leans_back
from studybot.text.words import content_stems
from studybot.types import Passage, Sentence, join_sentences

QUOTE_WORDS = 100
_MOST_SENTENCES = 7  # table rows and printed lines are short
_MOST_QUOTES = 3
_NUMBER_WEIGHT = 2.0
_SENTENCE_COST = 0.6  # what one more sentence must add, where a word found in one place only adds 1
_QUOTE_COST = 2.6


@dataclass(frozen=True)
class Quote:
    passage: Passage
    start: int
    end: int

    @property
    def sentences(self) -> list[Sentence]:
        return self.passage.sentences[self.start : self.end]

    @property
    def text(self) -> str:
        return join_sentences(self.sentences)

    def each_sentence(self) -> list["Quote"]:
        return [Quote(self.passage, at, at + 1) for at in range(self.start, self.end)]

    @property
    def header(self) -> "Quote | None":
        """Of the table whose rows it starts among."""
        before = reversed(Quote(self.passage, 0, self.start).each_sentence())
        above = next((one for one in before if one.sentences[0].kind != "row"), None)
        return (
            above
            if above and (above.sentences[0].kind, self.sentences[0].kind) == ("columns", "row")
            else None
        )

    def with_header(self) -> list["Quote"]:
        """A row means nothing without it. They are one quote, unless the rows between make that too long."""
        if not (header := self.header):
            return [self]
        whole = Quote(self.passage, header.start, self.end)
        return [whole] if len(whole.text.split()) <= QUOTE_WORDS else [header, self]

    def with_referent(self) -> "Quote":
        """With the sentence before, if it opens on an "it" or a "this" and that still fits."""
        wider = Quote(self.passage, max(0, self.start - 1), self.end)
        return wider if leans_back(self.text) and len(wider.text.split()) <= QUOTE_WORDS else self

    def holds(self, other: "Quote") -> bool:
        return self.start <= other.start and other.end <= self.end and self.passage == other.passage


def shown_alone(quotes: list[Quote]) -> str:
    """As the check reads them: with their headings, their tables' headers and their speakers."""
    return "\n".join(
        f"({quote.passage.context}) {join_sentences(sentences, name_speakers=True)}"
        for quote in quotes
        if (sentences := [*(quote.header.sentences if quote.header else ()), *quote.sentences])
    )


def _terms(text: str) -> set[str]:
    """Words, and pairs of neighbours, which tell apart sentences that use the same words."""
    stems = content_stems(text)
    return {*stems, *(f"{first} {second}" for first, second in itertools.pairwise(stems))}


def align(claim: str, passages: list[Passage]) -> list[Quote]:
    """The fewest and shortest runs of sentences that hold the claim's words, the main one first."""
    wanted = _terms(claim)
    held = [[_terms(sentence.text) & wanted for sentence in passage.sentences] for passage in passages]
    places = Counter(term for passage in held for sentence in passage for term in sentence)
    weights = {
        term: (0.5 if " " in term else _NUMBER_WEIGHT if is_number(term) else 1.0) / count**0.5
        for term, count in places.items()
    }
    runs = [run for passage, terms in zip(passages, held, strict=True) for run in _runs(passage, terms)]
    quotes: list[Quote] = []
    while runs and len(quotes) < _MOST_QUOTES:
        gains = [
            sum(weights[term] for term in sorted(terms & wanted))
            - _SENTENCE_COST * (quote.end - quote.start - 1)
            for quote, terms in runs
        ]
        quote, terms = runs[gains.index(max(gains))]
        brings_number = any(map(is_number, terms & wanted))
        if not terms & wanted or (quotes and max(gains) < _QUOTE_COST and not brings_number):
            break
        quotes.append(quote)
        wanted -= terms
        # A further quote must bring a word of its own, not only another order of the same words.
        runs = [(other, terms) for other, terms in runs if any(" " not in term for term in terms & wanted)]
    return quotes


def quotes_for(claim: str, passages: list[Passage]) -> list[Quote]:
    """As they are checked and cited."""
    return [quote.with_referent() for quote in align(claim, passages)]


def reaching_further(claim: str, quotes: list[Quote], passages: list[Passage]) -> list[Quote]:
    """With one more sentence of the same file, which has half the words that they lack. Else empty."""
    lacked = set(content_stems(claim)) - set(content_stems(shown_alone(quotes)))
    files = {quote.passage.source for quote in quotes}
    wholes = (Quote(one, 0, len(one.sentences)) for one in passages if one.source in files)

    def brought(quote: Quote) -> int:
        return len(lacked.intersection(content_stems(quote.text)))

    best = max((one for whole in wholes for one in whole.each_sentence()), key=brought, default=None)
    if not best or not lacked or 2 * brought(best) < len(lacked) or len(quotes) == _MOST_QUOTES:
        return []
    for at, quote in enumerate(quotes):
        joined = Quote(quote.passage, min(quote.start, best.start), max(quote.end, best.end))
        if quote.passage is best.passage and len(joined.text.split()) <= QUOTE_WORDS:
            return [*quotes[:at], joined, *quotes[at + 1 :]]
    return [*quotes, best]


def _runs(passage: Passage, terms: list[set[str]]) -> Iterator[tuple[Quote, set[str]]]:
    lengths = [len(sentence.text.split()) for sentence in passage.sentences]
    for start in range(len(terms)):
        for end in range(start + 1, min(len(terms), start + _MOST_SENTENCES) + 1):
            if terms[start] and terms[end - 1] and sum(lengths[start:end]) <= QUOTE_WORDS:
                yield Quote(passage, start, end), set().union(*terms[start:end])
