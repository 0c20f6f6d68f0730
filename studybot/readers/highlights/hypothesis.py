"""Hypothesis annotations: one, a list, an export, or a reply of its search API."""

from pydantic import BaseModel, TypeAdapter

from studybot.readers.highlights.clippings import Clipping, clippings_document
from studybot.text.links import web_url
from studybot.types import Document


class _Selector(BaseModel):
    type: str = ""
    exact: str = ""
    index: int | None = None  # of a PDF's page, from 0
    start: object = None


class _Target(BaseModel):
    selector: list[_Selector] = []


class _About(BaseModel):
    title: list[str] | str = ""


class _Annotation(BaseModel):
    uri: str
    text: str | None = None
    target: list[_Target]
    document: _About | None = None

    def selector(self, kind: str) -> _Selector:
        found = (selector for target in self.target for selector in target.selector if selector.type == kind)
        return next(found, _Selector())


def is_hypothesis(value: object) -> bool:
    return any(isinstance(item, dict) and "uri" in item and "target" in item for item in _items(value))


def read_hypothesis(value: object) -> Document:
    annotations = TypeAdapter(list[_Annotation]).validate_python(_items(value))
    return clippings_document([*map(_clipping, sorted(annotations, key=_position))])


def _items(value: object) -> list[object]:
    if isinstance(value, dict):
        value = value.get("annotations", value.get("rows", [value]))
    return value if isinstance(value, list) else []


def _position(annotation: _Annotation) -> int:
    start = annotation.selector("TextPositionSelector").start
    return start if isinstance(start, int) else 0


def _clipping(annotation: _Annotation) -> Clipping:
    stated = annotation.document.title if annotation.document else ""
    title = stated if isinstance(stated, str) else next(iter(stated), "")
    index = annotation.selector("PageSelector").index
    return Clipping(
        work=title or annotation.uri,
        text=annotation.selector("TextQuoteSelector").exact,
        comment=annotation.text or "",
        page=index + 1 if index is not None and 0 <= index < 1_000_000 else None,
        url=web_url(annotation.uri),
    )
