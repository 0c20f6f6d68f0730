"""Uses the time in which a student types: the likely passages are read before Enter is pressed."""

import threading
from collections.abc import Callable
from contextlib import suppress

from studybot.errors import StudybotError
from studybot.text.words import content_stems

_LEAST_WORDS = 2  # that carry meaning; with fewer, search finds other passages than it will in the end


class ReadAhead:
    """`read` runs in a thread of its own, on the newest text only, and once for each change of its words."""

    def __init__(self, read: Callable[[str], None]) -> None:
        self._read, self._lock = read, threading.Lock()
        self._wanted, self._words = "", list[str]()
        self._thread: threading.Thread | None = None

    def typed(self, text: str) -> None:
        """Returns at once. Give it an empty text when the question has been sent."""
        whole_words = text if text[-1:] in "?.!" else text.rpartition(" ")[0]
        words = content_stems(whole_words)
        with self._lock:
            if words == self._words:
                return
            self._wanted, self._words = whole_words if len(words) >= _LEAST_WORDS else "", words
            if self._wanted and not self._thread:
                self._thread = threading.Thread(target=self._catch_up, name="read ahead")
                self._thread.start()

    def wait(self) -> None:
        """For the reading in hand, which an answer would otherwise do a second time."""
        self.typed("")
        if thread := self._thread:
            thread.join()

    def _catch_up(self) -> None:
        while True:
            with self._lock:
                text, self._wanted = self._wanted, ""
                if not text:
                    self._thread = None
                    return
            with suppress(StudybotError):  # the question itself will meet it, and say so
                self._read(text)
