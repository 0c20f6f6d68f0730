"""Saves a teacher's answer so that it never overwrites, unseen, what another teacher wrote."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from studybot.api.failures import RefusalError
from studybot.indexing.teacher_notes import TeacherNote, read_notes, save_note
from studybot.text.cleaning import clean_text

_KEEP_YOURS = "Yours is not saved. Copy it, and load the page again."


class Edit(BaseModel):
    question: str
    answer: str
    replaces: str = ""
    version: str = ""  # of the note that it replaces, as the form showed it


def version_of(note: TeacherNote) -> str:
    return hashlib.sha256(repr((note.question, note.answer)).encode()).hexdigest()[:16]


def save_edit(folder: Path, index: Path, edit: Edit) -> str:
    """Returns the note's source. Sent again after a save that was cut short, the same edit finishes it."""
    notes = {note.source: note for note in read_notes(folder)}
    twin = next((note for note in notes.values() if _words(note) == _words(edit)), None)
    old = notes.get(edit.replaces)
    if edit.version and old and old is not twin and version_of(old) != edit.version:
        problem = f"Someone else changed this answer while you were editing it. It now says: “{old.answer}”"
        raise RefusalError(409, problem, _KEEP_YOURS)
    if edit.version and not (old or twin):
        problem = "Someone else removed this answer, or changed its question, while you were editing it."
        raise RefusalError(409, problem, _KEEP_YOURS)
    source = save_note(folder, index, edit.question, edit.answer, twin.source if twin else edit.replaces)
    if old and old.source != source:
        (folder / old.source).unlink(missing_ok=True)
    return source


def _words(written: TeacherNote | Edit) -> list[list[str]]:
    return [clean_text(text).split() for text in (written.question, written.answer)]
