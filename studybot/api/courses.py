"""The courses of one server, which share one copy of the models."""

from dataclasses import dataclass

from studybot.assistant import Assistant
from studybot.loaded_models import LoadedModels
from studybot.settings import DEFAULT_COURSE, Settings
from studybot.storage.custody import Custody
from studybot.storage.databases.locations import index_name
from studybot.storage.index.store import Store


@dataclass(frozen=True)
class ServedCourse:
    name: str
    index_name: str
    assistant: Assistant
    store: Store
    models: LoadedModels
    custody: Custody


def open_courses(settings: Settings) -> dict[str, ServedCourse]:
    """A missing index or a wrong adapter is reported before anything starts."""
    courses: dict[str, ServedCourse] = {}
    models = LoadedModels(settings)
    for name, index in {DEFAULT_COURSE: settings.index, **settings.courses}.items():
        own = settings.model_copy(update={"index": index})
        store = Store.of(own)
        is_unasked = name == DEFAULT_COURSE and settings.courses and "index" not in settings.model_fields_set
        if is_unasked and not store.database.exists():
            continue
        assistant = Assistant(shared_models=models, **own.model_dump(exclude={"server"}))
        assistant.status()
        courses[name] = ServedCourse(name, index_name(own), assistant, store, models, Custody(own))
    return courses


def course_name(typed: str | None) -> str:
    return (typed or "").strip().lower() or DEFAULT_COURSE
