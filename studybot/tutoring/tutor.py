"""One message's way to its reply."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from studybot.answering.answerer import Answerer
from studybot.answering.citing import BRIEF_WORDS, FULL_WORDS, MARKER
from studybot.answering.task import Manner, Task
from studybot.loaded_models import LoadedModels
from studybot.text.results import by_score, result_of
from studybot.text.wording import without_end_marks
from studybot.text.words import content_stems, holds_phrase
from studybot.tutoring import lookups
from studybot.tutoring.bullet_replies import listed_at_once, self_test
from studybot.tutoring.follow_ups import earlier_subject, real_turns, taken
from studybot.tutoring.intents import Intent, intent_of, is_keyword
from studybot.tutoring.material import Material
from studybot.tutoring.named_sources import likeliest_names, names_a_file, passages_named
from studybot.tutoring.quizzes import Examiner
from studybot.tutoring.speakers import speaker_asked
from studybot.tutoring.summaries import summary
from studybot.tutoring.teacher_answers import TeacherAnswers
from studybot.tutoring.topic_lists import topic_list
from studybot.tutoring.work_cache import WorkCache
from studybot.types import AnswerEvent, Detail, Hit, PassagesFound, Turn

_MANNERS: dict[str, Manner] = {
    manner: manner for manner in ("explain", "steps", "simply", "example", "more", "compare")
}
# How many of the best passage's neighbours are read, before and after it.
_AROUND: dict[Manner | None, tuple[int, int]] = {"gist": (0, 0), "steps": (1, 2), "more": (1, 2)}
_MOST_READ, _GIST_READ, _READ_FOR_A_THING, _PASSAGE_GAP = 7, 3, 2, 7.0  # the gap is in the reranker's logits
_QUIZZED, _KNOWN_TURNS, _MOST_THINGS = 3, 6, 4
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
        history, teacher = real_turns(history), TeacherAnswers(self.material, self.models, self.strictness)
        usual = self._from_the_course(self._spelt(message), history, detail)
        return teacher.preferred_to(
            usual, message, not history, BRIEF_WORDS if detail == "brief" else FULL_WORDS
        )

    def _from_the_course(self, message: str, history: list[Turn], detail: Detail) -> Iterator[AnswerEvent]:
        intent = intent_of(message)
        # "Quiz me" is on the whole course, but "quiz me on that" and "tell me more" go on from before.
        goes_on = (
            intent.kind != "question" and intent.lacks_subject and (intent.subject or intent.kind in _MANNERS)
        )
        if goes_on and (earlier := earlier_subject(self._answerer.writer, self.material, history)):
            intent = intent._replace(subject=earlier)
            message = f"{message.rstrip(' .!?')}: {earlier}"
        elif goes_on and intent.kind in (*_MANNERS, "places"):
            return listed_at_once(message, [], _NO_SUBJECT)
        elif goes_on:
            intent = intent._replace(subject="")
        if events := self._listing(message, intent):
            return events
        if goes_on:
            return self._lesson(message, self._lesson_for(intent, detail, history))
        return self._answer(message, history, detail)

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
            self._answerer.writer.read_ahead(self._task(question), self.material.search(question))

    def _answer(self, message: str, history: list[Turn], detail: Detail) -> Iterator[AnswerEvent]:
        intent = intent_of(message)
        is_long = (
            detail == "full" or intent.kind == "more" or (detail == "auto" and intent.kind != "question")
        )
        # The earlier turns may have been misspelt too.
        question = self._spelt(taken(self._answerer.writer, self.material, message, history))
        intent = intent._replace(subject=intent_of(question).subject)
        if heard := speaker_asked(question):
            self.material = self.material.said_by(heard.who)
            if heard.topic and self.material.voices:
                manner: Manner = "explain" if is_long else "gist"
                return self._lesson(question, self._task(heard.topic, manner, is_long))
        return (
            self._lesson(question, self._lesson_for(intent, detail, history))
            if is_long
            else self._brief(question)
        )

    def _brief(self, question: str) -> Iterator[AnswerEvent]:
        hits, task = self.material.search(question), self._task(question)
        keyword = without_end_marks(question)
        yield _passages_found(question, hits)
        if is_keyword(keyword) and any(holds_phrase(hit.passage.text, keyword) for hit in hits):
            task, hits = self._task(keyword, "gist"), _close(hits)[:_GIST_READ]
        yield from self._answerer.stream(task, hits, self.strictness)

    def _task(self, subject: str, manner: Manner | None = None, is_long: bool = False) -> Task:
        return Task(
            subject, manner, FULL_WORDS if is_long else BRIEF_WORDS, highlights=self.material.highlights
        )

    def _lesson_for(self, intent: Intent, detail: Detail, history: list[Turn]) -> Task:
        told = [MARKER.sub("", turn.answer) for turn in history[-_KNOWN_TURNS:] if MARKER.search(turn.answer)]
        return replace(
            self._task(intent.subject, _MANNERS.get(intent.kind, "explain"), is_long=detail != "brief"),
            things=_things_compared(intent.subject) if intent.kind == "compare" else (),
            known=" ".join(told) if intent.kind == "more" else "",
        )

    def _lesson(self, question: str, task: Task) -> Iterator[AnswerEvent]:
        hits = _close(self.material.search(task.question if task.manner == "example" else task.subject))
        if task.things:
            each = [hit for thing in task.things for hit in self.material.search(thing, _READ_FOR_A_THING)]
            hits = hits[:1] + each + hits[1:2]
        elif hits:
            best, around = hits[0], self.material.around(hits[0].passage, *_AROUND.get(task.manner, (0, 1)))
            hits = [
                best if one == best.passage else Hit(passage=one, score=hits[-1].score) for one in around
            ] + hits
        hits = _distinct(hits)[: _GIST_READ if task.manner == "gist" else _MOST_READ]
        yield _passages_found(question, hits)
        yield from self._answerer.stream(task, hits, self.strictness)

    def _spelt(self, text: str) -> str:
        return self.material.searcher.spelt(text)


def _things_compared(subject: str) -> tuple[str, ...]:
    things = tuple(thing for thing in _BETWEEN_THINGS.split(subject) if content_stems(thing))
    return things if 1 < len(things) <= _MOST_THINGS else ()


def _close(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.score >= hits[0].score - _PASSAGE_GAP]


def _distinct(hits: list[Hit]) -> list[Hit]:
    passages = [hit.passage for hit in hits]
    return [hit for at, hit in enumerate(hits) if hit.passage not in passages[:at]]


def _passages_found(question: str, hits: list[Hit]) -> PassagesFound:
    return PassagesFound(
        question=question, passages=[result_of(hit.passage, hit.score) for hit in by_score(hits)]
    )
