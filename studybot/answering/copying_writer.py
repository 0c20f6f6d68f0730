"""A writer for a decoder that can copy and shorten, but can't follow instructions or judge meaning."""

from collections.abc import Iterator

from studybot.answering.alignment import Quote
from studybot.answering.briefings import ANSWERING
from studybot.answering.confidence import Calibration, Signals
from studybot.answering.engine import Engine
from studybot.answering.prompt import Briefing, Excerpt, to_answer
from studybot.answering.selection import Selection, SentenceScores, picked_sentences, rank_sentences
from studybot.answering.support import Fault, only_shortens
from studybot.answering.task import Task
from studybot.answering.writer import Draft, Line, Writer
from studybot.text.words import content_stems, names, stem
from studybot.types import Hit

_MOST_TOKENS = 140
_AFTER_AN_INVENTION = 0.5  # what is left of the chance of an answer once a number or a name was made up
_CHANCE_IF_NAMED = 0.9  # that there is something to explain on a topic whose very words stand in a passage
_MOST_QUOTED, _QUOTED_GAP = 5, 5.0  # sentences of an explanation, and the picker's logits below the best


class CopyingWriter(Writer):
    def __init__(self, engine: Engine, calibration: Calibration | None, scores: SentenceScores) -> None:
        """With no calibration the decoder is untuned: it gets the briefing, and the picker alone declines."""
        self.engine, self.calibration, self.scores, self.heads = engine, calibration, scores, {}
        self.briefing = None if calibration else ANSWERING

    def draft(self, task: Task, hits: list[Hit], strictness: float) -> Draft | None:
        if task.manner == "point" or not (
            selection := picked_sentences(task.question, hits, self.scores, task.highlights)
        ):
            return None
        draft = _CopiedDraft(self, task, hits, selection, strictness)
        return draft if draft.chance >= strictness else None

    def first_reading(self, task: Task, hits: list[Hit]) -> tuple[Briefing | None, list[Excerpt]]:
        selection = picked_sentences(task.question, hits, self.scores, task.highlights)
        return self.briefing, selection.excerpts if selection else []


class _CopiedDraft(Draft):
    def __init__(
        self, writer: CopyingWriter, task: Task, hits: list[Hit], selection: Selection, strictness: float
    ) -> None:
        self._writer, self._task, self._hits, self._selection = writer, task, hits, selection
        self._strictness, self.passages = strictness, selection.passages
        self.likeliest = selection.shown
        self._reading = writer.engine.read(writer.briefing, selection.excerpts)
        objection = -self._reading.readiness(to_answer(task.question)).log_odds if writer.calibration else 0.0
        signals = Signals(objection, *search_signals(task.question, selection))
        self.chance = (writer.calibration or Calibration()).confidence(signals)
        if task.is_named_in(self.passages):
            self.chance = max(self.chance, _CHANCE_IF_NAMED)

    def sentences(self) -> Iterator[Line | Quote]:
        if self._task.manner:
            yield from self._best_in_order()
            return
        yield from self._reading.sentences(to_answer(self._task.question), _MOST_TOKENS)
        yield from self._selection.front_runners  # it tends to stop early

    def supports(self, claim: str, quotes: list[Quote]) -> bool:
        return only_shortens(claim, quotes, self._task.question)

    def is_answered_by(self, quotes: list[Quote], fault: Fault | None = None) -> bool:
        has_invented = fault in ("number", "name") and self._writer.calibration is not None
        return self.chance * (_AFTER_AN_INVENTION if has_invented else 1) >= self._strictness

    def _best_in_order(self) -> list[Quote]:
        """Lines of code that are torn from their places explain nothing."""
        task, passages = self._task, [hit.passage for hit in self._hits]
        known = set(content_stems(task.known))
        ranked = [
            (score, quote)
            for score, quote in rank_sentences(
                task.question, self._hits, self._writer.scores, task.highlights
            )
            if quote.sentences[0].kind != "code" and not set(content_stems(quote.text)) <= known
        ]
        best = [quote for score, quote in ranked[:_MOST_QUOTED] if score >= ranked[0][0] - _QUOTED_GAP]
        return sorted(best, key=lambda quote: (passages.index(quote.passage), quote.start))


def search_signals(question: str, selection: Selection) -> tuple[float, float, float]:
    """Those of `Signals` that need no decoder."""
    offered = {*content_stems(" ".join(f"{p.context} {p.spoken_text}" for p in selection.passages))}
    has_unmet_name = any(stem(name) not in offered for name in names(question))
    return selection.relevance, selection.topic, float(has_unmet_name)
