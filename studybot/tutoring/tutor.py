"""One message's way to its reply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from studybot.answering.answerer import Answerer
from studybot.answering.citing import BRIEF_WORDS, FULL_WORDS, MARKER
from studybot.answering.explainer import Explainer, Lesson
from studybot.answering.prompt import Manner
from studybot.loaded_models import LoadedModels
from studybot.text.results import result_of
from studybot.text.words import holds_phrase
from studybot.tutoring import lists
from studybot.tutoring.conversation import earlier_subject, real_turns, taken
from studybot.tutoring.kept_work import KeptWork
from studybot.tutoring.listing import listed_at_once, self_test
from studybot.tutoring.material import Material
from studybot.tutoring.naming import likeliest_names, names_a_file, passages_named
from studybot.tutoring.quizzes import Examiner
from studybot.tutoring.speakers import speaker_asked
from studybot.tutoring.summaries import summary
from studybot.tutoring.wishes import Wish, is_keyword, may_have_parts, wish_of
from studybot.types import AnswerEvent, Detail, Hit, PassagesFound, Turn

_MANNERS: dict[str, Manner] = {
    manner: manner for manner in ("explain", "steps", "simply", "example", "more", "compare")
}
# How many of the best passage's neighbours are read, before and after it.
_AROUND: dict[Manner, tuple[int, int]] = {"gist": (0, 0), "steps": (1, 2), "more": (1, 2)}
_MOST_READ, _GIST_READ, _READ_FOR_A_PART, _PASSAGE_GAP = 7, 3, 2, 7.0  # the gap is in the reranker's logits
_QUIZZED, _KNOWN_TURNS = 3, 6
_NO_SUBJECT = "Say which topic you mean, or ask a question about it first."


@dataclass
class Tutor:
    material: Material
    models: LoadedModels  # a list loads no decoder
    kept: KeptWork
    strictness: float

    @cached_property
    def _answerer(self) -> Answerer:
        return self.models.answerer(self.material.highlights)

    @property
    def examiner(self) -> Examiner:
        return Examiner(self.material, self._answerer, self.kept, self.strictness)

    def reply(self, message: str, history: Sequence[Turn], detail: Detail) -> Iterator[AnswerEvent]:
        history = real_turns(history)
        wish = wish_of(message)
        # "Quiz me" is on the whole course, but "quiz me on that" and "tell me more" go on from before.
        goes_on = wish.kind != "question" and wish.lacks_subject and (wish.subject or wish.kind in _MANNERS)
        if goes_on and (earlier := earlier_subject(self._answerer.writer, self.material, history)):
            wish = wish._replace(subject=earlier)
            message = f"{message.rstrip(' .!?')}: {earlier}"
        elif goes_on and wish.kind in (*_MANNERS, "places"):
            return listed_at_once(message, [], _NO_SUBJECT)
        elif goes_on:
            wish = wish._replace(subject="")
        if events := self._listing(message, wish):
            return events
        if goes_on:
            return self._lesson(message, self._lesson_for(wish, detail, history), is_follow_up=True)
        return self._answer(message, history, detail)

    def _listing(self, message: str, wish: Wish) -> Iterator[AnswerEvent] | None:
        material = self.material
        match wish.kind:
            case "highlights":
                points = lists.highlights(wish.subject, material)
                return listed_at_once(message, points, "No such highlights are in the course.")
            case "topics":
                return listed_at_once(message, lists.topics(wish.subject, material))
            case "places":
                points = lists.places(self._spelt(wish.subject), material, self.models.picker.scores)
                return listed_at_once(message, points)
            case "quiz":
                questions = self.examiner.questions(_QUIZZED, self._spelt(wish.subject), ())
                return self_test(message, questions, _QUIZZED)
            case "summary" if ids := passages_named(wish.subject, material):
                return summary(message, material.read(ids), material.store, self._answerer, self.kept)
            case "summary" if names_a_file(wish.subject):
                names = ", ".join(likeliest_names(wish.subject, material))
                return listed_at_once(
                    message, [], f"No file or heading goes by that name. Try one of: {names}."
                )
        return None

    def _answer(self, message: str, history: list[Turn], detail: Detail) -> Iterator[AnswerEvent]:
        message = self._spelt(message)
        wish = wish_of(message)
        is_long = detail == "full" or wish.kind == "more" or (detail == "auto" and wish.kind != "question")
        may_split = wish.kind == "compare" if is_long and wish.kind != "question" else may_have_parts(message)
        question, parts = taken(self._answerer.writer, self.material, message, history, may_split)
        question = self._spelt(question)  # the earlier turns may have been misspelt too
        wish = wish._replace(subject=wish_of(question).subject)
        if heard := speaker_asked(question):
            self.material = self.material.said_by(heard.who)
            if heard.topic and self.material.voices and not parts:
                lesson = (
                    Lesson(heard.topic, "explain") if is_long else Lesson(heard.topic, "gist", BRIEF_WORDS)
                )
                return self._lesson(question, lesson, bool(history))
        if is_long:
            lesson = replace(self._lesson_for(wish, detail, history), parts=parts)
            return self._lesson(question, lesson, bool(history))
        return self._brief(question, parts, bool(history))

    def _brief(self, question: str, parts: Sequence[str], is_follow_up: bool) -> Iterator[AnswerEvent]:
        found = {part: self.material.search(part) for part in parts or [question]}
        hits = _distinct([hit for own in found.values() for hit in own])
        yield _passages_found(question, hits)
        keyword = question.rstrip(" ?.!")
        if parts:
            yield from self._answerer.stream_parts(found, self.strictness)
        elif is_keyword(keyword) and any(holds_phrase(hit.passage.text, keyword) for hit in hits):
            lesson = Lesson(keyword, "gist", BRIEF_WORDS)
            yield from Explainer(self._answerer, lesson, self.material.search).stream(
                _close(hits)[:_GIST_READ], self.strictness
            )
        else:
            yield from self._answerer.stream(question, hits, self.strictness, is_follow_up)

    def _lesson_for(self, wish: Wish, detail: Detail, history: list[Turn]) -> Lesson:
        told = [MARKER.sub("", turn.answer) for turn in history[-_KNOWN_TURNS:] if MARKER.search(turn.answer)]
        return Lesson(
            wish.subject,
            _MANNERS.get(wish.kind, "explain"),
            BRIEF_WORDS if detail == "brief" else FULL_WORDS,
            known=" ".join(told) if wish.kind == "more" else "",
        )

    def _lesson(self, question: str, lesson: Lesson, is_follow_up: bool) -> Iterator[AnswerEvent]:
        answerer = self._answerer
        hits = _close(self.material.search(lesson.question if lesson.manner == "example" else lesson.subject))
        if lesson.parts:
            each = [hit for part in lesson.parts for hit in self.material.search(part, _READ_FOR_A_PART)]
            hits = hits[:1] + each + hits[1:2]
        elif hits:
            around = self.material.around(hits[0].passage, *_AROUND.get(lesson.manner, (0, 1)))
            best = hits[0]
            hits = [
                best if one == best.passage else Hit(passage=one, score=hits[-1].score) for one in around
            ] + hits
        hits = _distinct(hits)[: _GIST_READ if lesson.manner == "gist" else _MOST_READ]
        yield _passages_found(question, hits)
        yield from Explainer(answerer, lesson, self.material.search).stream(
            hits, self.strictness, is_follow_up
        )

    def _spelt(self, text: str) -> str:
        return self.material.searcher.spelt(text)


def _close(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.score >= hits[0].score - _PASSAGE_GAP]


def _distinct(hits: list[Hit]) -> list[Hit]:
    passages = [hit.passage for hit in hits]
    return [hit for at, hit in enumerate(hits) if hit.passage not in passages[:at]]


def _passages_found(question: str, hits: list[Hit]) -> PassagesFound:
    best_first = sorted(hits, key=lambda hit: -hit.score)
    return PassagesFound(
        question=question, passages=[result_of(hit.passage, hit.score) for hit in best_first]
    )
