"""Makes quiz questions and summaries while nobody is asking. The tutor keeps them for those who do."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator
from functools import partial

from studybot.api.courses import ServedCourse
from studybot.assistant import MOST_QUIZ_QUESTIONS
from studybot.errors import StudybotError
from studybot.indexing.teacher_notes import is_teacher_note

_QUIET_SECONDS, _LOOK_SECONDS = 30, 5
_FIRST_QUESTIONS = 5
_MOST_SUMMARIES, _LEAST_PASSAGES = 40, 3  # a summary takes minutes on a CPU

_logger = logging.getLogger(__name__)

Errand = Callable[[], Iterator[object]]


class Preparer(threading.Thread):
    def __init__(self, courses: Collection[ServedCourse]) -> None:
        super().__init__(name="preparer")
        self._courses = courses
        self._done: dict[str, tuple[object, set[str]]] = {}  # by course: its index's state, and the errands
        self._closing, self._in_the_way = threading.Event(), threading.Event()

    def run(self) -> None:
        from studybot.runtime.turns import seconds_unwanted

        while not self._closing.wait(_LOOK_SECONDS):
            if seconds_unwanted() >= _QUIET_SECONDS:
                self.prepare()

    def close(self) -> None:
        self._closing.set()
        self._in_the_way.set()
        if self.is_alive():
            self.join()

    def prepare(self) -> bool:
        """All that is still to do, with the courses taking turns. False if it had to give way."""
        from studybot.runtime.turns import GaveWay, as_spare_work

        self._in_the_way.clear()
        try:
            with as_spare_work(self._in_the_way):
                while sum(self._run_an_errand(course) for course in self._courses):
                    if self._closing.is_set() or self._in_the_way.is_set():
                        return False
        except GaveWay:
            return False
        return True

    def _run_an_errand(self, course: ServedCourse) -> bool:
        """False if none is left. One that fails is left until the course changes."""
        try:
            state, (noted, done) = course.store.state(), self._done.get(course.name, (None, set()))
            if state != noted:
                self._done[course.name] = state, (done := set())
            name, errand = next((pair for pair in _errands(course) if pair[0] not in done), ("", None))
        except StudybotError:  # which /readyz and each question tell of
            return False
        if errand is None or self._closing.is_set():
            return False
        try:
            for _ in errand():
                if self._in_the_way.is_set():
                    return True
        except StudybotError as error:
            _logger.warning("In idle time, %s could not be prepared. %s", name, error)
        done.add(name)
        return True


def _errands(course: ServedCourse) -> Iterator[tuple[str, Errand]]:
    """What is likeliest to be wanted comes first."""
    with course.store.reading() as view:
        sizes = view.passage_counts()
    if not sizes:
        return
    yield "the first quiz questions", partial(course.assistant.quiz, _FIRST_QUESTIONS)
    sources = [one for one, size in sizes.items() if size >= _LEAST_PASSAGES and not is_teacher_note(one)]
    for source in sorted(sources, key=lambda one: -sizes[one])[:_MOST_SUMMARIES]:
        yield (
            f"the summary of {source}",
            partial(course.assistant.stream, f"Summarise {source}", detail="full"),
        )
    yield "more quiz questions", partial(course.assistant.quiz, MOST_QUIZ_QUESTIONS)
