"""What a study page needs to know of its course before the first question."""

import threading
from pathlib import Path

from cachetools import LRUCache, cached
from pydantic import Field

from studybot.api.courses import ServedCourse
from studybot.revision.suggestions import suggest
from studybot.settings import DEFAULT_COURSE
from studybot.types import Value

_READ_FOR_SUGGESTIONS = 150  # passages
_KEPT_COURSES = 64


class CourseOutline(Value):
    title: str = Field(description="The course's name, or for the default course that of its folder.")
    sources: list[str]
    has_highlights: bool
    suggestions: list[str] = Field(description="Questions to start with.")


def outline_of(course: ServedCourse) -> CourseOutline:
    return _outline(course, course.store.state())


@cached(LRUCache(_KEPT_COURSES), lock=threading.Lock())
def _outline(course: ServedCourse, _state: object) -> CourseOutline:
    with course.store.reading() as view:
        ids = [passage_id for passage_id, _, _ in view.places()]
        sample = view.passages(ids[:: len(ids) // _READ_FOR_SUGGESTIONS + 1])
        return CourseOutline(
            title=Path(view.info().folder).name if course.name == DEFAULT_COURSE else course.name,
            sources=sorted(view.passage_counts(), key=str.casefold),
            has_highlights=bool(view.passage_ids(highlighted=True)),
            suggestions=suggest(sample),
        )
