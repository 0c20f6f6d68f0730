"""Which sentences are worth learning: those that stand alone, and speak of what the material dwells on."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from studybot.answering.alignment import Quote
from studybot.text.references import lists_references
from studybot.text.sentences import leans_back
from studybot.text.words import content_stems
from studybot.types import Passage

_LEAST_WORDS, _MOST_WORDS = 7, 45
_RUN = 4  # words in a row
_HIGHLIGHT_BONUS, _DEFINITION_BONUS, _SPEECH_PENALTY, _CHATTER_PENALTY = 1.0, 0.5, 0.5, 0.5
_CHATTER = re.compile(
    r"\b(?:I|me|my|you|your|let['’]s|um+|uh+|yeah|okay|kind of|sort of|guess|stuff|thing|here|below|above"
    r"|homework|this|these|those|however|also|latter|former|such"
    r"|the (?:first|second|third|last) is|there are many"
    r"|(?:figure|fig|table|section|segment|chapter|page|cell|slide)s?\.? \d+"
    r"|labell?ed|titled|photograph|diagram)\b",
    re.IGNORECASE,
)
_CARRIES_ON = re.compile(
    r"(?:And|But|So|Or|Then|Instead|Both|Another|Now|Again|Otherwise|Likewise|Similarly)\b"
)
_DEFINES = re.compile(r"\b(?:is an?|are the|called|known as|consists of|composed of|means|because|allows)\b")


def every_sentence(passages: list[Passage]) -> Iterator[Quote]:
    return (Quote(passage, at, at + 1) for passage in passages for at in range(len(passage.sentences)))


class Repeats:
    """Tells a sentence that was met before, also where one copy is cut short, as a highlight may be."""

    def __init__(self) -> None:
        self._runs: set[tuple[str, ...]] = set()

    def met(self, text: str) -> bool:
        """From now on it holds this one too."""
        is_met = self.holds(text)
        self._runs |= _runs_of(text)
        return is_met

    def holds(self, text: str) -> bool:
        runs = _runs_of(text)
        return 2 * len(runs & self._runs) >= len(runs)


def _runs_of(text: str) -> set[tuple[str, ...]]:
    stems = content_stems(text)
    return {tuple(stems[at : at + _RUN]) for at in range(max(1, len(stems) - _RUN + 1))}


def spread_over_files(ranked: list[Quote]) -> list[Quote]:
    """The files take turns, a longer one somewhat more often, and so do the passages within a file."""
    sizes, taken = Counter(quote.passage.source for quote in ranked), Counter[object]()

    def turn(group: object) -> int:
        taken[group] += 1
        return taken[group] - 1

    by_passage = sorted(
        ranked, key=lambda quote: turn(id(quote.passage)) * (not quote.sentences[0].highlighted)
    )
    return sorted(
        by_passage, key=lambda quote: turn(quote.passage.source) / math.sqrt(sizes[quote.passage.source])
    )


def flaws(quote: Quote) -> int:
    """How many signs there are that it is idle talk, or can't be understood alone."""
    text = quote.text
    return len(_CHATTER.findall(text)) + leans_back(text) + bool(_CARRIES_ON.match(text)) + text.endswith("?")


def stands_alone(quote: Quote, spoken_flaws: int = 1) -> bool:
    """Speech may have flaws, since hardly a spoken sentence lacks a "you" or an "I"."""
    if leans_back(quote.text) or quote.text.endswith("?"):
        return False
    return flaws(quote) <= spoken_flaws * (quote.sentences[0].kind == "speech")


def scored_sentences(passages: list[Passage]) -> list[tuple[Quote, float]]:
    """The sentences of running text, in their order."""
    spread = Counter(stem for passage in passages for stem in set(content_stems(passage.text)))
    widest = math.log(1 + max(spread.values(), default=1))
    scored = []
    for quote in every_sentence([passage for passage in passages if not lists_references(passage)]):
        sentence, stems = quote.sentences[0], set(content_stems(quote.text))
        if (
            sentence.kind in ("prose", "speech")
            and stems
            and "___" not in quote.text  # an exercise
            and _LEAST_WORDS <= len(quote.text.split()) <= _MOST_WORDS
        ):
            centrality = sum(math.log(spread[stem] or 1) for stem in sorted(stems)) / len(stems) / widest
            bonus = _HIGHLIGHT_BONUS * sentence.highlighted + _DEFINITION_BONUS * bool(
                _DEFINES.search(quote.text)
            )
            penalty = _SPEECH_PENALTY * (sentence.kind == "speech") + _CHATTER_PENALTY * flaws(quote)
            scored.append((quote, centrality + min(len(stems), 10) / 10 + bonus - penalty))
    return scored
