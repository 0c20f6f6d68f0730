"""Finds the JSON in a file, even one saved from a web page, and hands it to the reader of its kind."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import ValidationError

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import unfenced
from studybot.readers.drawings.excalidraw import is_excalidraw, read_excalidraw
from studybot.readers.highlights.hypothesis import is_hypothesis, read_hypothesis
from studybot.readers.highlights.pdf_highlighter import is_highlights, read_highlights
from studybot.readers.markup.notebook import is_notebook, read_notebook
from studybot.readers.speech.transcript_json import is_transcript, read_transcript
from studybot.text.cleaning import clean_text
from studybot.types import Document


@dataclass(frozen=True)
class _Kind:
    name: str
    marker: str  # a pattern that gives the kind away even when the JSON doesn't parse
    matches: Callable[[object], bool]
    read: Callable[[object], Document]


_KINDS = [
    _Kind("Jupyter notebook", r'"(?:cell_type|nbformat)"|\A\{\s*"cells"', is_notebook, read_notebook),
    _Kind("Excalidraw drawing", r'"type"\s*:\s*"excalidraw', is_excalidraw, read_excalidraw),
    _Kind("highlights export", r'"boundingRect"', is_highlights, read_highlights),
    _Kind("Hypothesis export", r'"TextQuoteSelector"', is_hypothesis, read_hypothesis),
    _Kind("transcript", r'"start"\s*:\s*\d', is_transcript, read_transcript),
]
_MAX_JUNK_LINES = 30
_OPENING_LINE = re.compile(r'(\| *)?(?:\[ *)?[{\[] *(?:"|\||$)')
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*"')
_EXPORT_AGAIN = "Download or export it again."


def read_if_json(text: str) -> Document | None:
    """None means that the text is something else, such as notes that open with a bracket."""
    source, may_be_notes = _unwrap(text.strip())
    if not source.startswith(("{", "[")):
        return None
    try:
        # Not strict: copying from a browser leaves raw line breaks inside strings.
        value = json.loads(source, strict=False)
    except RecursionError as error:
        raise UnreadableFileError("The JSON is nested too deep.", _EXPORT_AGAIN) from error
    except ValueError as error:
        is_followed_by_text = isinstance(error, json.JSONDecodeError) and error.msg == "Extra data"
        if not _JSON_START.match(source) or (may_be_notes and is_followed_by_text):
            return None
        for kind in _KINDS:
            if re.search(kind.marker, source):
                raise UnreadableFileError(
                    f"The {kind.name} is damaged or truncated: its JSON is not valid.", _EXPORT_AGAIN
                ) from error
        if may_be_notes:
            return None
        raise _unknown_kind("damaged JSON, or JSON") from error
    for kind in _KINDS:
        if kind.matches(value):
            return _read_kind(kind, value)
    if may_be_notes:
        return None
    raise _unknown_kind("JSON")


def _unwrap(text: str) -> tuple[str, bool]:
    """The text from where its JSON starts, and whether it could as well be notes that quote some JSON."""
    if (inside := unfenced(text)) != text:
        return inside.strip(), True
    if text.startswith("{") or _JSON_START.match(text):
        return text, False
    top = text.split("\n", _MAX_JUNK_LINES)
    for number, line in enumerate(top[:_MAX_JUNK_LINES]):
        if line.startswith(("```", "~~~")):
            break
        if opening := _OPENING_LINE.match(line.rstrip()):
            rest = "\n".join(top[number:])
            if not opening[1]:
                return rest, number > 0
            rows = (row for row in rest.split("\n") if row.startswith("|"))
            source = "\n".join(row.strip("| \t") for row in rows)
            # A table escapes the pipes in its cells, and `\|` is no JSON escape.
            return re.sub(r"(\\\\)|\\(\|)", r"\1\2", source), False
    return text, False


def _read_kind(kind: _Kind, value: object) -> Document:
    try:
        return kind.read(value)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "recursion_loop":
            raise UnreadableFileError("The JSON is nested too deep.", _EXPORT_AGAIN) from error
        field = clean_text(".".join(map(str, first["loc"])))[:80]
        raise UnreadableFileError(
            f"The {kind.name} is damaged: {field!r} is missing or has the wrong type.", _EXPORT_AGAIN
        ) from error


def _unknown_kind(what: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"The file is {what} of an unknown kind.",
        "Notebooks, drawings, transcripts and highlights are read; save other content as Markdown or text.",
    )
