"""Asks the decoder what it makes of a reading, and turns its opinions into chances."""

import copy
from statistics import mean

from studybot.answering import prompt
from studybot.answering.alignment import Quote, quoted_text
from studybot.answering.confidence import Calibration, Signals, chance_of
from studybot.answering.selection import Selection, excerpts_of
from studybot.answering.support import Fault, find_fault, is_copied, only_shortens
from studybot.answering.writer import Writer
from studybot.decoder.heads import Opinion
from studybot.text.words import content_stems, names, stem

_LEAST_SUPPORT = 0.3  # the head takes half of all claims to be false, and far fewer are
_FOR_AN_UNQUOTED_WORD = 0.07  # more, of a free sentence, which may join two facts that don't belong together
_LEAST_TO_QUOTE, _LEAST_TO_SETTLE = 0.3, 0.8  # chances that some quotes answer by themselves
_LEAST_YES_OR_NO = 0.95  # for a verdict that the draft didn't offer
_VERDICT_MARGIN, _DRAFTS_SAY = 1.1, 1.0  # log odds
_OVERCONFIDENCE = 0.6  # log odds: search finds closer near misses in a real course than in a practice one


class Judge:
    """For one question and one reading."""

    def __init__(
        self, writer: Writer, question: str, selection: Selection, is_follow_up: bool = False
    ) -> None:
        self._writer, self.question, self.selection = writer, question, selection
        self.reading = writer.read(selection.excerpts, any_order=is_follow_up)
        self._opinion: Opinion | None = None

    def turned_to(self, question: str) -> "Judge":
        """For another question on the same reading."""
        other = copy.copy(self)
        other.question, other._opinion = question, None
        return other

    def chance_of_an_answer(self) -> float:
        if self._writer.reads_whole_passages:
            caution = _OVERCONFIDENCE if "answerable" in self._writer.heads else 0.0
            return chance_of(self._log_odds("answerable", self._on_the_question) - caution)
        calibration = self._writer.choice.calibration
        objection = self.reading.objection(prompt.to_answer(self.question, True)) if calibration else 0.0
        signals = Signals(objection, *search_signals(self.question, self.selection))
        return (calibration or Calibration()).confidence(signals)

    def is_answered_by(self, quotes: list[Quote], least: float = _LEAST_TO_QUOTE) -> bool:
        """Read alone, since beside their passages even quotes that miss the point would seem to answer."""
        alone = self._writer.read(excerpts_of([one for quote in quotes for one in quote.each_sentence()]))
        opinion = alone.opinion(prompt.whether_answerable(self.question))
        return self._chance("answerable", opinion) >= least

    def fault(self, claim: str, quotes: list[Quote], is_free: bool = False) -> Fault | None:
        """The support check. A free claim was written without the reply adapter."""
        read = [*self.selection.passages, *(quote.passage for quote in quotes)]
        if fault := find_fault(claim, quotes, self.question, read):
            return fault
        return None if is_copied(claim, quotes) or self.supports(claim, quotes, is_free) else "meaning"

    def supports(self, claim: str, quotes: list[Quote], is_free: bool = False) -> bool:
        # Untrained, a small decoder's Yes or No is no better than chance.
        if not self._writer.is_large and "supported" not in self._writer.heads:
            return only_shortens(claim, quotes, self.question)
        given = " ".join([self.question, quoted_text(quotes), *(quote.passage.context for quote in quotes)])
        unquoted = set(content_stems(claim)) - set(content_stems(given))
        opinion = self.reading.opinion(prompt.whether_supported(claim, quoted_text(quotes)))
        return self._chance("supported", opinion) >= _LEAST_SUPPORT + is_free * _FOR_AN_UNQUOTED_WORD * len(
            unquoted
        )

    def verdict(self, drafted: bool | None, fact: str, quotes: list[Quote]) -> bool | None:
        """Yes or no, if it is asked for and `fact`'s quotes settle it. The draft only tips the scale."""
        if not self._writer.reads_whole_passages or (drafted is None and not self.asks_yes_or_no()):
            return None
        if not self.is_answered_by(quotes, _LEAST_TO_SETTLE):
            return None
        # Away from the passages, so that nothing but the fact can settle it.
        opinion = self._writer.read([]).opinion(prompt.for_a_verdict(self.question, fact))
        # The head and the decoder's own reply go wrong in different places, so each has half the say.
        for_yes = mean(self._log_odds("verdict", one) for one in (opinion, opinion._replace(states=None)))
        leaning = for_yes + {True: _DRAFTS_SAY, False: -_DRAFTS_SAY, None: 0}[drafted]
        return for_yes > 0 if abs(leaning) >= _VERDICT_MARGIN else None

    def asks_yes_or_no(self) -> bool:
        can_tell = self._writer.reads_whole_passages and "yes_or_no" in self._writer.heads
        return can_tell and self._chance("yes_or_no", self._on_the_question) >= _LEAST_YES_OR_NO

    @property  # not `cached_property`, which in Python 3.11 makes all instances wait for one
    def _on_the_question(self) -> Opinion:
        self._opinion = self._opinion or self.reading.opinion(prompt.whether_answerable(self.question))
        return self._opinion

    def _chance(self, matter: prompt.Matter, opinion: Opinion) -> float:
        return chance_of(self._log_odds(matter, opinion))

    def _log_odds(self, matter: prompt.Matter, opinion: Opinion) -> float:
        head = self._writer.heads.get(matter)
        return head.log_odds(opinion) if head else opinion.log_odds


def search_signals(question: str, selection: Selection) -> tuple[float, float, float]:
    """Those of `Signals` that need no decoder."""
    offered = {*content_stems(" ".join(f"{p.context} {p.spoken_text}" for p in selection.passages))}
    has_unmet_name = any(stem(name) not in offered for name in names(question))
    return selection.relevance, selection.topic, float(has_unmet_name)
