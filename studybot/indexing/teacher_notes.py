"""The teacher's own answers. Each is a Markdown note in the course folder, headed by its question."""

import html
import itertools
import re
import string
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from studybot import readers
from studybot.errors import InputError, UnreadableFileError
from studybot.indexing.adding import safe_name
from studybot.indexing.staging import staging
from studybot.indexing.uploads import place_in, put_if_readable
from studybot.text.cleaning import clean_text, one_line
from studybot.text.decoding import decode
from studybot.text.wording import wording_of

NOTES_FOLDER = "Teacher's answers"  # which a citation shows
MOST_HEADING_CHARACTERS = 200
MOST_NOTE_WORDS, _MOST_NOTE_CHARACTERS = 150, 2000  # so that one answer can hold it, with its markers
_MOST_NAME_CHARACTERS = 50
_AS_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in string.punctuation}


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
            lines = _lines(decode(path.read_bytes())) if path.is_file() else []
            question = lines.pop(0)[2:] if lines and lines[0].startswith("# ") else path.stem
            texts = html.unescape(question), html.unescape("\n".join(lines))
            notes.append(TeacherNote(f"{NOTES_FOLDER}/{path.name}", *texts))
    return notes


def save_note(folder: Path, index: Path, question: str, answer: str, replaces: str | None = None) -> str:
    """Returns its source. `replaces` names the note being edited, whose question may have changed."""
    question, lines = _checked(one_line(clean_text(question)), _lines(answer))
    notes = read_notes(folder)
    same = next((note.source for note in notes if wording_of(note.question) == wording_of(question)), None)
    if same and same != replaces:
        raise InputError("You have answered that question already.", "Edit that answer under Your answers.")
    target = place_in(folder, index, source := same or _free_name(folder, question))
    paragraphs = [_literal(question, "# "), *map(_literal, lines)]
    with staging(folder) as scratch:
        (scratch / target.name).write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
        put_if_readable(scratch / target.name, target)
    for note in notes:
        if note.source == replaces != source:
            (folder / note.source).unlink()
    return source


def _lines(text: str) -> list[str]:
    return [one_line(line) for line in clean_text(text).split("\n") if line.strip()]


def _checked(question: str, lines: list[str]) -> tuple[str, list[str]]:
    answer = " ".join(lines)
    if not any(map(str.isalnum, question)) or len(question) > MOST_HEADING_CHARACTERS:
        raise InputError(
            f"The question is {'too long' if len(question) > MOST_HEADING_CHARACTERS else 'empty'}.",
            f"Put it in 1 to {MOST_HEADING_CHARACTERS} characters.",
        )
    if not any(map(str.isalnum, answer)):
        raise InputError("The answer is empty.", "Write what a student should be told.")
    if len(answer.split()) > MOST_NOTE_WORDS or len(answer) > _MOST_NOTE_CHARACTERS:
        raise InputError(
            f"The answer is too long: {len(answer.split()):,} words, {len(answer):,} characters.",
            f"Keep to {MOST_NOTE_WORDS} words and {_MOST_NOTE_CHARACTERS:,} characters, or add it as a file.",
        )
    return question, lines


def _free_name(folder: Path, question: str) -> str:
    words = one_line(re.sub(r"[^\w+#' -]", " ", question))
    if len(words) > _MOST_NAME_CHARACTERS:
        words = words[: _MOST_NAME_CHARACTERS + 1].rsplit(" ", 1)[0]
    stem = safe_name(f"{words}.md").removesuffix(".md")
    taken = {path.name.casefold() for path in (folder / NOTES_FOLDER).glob("*")}
    names = (f"{stem}.md" if count == 1 else f"{stem} ({count}).md" for count in itertools.count(1))
    return f"{NOTES_FOLDER}/{next(name for name in names if name.casefold() not in taken)}"


def _literal(text: str, opening: str = "") -> str:
    """As it was typed, unless Markdown would read some of it as markup. Entities mean only themselves."""
    with suppress(UnreadableFileError):
        blocks = readers.read_bytes(f"{opening}{text}\n".encode(), "note.md").blocks
        # A fence or a comment that opens here would swallow the lines after it.
        is_closed = not re.search(r"```|~~~|<[!a-zA-Z]|%%|\{[%{:]", text)
        if is_closed and [block.text for block in blocks] == [text] and html.unescape(text) == text:
            return opening + text
    return opening + text.translate(_AS_ENTITIES)
