"""The parts of a running server, which its routes are given."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from studybot.answering.decoder_choice import device_for
from studybot.api.access import Access
from studybot.api.answers import Answers
from studybot.api.courses import ServedCourse, open_courses
from studybot.api.job_queue import JobQueue
from studybot.api.metrics import Metrics
from studybot.api.preparing import Preparer
from studybot.api.searches import Searches
from studybot.api.unfinished_changes import finish_changes
from studybot.errors import IndexUnavailableError
from studybot.indexing.watching import Watcher
from studybot.runtime.machine_capacity import device_in_use
from studybot.settings import DEFAULT_COURSE, Settings
from studybot.storage.records.database import Records
from studybot.storage.records.question_log import QuestionLog
from studybot.storage.records.served import given_title

# Questions in hand at once, whose answers are written in shared passes. On a CPU more would gain little,
# since reading the passages takes most of the time, and each would wait longer for its own answer.
_CPU_WORKERS, _WORKERS = 2, 8
_GUESSED_SECONDS = 15  # for an answer, as the default decoder takes on two cores


class Service:
    def __init__(self, settings: Settings, closing: ExitStack) -> None:
        self.settings, self.courses = settings, open_courses(settings)
        self.records = records = Records(settings)
        self.access = Access(settings, self.courses, records)
        self._take_custody()
        self.log = QuestionLog(records, settings.keep_questions_days)
        self.metrics = Metrics()
        self.queue = JobQueue("models", _workers(settings), _GUESSED_SECONDS, settings, self.metrics)
        self.metrics.queued.set_function(lambda: len(self.queue))
        self.searches = Searches(self.queue, settings, self.metrics)
        self.answers = Answers(settings, self.queue, self.searches, self.log, self.metrics)
        self.preparer = Preparer(self.courses.values())
        self.changing = ThreadPoolExecutor(1, "changes")  # so that an upload holds up no question
        self.watchers: list[Watcher] = []
        self.is_loaded = False
        for workers in (self.answers.logging, self.changing):
            closing.enter_context(workers)
        for part in (self.queue, self.searches.queue, self.preparer):
            closing.callback(part.close)

    def load(self) -> None:
        for course in self.courses.values():
            course.assistant.load()
            finish_changes(course.assistant)
        self.is_loaded = True

    def title_of(self, course: ServedCourse) -> str:
        """What the teacher has named it. Until then it goes by its name, or with none by its folder's."""
        if title := given_title(self.records, course.index_name):
            return title
        if course.name == DEFAULT_COURSE:
            with suppress(IndexUnavailableError), course.store.reading() as view:
                return Path(view.info().folder).name
        return course.name

    def prepare_when_idle(self) -> None:
        """Not with the small decoder, which is quick, nor on another engine, which may charge for it."""
        if not self.settings.prepare_when_idle or self.settings.engine_url:
            return
        if any(course.models.writer.instructed for course in self.courses.values()):
            self.preparer.start()

    def _take_custody(self) -> None:
        """Raises if the keys are lost, or are another course's, before it writes to the records."""
        self.records.require_not_emptied()
        self.access.keys()
        for course in self.courses.values():
            folder = course.assistant.status().folder
            course.custody.check_served(folder)
            with suppress(IndexUnavailableError):  # questions can be answered with a full disk
                course.custody.note_served(folder)


def _workers(settings: Settings) -> int:
    """Apple's GPU shares the memory of a laptop, so it counts as a CPU."""
    has_room = settings.engine_url or device_in_use(device_for(settings)).startswith("cuda")
    return _WORKERS if has_room else _CPU_WORKERS


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]
