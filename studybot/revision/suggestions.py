"""Questions to start with, made from what the course defines and explains."""

import re
from collections import Counter
from pathlib import PurePosixPath

from studybot.revision.key_sentences import flaws, scored_sentences
from studybot.types import Passage

_MOST = 3
_TERM = r"(?P<term>(?:[\w-]+ ){0,3}[\w-]+)"
_FORMS = [
    (re.compile(rf"\b(?:called|known as) {_TERM}[.,]"), "What is {term}?"),
    (
        re.compile(rf"^{_TERM} (?P<verb>is|are) (?P<rest>(?:[\w-]+ ){{1,8}}?[\w-]+),? because "),
        "Why {verb} {term} {rest}?",
    ),
    (re.compile(rf"^{_TERM} is an? "), "What is {term}?"),
]


def _as_in_mid_sentence(term: str, written: set[str]) -> str:
    """A name keeps its capital. It is told from other words by never being written without one."""
    first = term.split()[0]
    is_ordinary = first in ("The", "An", "A") or (first[1:].islower() and first.lower() in written)
    return term[0].lower() + term[1:] if is_ordinary else term


def suggest(passages: list[Passage]) -> list[str]:
    questions: dict[str, None] = {}
    written = {word for passage in passages for word in re.findall(r"[\w-]+", passage.text)}
    for quote, _ in sorted(scored_sentences(passages), key=lambda pair: -pair[1]):
        for pattern, form in _FORMS:
            if len(questions) < _MOST and not flaws(quote) and (found := pattern.search(quote.text)):
                term = _as_in_mid_sentence(found["term"], written) if found.start() == 0 else found["term"]
                questions[form.format(**found.groupdict() | {"term": term})] = None
                break
    file_names = (PurePosixPath(passage.source).stem for passage in passages)
    names = Counter(name for name in file_names if re.fullmatch(r"[^\W\d_]{3,}[\w -]{0,30}", name))
    outlines = [f"Summarise {name}" for name, _ in names.most_common(1)]
    return [
        *questions,
        *outlines,
        *["What did I highlight?"] * any(passage.highlighted for passage in passages),
    ]
