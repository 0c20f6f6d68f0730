"""Tells the server's log why a caller was turned away, which a student's page can't tell the teacher."""

import logging

from cachetools import TTLCache

from studybot.errors import inert

_QUIET_SECONDS, _MOST_CAUSES, _MOST_CHARACTERS = 60, 100, 400

_logger = logging.getLogger(__name__)


class RefusalLog:
    """Is called from the event loop only. A cause holds no secret and no visitor's address."""

    def __init__(self) -> None:
        self._told: TTLCache[str, bool] = TTLCache(_MOST_CAUSES, _QUIET_SECONDS)

    def note(self, cause: str) -> None:
        """Each cause once a minute, so that a class with a stale page doesn't flood the log."""
        line = inert(" ".join(cause.split()))[:_MOST_CHARACTERS]
        if line not in self._told and len(self._told) < _MOST_CAUSES:
            self._told[line] = True
            _logger.warning("Refused a request. %s", line)
