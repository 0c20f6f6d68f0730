"""A cache in memory of what the store's passages hold: their words, and who speaks in them."""

import re
import threading
from collections import Counter
from typing import NamedTuple

from studybot.storage.index.store import Transaction, searchable_text
from studybot.text.spans import masked
from studybot.types import Passage

_WORD = re.compile(r"[^\W\d_]{3,}")
_OPENING_CAPITAL = re.compile(r"(?:^|(?<=[.!?:] ))[A-Z](?=[a-z]+\b)", re.MULTILINE)


class Speech(NamedTuple):
    source: str
    speakers: Counter[str | None]  # the sentences of each; None where the transcript names nobody


class Contents:
    """It reads the course when first asked, and after that only what was added. Threads may share it."""

    def __init__(self) -> None:
        self._spellings: Counter[str] = Counter()
        self._speech: dict[int, Speech] = {}
        self._build, self._revision, self._last_id = "", -1, 0
        self._lock = threading.Lock()

    def spellings(self, view: Transaction) -> Counter[str]:
        """How often each was written, as within a sentence and outside code. Some may have since gone."""
        self._catch_up(view)
        return self._spellings

    def speech(self, view: Transaction) -> dict[int, Speech]:
        """By the passage's id."""
        self._catch_up(view)
        return self._speech

    def _catch_up(self, view: Transaction) -> None:
        info = view.info()
        with self._lock:
            if (info.build, info.revision) == (self._build, self._revision):
                return
            if info.build != self._build:
                self._spellings, self._speech, self._last_id = Counter(), {}, 0
            current = view.passage_ids()
            added = sorted(passage_id for passage_id in current if passage_id > self._last_id)
            # Copies, since other threads may be reading the old ones.
            spellings = self._spellings.copy()
            speech = {passage_id: one for passage_id, one in self._speech.items() if passage_id in current}
            for passage_id, passage in zip(added, view.each_passage(added), strict=True):
                spellings.update(dict.fromkeys(_WORD.findall(passage.text), 0))
                spellings.update(_WORD.findall(_prose_of(passage)))
                if said := Counter(s.location.speaker for s in passage.sentences if s.kind == "speech"):
                    speech[passage_id] = Speech(passage.source, said)
            self._spellings, self._speech, self._last_id = spellings, speech, max([self._last_id, *added])
            self._build, self._revision = info.build, info.revision


def _prose_of(passage: Passage) -> str:
    """Names in code are too close to one another to correct by: strcpy is no slip for strncpy."""
    prose = [sentence for sentence in passage.sentences if sentence.kind != "code"]
    text = masked(searchable_text(passage.model_copy(update={"sentences": prose})))
    return _OPENING_CAPITAL.sub(lambda letter: letter[0].lower(), text)
