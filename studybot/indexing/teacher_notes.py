"""The teacher's own answers. Each is a Markdown note in the course folder, headed by its question."""

import itertools
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from studybot import readers
from studybot.errors import InputError, UnreadableFileError
from studybot.indexing.adding import safe_name
from studybot.indexing.note_markdown import as_markdown, as_typed
from studybot.indexing.staging import staging
from studybot.indexing.uploads import place_in, put_if_readable
from studybot.text.cleaning import clean_text, one_line
from studybot.text.decoding import decode
from studybot.text.questions import MOST_QUESTION_CHARACTERS
from studybot.text.spans import tidy
from studybot.text.wording import wording_of

NOTES_FOLDER = readers.NOTES_FOLDER  # which a citation shows
MOST_NOTE_WORDS, _MOST_NOTE_CHARACTERS = 150, 2000  # so that one answer can hold it, with its markers
_MOST_NAME_CHARACTERS = 50


class TeacherNote(NamedTuple):
    source: str
    question: str
    answer: str


def is_teacher_note(source: str) -> bool:
    return source.startswith(f"{NOTES_FOLDER}/") and source.endswith(".md")


def read_notes(folder: Path) -> list[TeacherNote]:
    notes = []
    for path in sorted((folder / NOTES_FOLDER).glob("[!.]*.md")):
        with suppress(OSError, UnreadableFileError):  # indexing reports it
            question, answer = as_typed(clean_text(decode(path.read_bytes())) if path.is_file() else "")
            notes.append(TeacherNote(f"{NOTES_FOLDER}/{path.name}", question or path.stem, answer))
    return notes


def save_note(folder: Path, index: Path, question: str, answer: str, replaces: str | None = None) -> str:
    """Returns its source. `replaces` names the note being edited, whose question may have changed."""
    question, answer = tidy(clean_text(question)), clean_text(answer)
    _check(question, answer)
    notes = read_notes(folder)
    same = next((note.source for note in notes if wording_of(note.question) == wording_of(question)), None)
    if same and same != replaces:
        raise InputError("You have answered that question already.", "Edit that answer under Your answers.")
    target = place_in(folder, index, source := same or _free_name(folder, question))
    with staging(folder) as scratch:
        (scratch / target.name).write_text(as_markdown(question, answer), encoding="utf-8")
        put_if_readable(scratch / target.name, target)
    for note in notes:
        if note.source == replaces != source:
            (folder / note.source).unlink()
    return source


def _check(question: str, answer: str) -> None:
    answer = one_line(answer)
    if not any(map(str.isalnum, question)) or len(question) > MOST_QUESTION_CHARACTERS:
        raise InputError(
            f"The question is {'too long' if len(question) > MOST_QUESTION_CHARACTERS else 'empty'}.",
            f"Put it in 1 to {MOST_QUESTION_CHARACTERS:,} characters.",
        )
    if not any(map(str.isalnum, answer)):
        raise InputError("The answer is empty.", "Write what a student should be told.")
    if len(answer.split()) > MOST_NOTE_WORDS or len(answer) > _MOST_NOTE_CHARACTERS:
        raise InputError(
            f"The answer is too long: {len(answer.split()):,} words, {len(answer):,} characters.",
            f"Keep to {MOST_NOTE_WORDS} words and {_MOST_NOTE_CHARACTERS:,} characters, or add it as a file.",
        )


def _free_name(folder: Path, question: str) -> str:
    words = one_line(re.sub(r"[^\w+#' -]", " ", question))
    if len(words) > _MOST_NAME_CHARACTERS:
        words = words[: _MOST_NAME_CHARACTERS + 1].rsplit(" ", 1)[0]
    stem = safe_name(f"{words}.md").removesuffix(".md")
    taken = {path.name.casefold() for path in (folder / NOTES_FOLDER).glob("*")}
    names = (f"{stem}.md" if count == 1 else f"{stem} ({count}).md" for count in itertools.count(1))
    return f"{NOTES_FOLDER}/{next(name for name in names if name.casefold() not in taken)}"
