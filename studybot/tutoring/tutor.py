"""One message's way to its reply."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import get_args

from studybot.answering.answerer import Answerer
from studybot.answering.citing import BRIEF_WORDS, FULL_WORDS
from studybot.answering.intent import Intent, Lesson
from studybot.answering.task import Manner, Task
from studybot.answering.understanding import conversation
from studybot.loaded_models import LoadedModels
from studybot.text.results import by_score, result_of
from studybot.text.wording import without_end_marks
from studybot.text.words import content_stems, holds_phrase
from studybot.tutoring import evidence, lookups
from studybot.tutoring.bullet_replies import listed_at_once, self_test
from studybot.tutoring.follow_ups import is_a_new_topic, last_answered, meant, real_turns, told_in
from studybot.tutoring.intents import intent_of, is_keyword
from studybot.tutoring.material import Material
from studybot.tutoring.named_sources import likeliest_names, names_a_file, passages_named
from studybot.tutoring.plan_requests import plan_request
from studybot.tutoring.quizzes import Examiner
from studybot.tutoring.speakers import speaker_asked
from studybot.tutoring.summaries import summary
from studybot.tutoring.teacher_answers import TeacherAnswers
from studybot.tutoring.topic_lists import topic_list
from studybot.tutoring.work_cache import WorkCache
from studybot.types import AnswerEvent, Detail, Hit, PassagesFound, Turn

_LESSONS: dict[str, Manner] = {lesson: lesson for lesson in get_args(Lesson)}
_ASKING_KINDS = ("question", "explain", "compare")  # the others want other words than a teacher's answer has
_WANTING_SOMETHING_NEW = ("simply", "example")
_GIST_READ, _OTHERS_READ, _SEARCHED_FOR_A_LESSON = 3, 4, 10  # passages
_QUIZZED, _MOST_THINGS = 3, 4
_BETWEEN_THINGS = re.compile(r",? (?:and|with|vs\.?|versus) |, ", re.IGNORECASE)
_NO_SUBJECT = "Say which topic you mean, or ask a question about it first."


@dataclass
class Tutor:
    material: Material
    models: LoadedModels  # a list loads no decoder
    kept: WorkCache
    strictness: float

    @cached_property
    def _answerer(self) -> Answerer:
        return self.models.answerer()

    @property
    def examiner(self) -> Examiner:
        return Examiner(self.material, self._answerer, self.kept, self.strictness)

    def reply(self, message: str, history: Sequence[Turn], detail: Detail) -> Iterator[AnswerEvent]:
        history, spelt = real_turns(history), self._spelt(message)
        intent = self._intent(spelt, history, detail)
        taken = _taken(spelt, intent)
        if not intent.subject and intent.kind in (*_LESSONS, "retry", "places"):
            return listed_at_once(spelt, [], _NO_SUBJECT)
        usual = self._listing(taken, intent) or self._answer(spelt, intent, history, detail)
        if intent.kind not in _ASKING_KINDS and taken != spelt:
            return usual
        return TeacherAnswers(self.material, self.models, self.strictness).preferred_to(
            usual, message, not history, _most_words(detail != "brief"), intent.kind in _ASKING_KINDS
        )

    def _intent(self, message: str, history: list[Turn], detail: Detail) -> Intent:
        if plan := plan_request(message, date.today()):
            return Intent("topics", plan.subject)
        # A brief answer to a first question is the same whatever its wording.
        needs_decoder = history or (detail != "brief" and intent_of(message).kind in (*_LESSONS, "question"))
        kind, subject = meant(message, history, self._answerer.writer.instructed if needs_decoder else None)
        return Intent(kind, self._spelt(subject) if history else subject)  # earlier turns may be misspelt

    def _listing(self, message: str, intent: Intent) -> Iterator[AnswerEvent] | None:
        material = self.material
        match intent.kind:
            case "highlights":
                points = lookups.highlights(intent.subject, material)
                return listed_at_once(message, points, "No such highlights are in the course.")
            case "topics":
                return topic_list(message, intent.subject, material)
            case "places":
                points = lookups.places(intent.subject, material, self.models.picker.scores)
                return listed_at_once(message, points)
            case "quiz":
                questions = self.examiner.questions(_QUIZZED, intent.subject, ())
                return self_test(message, questions, _QUIZZED)
            case "summary" if ids := passages_named(intent.subject, material):
                return summary(message, material.read(ids), material.store, self._answerer, self.kept)
            case "summary" if names_a_file(intent.subject):
                names = ", ".join(likeliest_names(intent.subject, material))
                return listed_at_once(
                    message, [], f"No file or heading goes by that name. Try one of: {names}."
                )
        return None

    def read_ahead(self, unfinished: str) -> None:
        """The passages come before the question, so their reading may serve however it ends."""
        question = self._spelt(unfinished)
        if self._answerer.writer.instructed and intent_of(question).kind == "question":
            hits = evidence.for_a_question(self.material.search(question), self.material)
            self._answerer.writer.read_ahead(self._task(question), self._current(hits))

    def _answer(
        self, message: str, intent: Intent, history: list[Turn], detail: Detail
    ) -> Iterator[AnswerEvent]:
        taken = _taken(message, intent)
        # "Simpler" and "I don't get it" have no question of their own for the writer to answer.
        goes_on = intent.kind in _LESSONS and (
            intent.kind == "more"
            or (
                taken != message
                and (intent.kind in _WANTING_SOMETHING_NEW or intent_of(message).lacks_subject)
            )
        )
        is_long = detail == "full" or (detail == "auto" and intent.kind in _LESSONS)
        known = told_in(history) if goes_on or intent.kind == "retry" or not content_stems(message) else ""
        if heard := speaker_asked(taken):
            self.material = self.material.said_by(heard.who)
            if heard.topic and self.material.voices:
                task = self._task(heard.topic, "explain" if is_long else "gist", is_long)
                return self._lesson(taken, replace(task, remark=self.material.doubt_of_speaker))
        if intent.kind == "retry":
            return self._question(intent.subject, intent.subject, history, known)
        if not (is_long or goes_on):
            return self._question(message, taken, history, known)
        task = self._task(intent.subject, _LESSONS.get(intent.kind, "explain"), detail != "brief")
        things = _things_compared(intent.subject) if intent.kind == "compare" else ()
        return self._lesson(
            taken, replace(task, subject=" and ".join(things) or task.subject, things=things, known=known)
        )

    def _question(self, typed: str, rewritten: str, history: list[Turn], known: str) -> Iterator[AnswerEvent]:
        """A rewrite is for search. The writer answers the student's words, with the last turn in view."""
        hits, task = self.material.search(rewritten), self._task(rewritten)
        if rewritten != typed:
            own = self.material.search(typed) if content_stems(typed) else []
            if is_a_new_topic(typed, own, hits):
                hits, task = own, self._task(typed)
            else:
                hits = evidence.distinct([*hits[:3], *own[:1], *hits[3:]])
                task = replace(task, typed=typed, last_turn=conversation(last_answered(history)))
        yield _passages_found(task.question, hits)
        keyword = without_end_marks(task.question)
        if is_keyword(keyword) and any(holds_phrase(hit.passage.text, keyword) for hit in hits):
            task, hits = self._task(keyword, "gist"), evidence.close(hits)[:_GIST_READ]
        hits = evidence.untold(self._current(evidence.for_a_question(hits, self.material)), known)
        yield from self._answerer.stream(replace(task, known=known), hits, self.strictness)

    def _lesson(self, question: str, task: Task) -> Iterator[AnswerEvent]:
        material, query = self.material, task.question if task.manner == "example" else task.subject
        hits = found = material.search(query, _SEARCHED_FOR_A_LESSON)
        if task.things:
            hits = evidence.for_a_comparison(task.things, hits, material)
        elif task.manner == "gist":
            hits = evidence.close(hits)[:_GIST_READ]
        else:
            section = evidence.section_on(task.subject, hits, material, bool(task.known))
            others = evidence.untold(evidence.mentions_of(task.subject, hits, section), task.known)
            section = self._current(evidence.untold(section, task.known), found)
            hits, task = [*section, *others[:_OTHERS_READ]], replace(task, main_passages=len(section))
        yield _passages_found(question, hits)
        yield from self._answerer.stream(task, self._current(hits, found), self.strictness)

    def _task(self, subject: str, manner: Manner | None = None, is_long: bool = False) -> Task:
        return Task(subject, manner, _most_words(is_long), highlights=self.material.highlights)

    def _current(self, hits: list[Hit], found: list[Hit] | None = None) -> list[Hit]:
        return evidence.uncorrected(hits, found or hits, self.models.sentence_scores)

    def _spelt(self, text: str) -> str:
        return self.material.searcher.spelt(text)


def _taken(message: str, intent: Intent) -> str:
    """The message, with whatever subject the conversation gave it."""
    if intent.kind == "question":
        return intent.subject
    is_its_own = set(content_stems(intent.subject)) <= set(content_stems(message))
    return message if is_its_own else f"{message.rstrip(' .!?')}: {intent.subject}"


def _most_words(is_long: bool) -> int:
    return FULL_WORDS if is_long else BRIEF_WORDS


def _things_compared(subject: str) -> tuple[str, ...]:
    parts = subject.split(";") if ";" in subject else _BETWEEN_THINGS.split(subject)
    things = tuple(thing.strip() for thing in parts if thing.strip())
    return things if 1 < len(things) <= _MOST_THINGS else ()


def _passages_found(question: str, hits: list[Hit]) -> PassagesFound:
    return PassagesFound(
        question=question, passages=[result_of(hit.passage, hit.score) for hit in by_score(hits)]
    )
