"""Asks the decoder what it makes of a reading, and turns its opinions into chances."""

from functools import cached_property

from studybot.answering import prompt
from studybot.answering.alignment import Quote, quoted_text
from studybot.answering.confidence import Calibration, Signals, chance_of
from studybot.answering.selection import Selection
from studybot.answering.writer import Writer
from studybot.model.heads import Opinion
from studybot.words import content_stems, names, stem

_LEAST_SUPPORT = 0.5
_VERDICT_MARGIN = 2.0  # log odds


class Judge:
    """For one question and one reading."""

    def __init__(self, writer: Writer, question: str, selection: Selection) -> None:
        self._writer, self._question, self.selection = writer, question, selection
        self.reading = writer.read(selection.excerpts)

    def chance_of_an_answer(self) -> float:
        if self._writer.reads_whole_passages:
            return self._chance("answerable", self._on_the_question)
        calibration = self._writer.choice.calibration
        objection = self.reading.objection(prompt.to_answer(self._question, True)) if calibration else 0.0
        signals = Signals(objection, *search_signals(self._question, self.selection))
        return (calibration or Calibration()).confidence(signals)

    def supports(self, claim: str, quotes: list[Quote]) -> bool:
        # Untrained, a small decoder's Yes or No is no better than chance.
        if not self._writer.is_large and "supported" not in self._writer.heads:
            return False
        opinion = self.reading.opinion(prompt.whether_supported(claim, quoted_text(quotes)))
        return self._chance("supported", opinion) >= _LEAST_SUPPORT

    def verdict(self, drafted: bool | None, fact: str, is_checked_draft: bool) -> bool | None:
        """Yes or no, if the question asks for one and `fact`, the answer's first sentence, settles it.

        Shown only a quote, the decoder tends to agree with the asker, so from that it may only say no.
        """
        if not self._writer.is_large or (drafted is None and not self._asks_yes_or_no()):
            return None
        for_yes = self.reading.opinion(prompt.for_a_verdict(self._question, fact)).log_odds
        if is_checked_draft and drafted is not None:
            is_opposed = (-for_yes if drafted else for_yes) >= _VERDICT_MARGIN
            return None if is_opposed else drafted
        if for_yes <= -_VERDICT_MARGIN:
            return False
        return True if is_checked_draft and for_yes >= _VERDICT_MARGIN else None

    def _asks_yes_or_no(self) -> bool:
        return "yes_or_no" in self._writer.heads and self._chance("yes_or_no", self._on_the_question) > 0.5

    @cached_property
    def _on_the_question(self) -> Opinion:
        return self.reading.opinion(prompt.whether_answerable(self._question))

    def _chance(self, matter: prompt.Matter, opinion: Opinion) -> float:
        head = self._writer.heads.get(matter)
        return chance_of(head.log_odds(opinion) if head else opinion.log_odds)


def search_signals(question: str, selection: Selection) -> tuple[float, float, float]:
    """Those of `Signals` that need no decoder."""
    offered = {*content_stems(" ".join(f"{p.context} {p.spoken_text}" for p in selection.passages))}
    has_unmet_name = any(stem(name) not in offered for name in names(question))
    return selection.relevance, selection.topic, float(has_unmet_name)
