"""Indexes an answer, an upload or a removal that reached the folder just before a server was killed."""

import logging
from pathlib import Path

from studybot.assistant import Assistant
from studybot.errors import StudybotError
from studybot.indexing.staging import abandoned_in, clear_abandoned
from studybot.indexing.teacher_notes import read_notes
from studybot.types import Status

_logger = logging.getLogger(__name__)


def finish_changes(assistant: Assistant) -> None:
    """With no sign of one, the folder is left unread: the teacher may not want its new files served yet."""
    try:
        status = assistant.status()
        abandoned = abandoned_in(folder := Path(status.folder))
        if abandoned and all(path in abandoned for path in folder.iterdir()):
            clear_abandoned(abandoned)  # a new course's first upload never arrived
        elif abandoned or _has_unread_notes(status):
            assistant.index()
    except (StudybotError, OSError) as error:
        _logger.warning("A change to the course that was cut short is still not indexed. %s", error)


def _has_unread_notes(status: Status) -> bool:
    read = {one.source for one in status.sources} | {one.source for one in status.skipped}
    notes = read_notes(Path(status.folder))
    return any(
        note.source not in read and not note.source.startswith(tuple(status.ignored)) for note in notes
    )
