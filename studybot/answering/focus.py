"""Narrows the passages that search found to the few sentences that the decoder reads.

Given whole passages, a small decoder often starts on the wrong sentence and then copies it faithfully.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from studybot.answering.abbreviations import abbreviation_asked, spells_out
from studybot.answering.alignment import Quote
from studybot.answering.parts import question_parts
from studybot.answering.prompt import Excerpt
from studybot.answering.support import ASKS_WHY
from studybot.sentences import leans_back
from studybot.types import Hit, Passage, Sentence
from studybot.words import content_stems, names, squash, stem

MOST_PASSAGES = 6
_PASSAGE_SHARE = 0.2  # of the reranker's score, which the picker's leaves some use for
_MOST_SHOWN, _SHOWN_GAP, _MOST_WORDS = 4, 3.5, 160
_NEEDED_GAP = 4.5  # a sentence this close to the best one belongs in the answer, unless the decoder objects
_MOST_JUDGED, _JUDGED_GAP, _JUDGE_SHARE = 5, 3.0, 0.8
_CODE_PENALTY = 2.0  # code repeats a question's words and seldom answers it
_LABEL_PENALTY = 6.0
_SPELLED_OUT_BONUS = 8.0
_LEAST_FOR_A_PART = -3.0

SentenceScores = Callable[[str, list[Passage]], list[list[float]]]
Objection = Callable[[list["Pick"]], float]  # the log odds that the decoder would decline


@dataclass(frozen=True)
class Pick:
    quote: Quote  # one sentence
    score: float


class Need(NamedTuple):
    asked: str  # the question, or the part of it that the pick answers
    pick: Pick
    is_owed: bool  # it is quoted if the decoder can't word it


@dataclass(frozen=True)
class Focus:
    shown: list[Pick]  # the best one first
    needed: list[Need]
    rivals: str  # the text of the picker's best sentences


Rank = Callable[[str], list[Pick]]  # for a question or a part of one, best first


def ranker(hits: list[Hit], score: SentenceScores, highlights: bool = False) -> Rank:
    @cache
    def rank(asked: str) -> list[Pick]:
        picks = rank_sentences(asked, hits, score)
        return [pick for pick in picks if pick.quote.sentences[0].highlighted or not highlights]

    return rank


def search_signals(question: str, hits: list[Hit], picks: list[Pick]) -> tuple[float, float, float]:
    """Those of `confidence.Signals` that need no decoder."""
    offered = {*content_stems(" ".join(f"{hit.passage.context} {hit.passage.spoken_text}" for hit in hits))}
    return picks[0].score, hits[0].score, float(any(stem(name) not in offered for name in names(question)))


def narrow(question: str, rank: Rank, object_to: Objection) -> Focus:
    picked = rank(question)
    best, *rivals = _judged(question, picked, object_to)
    for_parts = [(part, rank(part)[0]) for part in question_parts(question)]
    owed = [Need(part, pick, True) for part, pick in for_parts if pick.score >= _LEAST_FOR_A_PART]
    owed += [Need(question, pick, True) for pick in _following(best, picked)[: _announced(best, question)]]
    promoted = [Pick(need.pick.quote, best.score) for need in owed]
    # If nothing has changed at the top, the decoder goes on from the reading that it has made already.
    is_settled = best.quote is picked[0].quote and not owed
    shown = worth_reading(picked if is_settled else [best, *promoted, *rivals])
    close = [pick for pick in rivals if pick.score >= best.score - _NEEDED_GAP]
    # An explanation tends to run on, in words that the question doesn't have.
    close += _following(best, picked)[: bool(ASKS_WHY.search(question))]
    needed = [Need(question, best, True), *owed, *(Need(question, pick, False) for pick in close)]
    return Focus(shown, needed, "\n".join(pick.quote.text for pick in picked[:_MOST_JUDGED]))


def _judged(question: str, picked: list[Pick], object_to: Objection) -> list[Pick]:
    """The picker is quick, but the decoder sees through more rewording, so it gets a say among the rivals."""
    rivals: list[Pick] = []
    for pick in picked:
        if len(rivals) == _MOST_JUDGED or pick.score < picked[0].score - _JUDGED_GAP:
            break
        if not any(_says_the_same(pick, other) for other in rivals):
            rivals.append(pick)
    if len(rivals) == 1:
        return rivals
    judged = (Pick(pick.quote, pick.score - _JUDGE_SHARE * object_to([pick])) for pick in rivals)
    return sorted(judged, key=lambda pick: -pick.score)


def _following(best: Pick, picked: list[Pick]) -> list[Pick]:
    later = (p for p in picked if p.quote.passage is best.quote.passage and p.quote.start >= best.quote.end)
    return sorted(later, key=lambda pick: pick.quote.start)


def _announced(best: Pick, question: str) -> int:
    """How many sentences hold the answer if the best only announces it, as "There are two phases" does."""
    if set(content_stems(best.quote.text)) - set(content_stems(question)) - {"two", "three"}:
        return 0
    return 2 if re.search(r"\b(?:two|three)\b", best.quote.text, re.IGNORECASE) else 1


def rank_sentences(question: str, hits: list[Hit], score: SentenceScores) -> list[Pick]:
    """Best first."""
    abbreviation, asked = abbreviation_asked(question), set(content_stems(question))

    def bonus(sentence: Sentence) -> float:
        is_spelled_out = bool(abbreviation and spells_out(abbreviation, sentence.text))
        return (
            _SPELLED_OUT_BONUS * is_spelled_out
            - _CODE_PENALTY * (sentence.kind == "code")
            - _LABEL_PENALTY * _only_names(sentence.text, asked)
        )

    picks = [
        Pick(Quote(hit.passage, at, at + 1), own + _PASSAGE_SHARE * hit.score + bonus(sentence))
        for hit, scores in zip(hits, score(question, [hit.passage for hit in hits]), strict=True)
        for at, (sentence, own) in enumerate(zip(hit.passage.sentences, scores, strict=True))
        if sentence.kind not in ("heading", "columns")
    ]
    return sorted(picks, key=lambda pick: -pick.score)


def _only_names(text: str, asked: set[str]) -> bool:
    """A title that the question has already, with nothing said of it."""
    return text[-1:].isalnum() and set(content_stems(text)) <= asked


def worth_reading(picks: list[Pick]) -> list[Pick]:
    """A sentence that stands in several places, as a highlight and its source do, is read once."""
    chosen = picks[:1]
    for pick in picks[1:]:
        if any(_says_the_same(pick, other) for other in chosen):
            continue
        words = sum(len(other.quote.text.split()) for other in [*chosen, pick])
        if len(chosen) == _MOST_SHOWN or pick.score < picks[0].score - _SHOWN_GAP or words > _MOST_WORDS:
            break
        chosen.append(pick)
    return chosen


def _says_the_same(pick: Pick, better: Pick) -> bool:
    """Either may be cut short, since a highlight often is."""
    shorter, longer = sorted((squash(pick.quote.text), squash(better.quote.text)), key=len)
    return shorter == longer or (len(shorter) > 0.6 * len(longer) and shorter in longer)


def passages_of(picks: list[Pick]) -> list[Passage]:
    return [*{id(pick.quote.passage): pick.quote.passage for pick in picks}.values()]


def excerpts_of(picks: list[Pick]) -> list[Excerpt]:
    """Each passage's picks in their own order, with what they can't be understood without."""
    excerpts = []
    for passage in passages_of(picks):
        picked = {pick.quote.start for pick in picks if pick.quote.passage is passage}
        leant_on = {at - 1 for at in picked if leans_back(passage.sentences[at].text)}
        kept = [
            sentence
            for at, sentence in enumerate(passage.sentences)
            if at in picked | leant_on or (sentence.kind == "columns" and at < max(picked))
        ]
        excerpts.append(Excerpt.of(passage.model_copy(update={"sentences": kept})))
    return excerpts
