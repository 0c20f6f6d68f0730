"""Saves a teacher's answer so that it never overwrites, unseen, what another teacher wrote."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from studybot.api.failures import RefusalError
from studybot.indexing.teacher_notes import TeacherNote, read_notes, save_note
from studybot.text.cleaning import clean_text
from studybot.text.english import uses_in_a_million
from studybot.text.slips import slips_between
from studybot.text.wording import differ_in_a_detail
from studybot.text.words import words

_ARTICLES = ("a", "an", "the")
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


def is_still_asked(old: str, new: str) -> bool:
    """Whether an edit only corrects a question, or takes a few words out, as of a student's name.

    Any other may have made it another question, and a gap that reopens costs less than a hidden one.
    """
    before, after = words(old), words(new)
    added = [word for word in after if word not in (*before, *_ARTICLES)]
    gone = [word for word in before if word not in after]
    are_corrections = all(any(_corrects(word, typed) for typed in gone) for word in added)
    is_denial_kept = ("not" in before) == ("not" in after)
    return (
        are_corrections
        and is_denial_kept
        and 2 * len(after) > len(before)
        and not differ_in_a_detail(new, old)
    )


def _corrects(word: str, typed: str) -> bool:
    return uses_in_a_million(typed) < 1 and slips_between(typed, word) is not None


def _words(written: TeacherNote | Edit) -> list[list[str]]:
    return [clean_text(text).split() for text in (written.question, written.answer)]
