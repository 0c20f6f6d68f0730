"""Tells the mark of a footnote from an exponent, and writes it as [note 1]."""

import re
from collections import defaultdict
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from studybot.readers.pdf.words import Word

_LABEL = r"\d{1,3}|[*∗†‡§]{1,2}"
_RAISED_LABEL = re.compile(rf"\^\(?({_LABEL})\)?")
_PLAIN_LABEL = re.compile(r"(\d{1,3})[.)]?")
_MARKED_WORD = re.compile(
    rf"(?P<base>[^^_]*?)(?P<before>[.,;:!?”’\"]*)\^(?P<label>{_LABEL})(?P<after>[.,;:!?)”’]*)"
)
# What is raised to a power: ten, a small number, a variable or unit, a function, or a bracket.
_LIKELY_BASE = re.compile(
    r"(?:^|[^\w.,])(?:10|\d)$|(?<![^\W\d])(?:[^\W\d]{1,2}|sin|cos|tan|log|sec|mol)$|[)\]]$"
)


class _Candidate(NamedTuple):
    word: Word
    parts: re.Match[str]

    @property
    def likelihood(self) -> int:
        """2 after a word or a stop, 1 after a number such as a year, and 0 where a power is likelier."""
        base = self.parts["base"]
        if self.parts["before"] and base:
            return 2
        if self.word.host.is_maths or _LIKELY_BASE.search(base):
            return 0
        return 1 if base[-1:].isdigit() else 2


def mark_footnotes(rows: list[list[Word]]) -> None:
    candidates: defaultdict[str, list[_Candidate]] = defaultdict(list)
    for word in (word for row in rows for word in row if word.has_scripts):
        if parts := _MARKED_WORD.fullmatch(word.text):
            candidates[parts["label"]].append(_Candidate(word, parts))
    if not candidates:
        return
    notes = _notes(rows)
    for label, found in candidates.items():
        note = notes.get(label)
        above = [one for one in found if note and one.word.host.baseline > note[0].host.baseline]
        best = max((one.likelihood for one in above), default=0)
        marks = [one for one in above if one.likelihood == best]
        if note and (best == 2 or (best == 1 and len(marks) == 1)):
            _label_note(note, label)
        else:
            marks = []
        # After a stop it can be no power, though its note may be at the chapter's end.
        for word, parts in marks + [one for one in found if one.parts["before"] and one.parts["base"]]:
            word.text = f"{parts['base']} [note {label}]{parts['before']}{parts['after']}".lstrip()
            word.has_scripts = False


def _notes(rows: list[list[Word]]) -> dict[str, list[Word]]:
    """The rows that open with a raised label, or in small print with a plain one."""
    body_size = median(word.host.size for row in rows for word in row)
    notes = {}
    for row in rows:
        raised, plain = _RAISED_LABEL.match(row[0].text), _PLAIN_LABEL.fullmatch(row[0].text)
        is_small_prose = len(row) > 2 and row[1].text[0].isalpha() and row[1].host.size < 0.95 * body_size
        if opening := raised or (plain if is_small_prose else None):
            notes[opening[1]] = row
    return notes


def _label_note(row: list[Word], label: str) -> None:
    first = row[0]
    opening = _RAISED_LABEL.match(first.text) or _PLAIN_LABEL.match(first.text)
    rest = first.text[opening.end() :] if opening else first.text
    row[0] = replace(first, text=f"[note {label}] {rest.strip()}".strip(), has_scripts=False)
