"""What a student keeps for one course, and what can be made from its text without a model."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from studybot.errors import InputError, ServerError
from studybot.revision.cards import Deck
from studybot.revision.mapping import map_of
from studybot.revision.progress import Progress
from studybot.revision.saved_conversations import Conversations
from studybot.revision.saved_plan import SavedPlan
from studybot.revision.suggestions import suggest
from studybot.revision.topics import CourseMap
from studybot.settings import DEFAULT_COURSE, Settings
from studybot.storage.databases.locations import index_name
from studybot.storage.index.store import Store
from studybot.storage.records.database import Records
from studybot.storage.records.studied import course_id
from studybot.types import Passage

_READ_FOR_SUGGESTIONS = 150


class SavedWork:
    """With a named server, the course's text is out of reach, so cards don't follow its edits."""

    def __init__(self, settings: Settings, served_map: Callable[[], CourseMap] = CourseMap) -> None:
        self._served_map = served_map
        self._store, records = None if settings.server else Store.of(settings), Records(settings)
        self.folder: Path | None = None
        if self._store:
            with self._store.reading() as view:
                self.folder = Path(view.info().folder)
            self.name, course = self.folder.name, course_id(records, str(self.folder), index_name(settings))
        else:
            self.name = settings.course or urlsplit(settings.server or "").hostname or DEFAULT_COURSE
            address = f"{settings.server}#{(settings.course or DEFAULT_COURSE).lower()}"
            course = course_id(records, address, address)
        self.deck, self.conversations = Deck(records, course), Conversations(records, course)
        self.progress = Progress(records, self.deck, self.map_if_in_reach)
        self.plan = SavedPlan(records, self.deck, self.progress, self.course_map)

    def course_map(self) -> CourseMap:
        return map_of(self._store) if self._store else self._served_map()

    def map_if_in_reach(self) -> CourseMap:
        """Results can be counted, and files listed, without one."""
        try:
            return self.course_map()
        except ServerError:
            return CourseMap()

    def refresh_cards(self) -> None:
        if self._store:
            self.deck.refresh(self._passages())

    def passages_of(self, source: str) -> list[Passage]:
        if not self._store:
            raise InputError("The file is on the server.", "Search it, or ask your teacher for a copy.")
        with self._store.reading() as view:
            return view.passages_of(source)

    def suggestions(self) -> list[str]:
        cards = sorted(self.deck.cards(), key=lambda card: (not card.was_missed, card.due))
        checked = [card.text for card in cards if card.is_checked_question]
        return suggest(self._passages(_READ_FOR_SUGGESTIONS), checked)

    def _passages(self, most: int | None = None) -> list[Passage]:
        if not self._store:
            return []
        with self._store.reading() as view:
            ids = [passage_id for passage_id, _, _ in view.places()]
            return view.passages(ids[:: len(ids) // most + 1] if most else ids)
