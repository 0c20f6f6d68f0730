"""Writes cards as an Anki package. Each keeps its id, so importing again updates it."""

import html
import re
import zipfile
import zlib
from pathlib import Path

import genanki

from studybot.errors import InputError
from studybot.revision.cards import Card
from studybot.revision.clozes import term_pattern
from studybot.text.quoting import words_and_markers
from studybot.text.readable_maths import readable

_STYLE = """.card { font: 20px/1.4 sans-serif; }
.cloze { font-weight: bold; color: #3578d8; }
small { opacity: .7; }"""
_SPACING = re.compile(r"[ \t]{2,}|\t|(?<=\n) ")  # which HTML would close up
_SOURCE = "<p><small>{{Source}}</small></p>"
_CLOZE_FRONT = "<p><small>{{Topic}}</small></p>{{cloze:Text}}"
# Anki knows a note type by its id, so neither these nor their fields may ever change.
_CLOZE = genanki.Model(
    1_730_914_221,
    "Studybot cloze",
    fields=[{"name": "Text"}, {"name": "Topic"}, {"name": "Source"}],
    templates=[{"name": "Cloze", "qfmt": _CLOZE_FRONT, "afmt": _CLOZE_FRONT + _SOURCE}],
    css=_STYLE,
    model_type=genanki.Model.CLOZE,
)
_QUESTION = genanki.Model(
    1_730_914_222,
    "Studybot question",
    fields=[{"name": "Question"}, {"name": "Answer"}, {"name": "Source"}],
    templates=[
        {"name": "Card", "qfmt": "{{Question}}", "afmt": "{{Question}}<hr id=answer>{{Answer}}" + _SOURCE}
    ],
    css=_STYLE,
)


def export_anki(cards: list[Card], course_name: str, path: Path) -> None:
    if not cards:
        raise InputError("There are no cards to export.", "Add notes or highlights in whole sentences.")
    if path.suffix.lower() != ".apkg" or (path.exists() and not zipfile.is_zipfile(path)):
        raise InputError(f"{path} is not the name of an Anki package.", "Give a name that ends in .apkg.")
    name = f"Studybot::{course_name.replace('::', ' ')}"
    deck = genanki.Deck((1 << 30) + zlib.crc32(name.encode(errors="replace")) % (1 << 30), name)
    for card in cards:
        source = _text("\n".join(f"[{citation.n}] {citation.place}" for citation in card.citations))
        if card.is_cloze:
            fields = [_cloze(card), _text(card.topic), source]
        else:
            fields = [_text(card.text), _text(card.answer), source]
        deck.add_note(
            genanki.Note(_CLOZE if card.is_cloze else _QUESTION, fields, guid=f"studybot-{card.id}")
        )
    genanki.Package(deck).write_to_file(path)


def _cloze(card: Card) -> str:
    term = term_pattern(card.answer)
    parts = term.split(readable(card.text))
    # Half a formula can't be shown faithfully, so one that holds the term may have to stay as written.
    if len(parts) != len(as_written := term.split(card.text)):
        parts = as_written
    return f"{{{{c1::{_escaped(card.answer)}}}}}".join(map(_escaped, parts))


def _text(text: str) -> str:
    return "".join(_escaped(readable(words) + marker) for words, marker in words_and_markers(text))


def _escaped(text: str) -> str:
    """Anki would also act on {{c2::…}}, [sound:…] and [latex], and its MathJax on a backslash's bracket."""
    inert = re.sub(r"[{}:\[]", lambda found: f"&#{ord(found[0])};", html.escape(text))
    inert = re.sub(r"\\(?![a-zA-Z])", r"<span>\\</span>", inert)
    return _SPACING.sub(r'<span style="white-space:pre">\g<0></span>', inert).replace("\n", "<br>")
