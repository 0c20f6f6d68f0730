"""The courses of one server, which share one copy of the models."""

from dataclasses import dataclass

from studybot.assistant import Assistant, share_models
from studybot.databases.choosing import index_name
from studybot.search.store import Store
from studybot.settings import DEFAULT_COURSE, Settings


@dataclass(frozen=True)
class Course:
    name: str
    index_name: str
    assistant: Assistant
    store: Store


def open_courses(settings: Settings) -> dict[str, Course]:
    """A missing index or a wrong adapter is reported before anything starts."""
    courses: dict[str, Course] = {}
    for name, index in {DEFAULT_COURSE: settings.index, **settings.courses}.items():
        own = settings.model_copy(update={"index": index})
        store = Store.of(own)
        is_unasked = name == DEFAULT_COURSE and settings.courses and "index" not in settings.model_fields_set
        if is_unasked and not store.database.exists():
            continue
        assistant = Assistant(**own.model_dump(exclude={"server"}))
        assistant.status()
        courses[name] = Course(name, index_name(own), assistant, store)
    share_models([course.assistant for course in courses.values()])
    return courses


def course_name(typed: str | None) -> str:
    return (typed or "").strip().lower() or DEFAULT_COURSE
