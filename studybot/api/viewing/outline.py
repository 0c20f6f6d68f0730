"""What a study page needs to know of its course before the first question."""

import hashlib
import threading
from pathlib import Path

from cachetools import LRUCache, cached
from pydantic import Field

from studybot.api.courses import ServedCourse
from studybot.revision.suggestions import suggest
from studybot.types import Value

_READ_FOR_SUGGESTIONS = 150  # passages
_KEPT_COURSES = 64


class CourseOutline(Value):
    id: str = Field(description="Outlasts a new key, index or title. A browser files its work under it.")
    version: str = Field(description="Changes whenever the material does.")
    title: str
    sources: list[str]
    has_highlights: bool
    suggestions: list[str] = Field(description="Questions to start with.")


def outline_of(course: ServedCourse, title: str) -> CourseOutline:
    return _outline(course, title, course.store.state())


@cached(LRUCache(_KEPT_COURSES), lock=threading.Lock())
def _outline(course: ServedCourse, title: str, state: object) -> CourseOutline:
    with course.store.reading() as view:
        ids = [passage_id for passage_id, _, _ in view.places()]
        sample = view.passages(ids[:: len(ids) // _READ_FOR_SUGGESTIONS + 1])
        return CourseOutline(
            id=_digest(course.name, Path(view.info().folder).name),
            version=_digest(state),
            title=title,
            sources=sorted(view.passage_counts(), key=str.casefold),
            has_highlights=bool(view.passage_ids(highlighted=True)),
            suggestions=suggest(sample),
        )


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
