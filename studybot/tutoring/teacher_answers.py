"""Gives the teacher's own answer, word for word, to a question that one of their notes is about.

As one passage among others, a note would lose to the very text that it was written to correct.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from studybot.answering.alignment import QUOTE_WORDS, Quote
from studybot.answering.citing import CitedAnswer
from studybot.answering.task import Task
from studybot.indexing.teacher_notes import NOTES_FOLDER, is_teacher_note
from studybot.loaded_models import LoadedModels
from studybot.text.quoting import first_words, holds_code, quotation
from studybot.text.results import result_of
from studybot.text.wording import differ_in_a_detail, wording_of
from studybot.tutoring.follow_ups import stands_alone
from studybot.tutoring.intents import may_have_parts
from studybot.tutoring.material import Material
from studybot.types import AnswerEvent, Hit, Passage, PassagesFound, Sentence

_CANDIDATES = 5
# Cosines of two questions, by the default embedder. The nearer they are, the less sure the decoder need be.
_UNLIKE, _ALIKE, _NEARLY_THE_SAME = 0.86, 0.93, 0.97
_LEAST_SHARE = 0.2  # of the strictness
_COURSES_LEAD = 2.0  # the reranker's logits, from which the course's own passage is the better answer
_MOST_QUESTION_WORDS = 25
_GOES_ON = "(The note goes on.)"


@dataclass(frozen=True)
class _Note:
    found: Hit
    passages: list[Passage]

    @property
    def heading(self) -> list[Sentence]:
        """A long one is stored in pieces."""
        sentences = [one for passage in self.passages for one in passage.sentences]
        return [one for one in sentences if one.kind == "heading" and one.location == sentences[0].location]

    @property
    def question(self) -> str:
        return " ".join(piece.text for piece in self.heading)


@dataclass(frozen=True)
class TeacherAnswers:
    material: Material
    models: LoadedModels
    strictness: float

    def preferred_to(
        self, usual: Iterator[AnswerEvent], typed: str, is_first: bool, most_words: int, is_asking: bool
    ) -> Iterator[AnswerEvent]:
        """The usual events begin with the question as it was taken, and do no work until they are read."""
        found = next(usual)
        assert isinstance(found, PassagesFound)
        # A rewrite may have tied a whole question to the turn before.
        wordings = [*[typed] * (is_first or stands_alone(typed)), found.question]
        if note := self._with_the_same_words(wordings) or (is_asking and self._with_the_same_meaning(found)):
            yield found.model_copy(update={"passages": [result_of(note.found.passage, note.found.score)]})
            yield from _told(note, most_words)
        else:
            yield found
            yield from usual

    def _with_the_same_words(self, wordings: list[str]) -> _Note | None:
        pairs = ((asked, note) for asked in dict.fromkeys(wordings) for note in self._nearest(asked))
        return next((note for asked, note in pairs if wording_of(note.question) == wording_of(asked)), None)

    def _with_the_same_meaning(self, found: PassagesFound) -> _Note | None:
        question = found.question
        if may_have_parts(question):
            return None
        note = next(iter(self._nearest(question)), None)
        if not note or differ_in_a_detail(question, note.question):
            return None
        with self.material.store.reading() as view:
            embedder = view.info().embedder
        ours, theirs = self.models.embedder(embedder).queries([question, note.question])
        likeness = float(ours @ theirs)
        rival = max((one.score for one in found.passages if not is_teacher_note(one.source)), default=0)
        if likeness < _ALIKE and rival > max(0, note.found.score + _COURSES_LEAD):
            return None
        hits = [Hit(passage=passage, score=note.found.score) for passage in note.passages]
        share = min(1, max(_LEAST_SHARE, (_NEARLY_THE_SAME - likeness) / (_NEARLY_THE_SAME - _UNLIKE)))
        return note if self.models.writer.draft(Task(question), hits, share * self.strictness) else None

    def _nearest(self, question: str) -> list[_Note]:
        material, glob = self.material, f"{NOTES_FOLDER}/*.md"
        with material.store.reading() as view:
            if material.highlights or not view.narrowed([glob], False):
                return []
        hits = material.searcher.search(question, _CANDIDATES, [glob])
        with material.store.reading() as view:
            chosen = view.sources_matching(material.sources or [glob])
            notes = [
                _Note(hit, view.passages_of(hit.passage.source))
                for hit in hits
                if hit.passage.source in chosen
            ]
        return [note for note in notes if note.passages and note.question and any(_parts(note))]


def _parts(note: _Note) -> Iterator[tuple[Quote, Quote]]:
    """Each sentence or block of code in the answer, with what is cited for it."""
    for passage in note.passages:
        headed = sum(1 for _ in itertools.takewhile(lambda one: one.kind == "heading", passage.sentences))
        body = Quote(passage, headed, len(passage.sentences))
        for is_code, run in itertools.groupby(body.each_sentence(), lambda one: holds_code(one.sentences)):
            lines = list(run)
            for part in [Quote(passage, lines[0].start, lines[-1].end)] if is_code else lines:
                yield part, body if len(body.text.split()) <= QUOTE_WORDS else part


def _told(note: _Note, most_words: int) -> Iterator[AnswerEvent]:
    """It opens with the teacher's question, so that a student can see if theirs was taken for another."""
    answer, line = CitedAnswer(most_words - len(_GOES_ON.split())), None
    question = first_words(note.question, _MOST_QUESTION_WORDS)
    yield answer.add_remark(f"Your teacher’s answer to “{question}{'…' * (question != note.question)}”:")
    for part, cited in _parts(note):
        is_code = holds_code(part.sentences)
        text = quotation(part.sentences) if is_code else part.text
        if line != (line := part.sentences[0].location.line):
            answer.new_line()
        if answer.fits(text, [cited]):
            yield answer.add_as_written(text, [cited])
            continue
        if answer.cites_nothing:
            room = answer.room - 1
            cut = quotation(part.sentences, room) if is_code else f"{first_words(text, room - 1)} …"
            yield answer.add_as_written(cut, [cited])
        yield answer.add_remark(_GOES_ON)
        break
    yield answer.finish()
