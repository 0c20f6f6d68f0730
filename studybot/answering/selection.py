"""What the decoder reads of the passages that search found."""

from collections.abc import Callable
from dataclasses import dataclass

from studybot.answering.abbreviations import abbreviation_asked, spells_out
from studybot.answering.alignment import Quote
from studybot.answering.prompt import Excerpt
from studybot.text.sentences import leans_back
from studybot.text.words import squash
from studybot.types import Hit, Passage

MOST_PASSAGES = 6
FIRST_READING, DEEP_READING = 2, 5  # passages
_MOST_SENTENCES, _SENTENCE_GAP, _MOST_WORDS = 4, 3.5, 160
_FRONT_RUNNERS_GAP = 2.0
_PASSAGE_SHARE = 0.2  # of the reranker's score, which the picker's leaves some use for
_SPELLED_OUT_BONUS = 8.0

SentenceScores = Callable[[str, list[Passage]], list[list[float]]]


@dataclass(frozen=True)
class Selection:
    shown: list[Quote]  # a sentence each, the best first
    relevance: float  # the picker's score for the best one
    topic: float  # the reranker's score for the best passage
    front_runners: list[Quote]  # those of `shown` that are nearly as good as the best

    @property
    def passages(self) -> list[Passage]:
        return _passages_of(self.shown)

    @property
    def excerpts(self) -> list[Excerpt]:
        return excerpts_of(self.shown)


def excerpts_of(shown: list[Quote]) -> list[Excerpt]:
    """Each passage's sentences in their own order, with what they can't be understood without."""
    excerpts = []
    for passage in _passages_of(shown):
        chosen = {quote.start for quote in shown if quote.passage is passage}
        leant_on = {at - 1 for at in chosen if leans_back(passage.sentences[at].text)}
        kept = [
            sentence
            for at, sentence in enumerate(passage.sentences)
            if at in chosen | leant_on or (sentence.kind == "columns" and at < max(chosen))
        ]
        excerpts.append(Excerpt.of(passage.model_copy(update={"sentences": kept})))
    return excerpts


def whole_passages(hits: list[Hit], highlights: bool = False) -> list[Quote]:
    return [quote for hit in hits for quote in sentences_of(hit.passage, highlights)]


def picked_sentences(
    question: str, hits: list[Hit], score: SentenceScores, highlights: bool = False
) -> Selection | None:
    """Given whole passages, a small decoder often starts on the wrong sentence, and copies it faithfully."""
    ranked = rank_sentences(question, hits, score, highlights)
    if not ranked:
        return None
    (best, first), *others = ranked
    shown, front_runners = [first], [first]
    for own, quote in others:
        if any(says_the_same(quote, other) for other in shown):
            continue
        words = sum(len(other.text.split()) for other in [*shown, quote])
        if len(shown) == _MOST_SENTENCES or own < best - _SENTENCE_GAP or words > _MOST_WORDS:
            break
        shown.append(quote)
        if own >= best - _FRONT_RUNNERS_GAP and not quote.text.endswith("?"):
            front_runners.append(quote)
    return Selection(shown, best, max(hit.score for hit in hits), front_runners)


def rank_sentences(
    question: str, hits: list[Hit], score: SentenceScores, highlights: bool = False
) -> list[tuple[float, Quote]]:
    """Best first."""
    abbreviation = abbreviation_asked(question)

    def bonus(quote: Quote) -> float:
        return _SPELLED_OUT_BONUS if abbreviation and spells_out(abbreviation, quote.text) else 0.0

    scored = [
        (scores[quote.start] + _PASSAGE_SHARE * hit.score + bonus(quote), quote)
        for hit, scores in zip(hits, score(question, [hit.passage for hit in hits]), strict=True)
        for quote in sentences_of(hit.passage, highlights)
        if quote.sentences[0].kind not in ("heading", "columns")
    ]
    return sorted(scored, key=lambda pair: -pair[0])


def most_needed(
    question: str, passages: list[Passage], score: SentenceScores, highlights: bool
) -> Quote | None:
    """The picker's best sentence, if it thinks that an answer more likely needs it than not."""
    ranked = rank_sentences(question, [Hit(passage=one, score=0) for one in passages], score, highlights)
    return next((quote for odds, quote in ranked[:1] if odds > 0), None)


def _passages_of(quotes: list[Quote]) -> list[Passage]:
    return [*{id(quote.passage): quote.passage for quote in quotes}.values()]


def sentences_of(passage: Passage, highlights: bool) -> list[Quote]:
    every = Quote(passage, 0, len(passage.sentences)).each_sentence()
    return [quote for quote in every if quote.sentences[0].highlighted or not highlights]


def says_the_same(quote: Quote, better: Quote) -> bool:
    """As a highlight and its source do. Either may be cut short, since a highlight often is."""
    shorter, longer = sorted((squash(quote.text), squash(better.text)), key=len)
    return shorter == longer or (len(shorter) > 0.6 * len(longer) and shorter in longer)
