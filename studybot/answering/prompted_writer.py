"""A writer for a model that follows instructions: our large decoder, or any behind a chat server."""

from collections.abc import Iterator

from studybot.answering.alignment import Quote, shown_alone
from studybot.answering.briefings import ANSWERING, CHECKING, whether_supported
from studybot.answering.confidence import chance_of
from studybot.answering.engine import Engine, Reading
from studybot.answering.prompt import Briefing, Excerpt
from studybot.answering.selection import (
    DEEP_READING,
    FIRST_READING,
    MOST_PASSAGES,
    SentenceScores,
    excerpts_of,
    picked_sentences,
    whole_passages,
)
from studybot.answering.support import Fault, unquoted_words
from studybot.answering.task import Task
from studybot.answering.writer import Draft, Line, Writer
from studybot.decoder.heads import Head, Opinion
from studybot.types import Hit

# All of these were fitted on the practice courses; docs/training.md says how.
_WITHOUT_A_HEAD = {"answers": (0.4, -2.1), "supports": (0.4, 0.0)}  # the scale and offset of the log odds
_SURE = 0.8  # a chance of an answer from which no more passages are read
_LEAST_SUPPORT = 0.4
_FOR_AN_UNQUOTED_WORD = 0.25  # log odds against a claim
_LEAST_ALONE = 0.35  # the chance that some quotes answer by themselves
_VERDICT_MARGIN = 1.0  # log odds
_CHANCE_IF_NAMED = 0.9  # that there is something to explain on a topic whose very words stand in a passage

_TOKENS_A_WORD = 1.6


class PromptedWriter(Writer):
    instructed: Engine

    def __init__(self, engine: Engine, heads: dict[str, Head], scores: SentenceScores) -> None:
        self.instructed, self.heads, self.scores = engine, heads, scores

    def draft(self, task: Task, hits: list[Hit], strictness: float) -> Draft | None:
        draft = _PromptedDraft(self, task, hits, strictness)
        return draft if draft.passages and draft.is_worth_writing() else None

    def first_reading(self, task: Task, hits: list[Hit]) -> tuple[Briefing, list[Excerpt]]:
        return ANSWERING, excerpts_of(whole_passages(hits[:FIRST_READING], task.highlights))

    def log_odds(self, matter: str, opinion: Opinion) -> float:
        scale, offset = _WITHOUT_A_HEAD[matter]
        head = self.heads.get(matter)
        return head.log_odds(opinion) if head else scale * opinion.log_odds + offset


class _PromptedDraft(Draft):
    _reading: Reading

    def __init__(self, writer: PromptedWriter, task: Task, hits: list[Hit], strictness: float) -> None:
        self._writer, self._task, self._hits, self._strictness = writer, task, hits, strictness
        self._can_narrow = task.manner is None
        self._alone: tuple[list[Quote], Reading] | None = None
        self._read(MOST_PASSAGES if task.manner else FIRST_READING)  # a lesson's were chosen together

    def is_worth_writing(self) -> bool:
        if self._task.manner and self._strictness <= (
            _CHANCE_IF_NAMED if self._task.is_named_in(self.passages) else 0
        ):
            return True
        first, passages, reading = self._odds(), self.passages, self._reading
        if chance_of(first) >= max(_SURE, self._strictness):
            return self._is_likely(first)
        if self.narrow():
            return True
        if not self._can_read_on:
            return self._is_likely(first)
        self._read(DEEP_READING)
        if (later := self._odds()) >= first:
            return self._is_likely(later)
        # The further passages only distracted.
        self.passages, self._reading = passages, reading
        return self._is_likely((first + later) / 2)

    def sentences(self) -> Iterator[Line]:
        return self._written(self._reading)

    def supports(self, claim: str, quotes: list[Quote]) -> bool:
        reading = self._writer.instructed.read(CHECKING)
        opinion = reading.opinion(whether_supported(claim, shown_alone(quotes)))
        against = _FOR_AN_UNQUOTED_WORD * len(unquoted_words(claim, quotes))
        return chance_of(self._writer.log_odds("supports", opinion) - against) >= _LEAST_SUPPORT

    def is_answered_by(self, quotes: list[Quote], fault: Fault | None = None) -> bool:
        readiness = self._read_alone(quotes).readiness(self._task.asked)
        return chance_of(self._writer.log_odds("answers", readiness)) >= _LEAST_ALONE

    def rewritten(self, quotes: list[Quote]) -> list[str]:
        return [sentence for _, sentence in self._written(self._read_alone(quotes))]

    def verdict_of(self, quotes: list[Quote]) -> bool | None:
        for_yes = self._read_alone(quotes).opinion(self._task.asked).log_odds
        return for_yes > 0 if abs(for_yes) >= _VERDICT_MARGIN else None

    def denies(self) -> bool:
        return self._reading.opinion(self._task.asked).log_odds <= -_VERDICT_MARGIN

    def narrow(self) -> bool:
        """Among whole passages, the decoder often overlooks a line that it would accept by itself."""
        task, writer, can_narrow, self._can_narrow = self._task, self._writer, self._can_narrow, False
        if not can_narrow or not (
            picked := picked_sentences(task.question, self._hits, writer.scores, task.highlights)
        ):
            return False
        reading = writer.instructed.read(ANSWERING, picked.excerpts)
        if chance_of(writer.log_odds("answers", reading.readiness(task.asked))) < max(
            _SURE, self._strictness
        ):
            return False
        self.passages, self._reading, self.is_sure = picked.passages, reading, True
        return True

    def read_on(self) -> bool:
        if not self._can_read_on:
            return False
        self._read(DEEP_READING)
        return self._is_likely(self._odds())

    def _odds(self) -> float:
        return self._writer.log_odds("answers", self._reading.readiness(self._task.asked))

    def _is_likely(self, log_odds: float) -> bool:
        self.is_sure = chance_of(log_odds) >= _SURE
        return chance_of(log_odds) >= self._strictness

    def _read(self, depth: int) -> None:
        shown = whole_passages(self._hits[:depth], self._task.highlights)
        self._can_read_on = depth < min(len(self._hits), DEEP_READING)
        self.passages = [*{id(quote.passage): quote.passage for quote in shown}.values()]
        self._reading = self._writer.instructed.read(ANSWERING, excerpts_of(shown))

    def _written(self, reading: Reading) -> Iterator[Line]:
        task = self._task
        return reading.sentences(task.request, int(task.most_words * _TOKENS_A_WORD), task.is_reworded)

    def _read_alone(self, quotes: list[Quote]) -> Reading:
        """Beside their passages, even quotes that miss the point would seem to answer."""
        if self._alone is None or self._alone[0] != quotes:
            excerpts = excerpts_of([one for quote in quotes for one in quote.each_sentence()])
            self._alone = quotes, self._writer.instructed.read(ANSWERING, excerpts)
        return self._alone[1]
