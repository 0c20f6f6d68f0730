"""Gives the teacher's own answer, word for word, to a question that one of their notes is about.

As one passage among others, a note would lose to the very text that it was written to correct.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from studybot.answering.alignment import QUOTE_WORDS, Quote
from studybot.answering.citing import BRIEF_WORDS, FULL_WORDS, CitedAnswer
from studybot.answering.task import Task
from studybot.api.courses import ServedCourse
from studybot.api.schemas import AskRequest
from studybot.indexing.teacher_notes import NOTES_FOLDER, is_teacher_note
from studybot.text.questions import MOST_QUESTION_CHARACTERS
from studybot.text.quoting import first_words, holds_code, quotation
from studybot.text.wording import differ_in_a_detail, wording_of
from studybot.tutoring.wishes import may_have_parts, wish_of
from studybot.types import AnswerEvent, Hit, Passage, PassagesFound, SearchResult

_CANDIDATES = 5
# Cosines of two questions, by the default embedder. The nearer they are, the less sure the decoder need be.
_UNLIKE, _ALIKE, _NEARLY_THE_SAME = 0.86, 0.93, 0.97
_LEAST_SHARE = 0.2  # of the strictness
_COURSES_LEAD = 2.0  # the reranker's logits, from which the course's own passage is the better answer
_ASKING_KINDS = ("question", "explain", "compare")  # not "in simple terms", which wants other words
_MOST_QUESTION_WORDS = 25
_GOES_ON = "(The note goes on.)"


@dataclass(frozen=True)
class _Note:
    found: SearchResult
    passages: list[Passage]

    @property
    def question(self) -> str:
        first = self.passages[0].sentences[0]
        return first.text if first.kind == "heading" else ""


def preferring_the_teacher(
    course: ServedCourse, asked: AskRequest, strictness: float, usual: Iterator[AnswerEvent]
) -> Iterator[AnswerEvent]:
    """The usual events begin with the question as it was taken, and do no more work unless they are read."""
    found = next(usual)
    note = _note_for(course, asked, found, strictness) if isinstance(found, PassagesFound) else None
    if note:
        yield found.model_copy(update={"passages": [note.found]})
        yield from _told(note, BRIEF_WORDS if asked.detail == "brief" else FULL_WORDS)
    else:
        yield found
        yield from usual


def _note_for(
    course: ServedCourse, asked: AskRequest, found: PassagesFound, strictness: float
) -> _Note | None:
    notes, question = _nearest_notes(course, asked, found.question), found.question
    wordings = wording_of(question), *([] if asked.history else [wording_of(asked.question)])
    if same := next((note for note in notes if wording_of(note.question) in wordings), None):
        return same
    if not notes or wish_of(question).kind not in _ASKING_KINDS or may_have_parts(question):
        return None
    note = notes[0]
    if differ_in_a_detail(question, note.question):
        return None
    with course.store.reading() as view:
        embedder = view.info().embedder
    ours, theirs = course.models.embedder(embedder).queries([question, note.question])
    likeness = float(ours @ theirs)
    rival = max((one.score for one in found.passages if not is_teacher_note(one.source)), default=0)
    if likeness < _ALIKE and rival > max(0, note.found.score + _COURSES_LEAD):
        return None
    hits = [Hit(passage=passage, score=note.found.score) for passage in note.passages]
    share = min(1, max(_LEAST_SHARE, (_NEARLY_THE_SAME - likeness) / (_NEARLY_THE_SAME - _UNLIKE)))
    return note if course.models.writer.draft(Task(question), hits, share * strictness) else None


def _nearest_notes(course: ServedCourse, asked: AskRequest, question: str) -> list[_Note]:
    glob = f"{NOTES_FOLDER}/*.md"
    with course.store.reading() as view:
        if asked.highlights or not view.narrowed([glob], False):
            return []
    # A follow-up with its subject brought in may be longer than a question may be.
    results = course.assistant.search(question[:MOST_QUESTION_CHARACTERS], k=_CANDIDATES, sources=[glob])
    with course.store.reading() as view:
        chosen = view.sources_matching(asked.sources or [glob])
        notes = [
            _Note(result, view.passages_of(result.source)) for result in results if result.source in chosen
        ]
    return [note for note in notes if note.passages and note.question and any(_parts(note))]


def _parts(note: _Note) -> Iterator[tuple[Quote, Quote]]:
    """Each sentence or block of code in the answer, with what is cited for it."""
    for passage in note.passages:
        body = Quote(passage, int(passage.sentences[0].kind == "heading"), len(passage.sentences))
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
