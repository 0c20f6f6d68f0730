"""What a student keeps for one course, and what can be made from its text without a model."""

import secrets
from pathlib import Path
from urllib.parse import urlsplit

from sqlmodel import select

from studybot.errors import InputError
from studybot.settings import DEFAULT_COURSE, Settings
from studybot.storage.databases.locations import index_name
from studybot.storage.index.store import Store
from studybot.storage.records.database import Records
from studybot.storage.records.schema import CourseRow
from studybot.study.cards import DEFAULT_COUNT, EVERYTHING, Deck, Scope
from studybot.study.conversations import Conversations
from studybot.study.progress import Progress
from studybot.study.suggestions import suggest
from studybot.types import Passage

_READ_FOR_SUGGESTIONS = 150


class SavedWork:
    """With a named server, the course's text is out of reach, so there are no cloze cards or suggestions."""

    def __init__(self, settings: Settings) -> None:
        self._store, records = None if settings.server else Store.of(settings), Records(settings)
        self.folder: Path | None = None
        if self._store:
            with self._store.reading() as view:
                self.folder = Path(view.info().folder)
            self.name, course_id = (
                self.folder.name,
                _course_id(records, str(self.folder), index_name(settings)),
            )
        else:
            self.name = settings.course or urlsplit(settings.server or "").hostname or DEFAULT_COURSE
            address = f"{settings.server}#{(settings.course or DEFAULT_COURSE).lower()}"
            course_id = _course_id(records, address, address)
        self.deck, self.conversations = Deck(records, course_id), Conversations(records, course_id)
        self.progress = Progress(records, self.deck)

    def refresh_cards(self, count: int = DEFAULT_COUNT, scope: Scope = EVERYTHING) -> None:
        if self._store:
            self.deck.refresh(self._passages(), count, scope)

    def passages_of(self, source: str) -> list[Passage]:
        if not self._store:
            raise InputError("The file is on the server.", "Search it, or ask your teacher for a copy.")
        with self._store.reading() as view:
            return view.passages_of(source)

    def suggestions(self) -> list[str]:
        return suggest(self._passages(_READ_FOR_SUGGESTIONS))

    def _passages(self, most: int | None = None) -> list[Passage]:
        if not self._store:
            return []
        with self._store.reading() as view:
            ids = [passage_id for passage_id, _, _ in view.places()]
            return view.passages(ids[:: len(ids) // most + 1] if most else ids)


def _course_id(records: Records, place: str, index: str) -> str:
    """A course is its folder. If that has gone and its index now holds another, it was moved there."""
    with records.writing() as session:
        rows = session.exec(select(CourseRow)).all()
        same = (row for row in rows if row.place == place)
        moved = (row for row in rows if row.index_name == index and not Path(row.place).exists())
        row = (
            next(same, None)
            or next(moved, None)
            or CourseRow(id=secrets.token_hex(8), place=place, index_name=index)
        )
        row.place, row.index_name = place, index
        session.add(row)
    return row.id
