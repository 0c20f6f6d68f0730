"""Groups a document's sentences into passages."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from studybot.indexing.builds import without_early_builds
from studybot.indexing.splitting import are_far_apart, paragraphs
from studybot.text.sizes import size_in_words
from studybot.types import Document, Passage, Sentence

CHUNKER_VERSION = 4
PASSAGE_WORDS = 100
_SHORT_WORDS = 35  # a passage shorter than this says too little to be found by itself
_TABLE_WORDS = 140  # rows stay with their header up to this size
_CONTEXT_CHARACTERS = 120
_NAME_TAGS = re.compile(r" \[[\w-]{11}\]|\.en(?:-\w+)?$")  # a video's id, and the captions' language


@dataclass
class _Section:
    """Paragraphs that may share a passage."""

    heading: str | None
    columns: str | None = None
    paragraphs: list[list[Sentence]] = field(default_factory=list)


def chunk(document: Document, source: str) -> list[Passage]:
    title = document.title or _title_from_name(source)
    passages = []
    for section in _sections(document):
        whole = [sentence for paragraph in section.paragraphs for sentence in paragraph]
        is_one_table = section.columns is not None and _size(whole) <= _TABLE_WORDS
        for sentences in [whole] if is_one_table else _packed(section.paragraphs):
            columns = section.columns if all(sentence.kind != "columns" for sentence in sentences) else None
            parts = dict.fromkeys(
                part[:_CONTEXT_CHARACTERS] for part in (title, section.heading, columns) if part
            )
            passages.append(Passage(source=source, context=" › ".join(parts), sentences=sentences))
    return passages


def _title_from_name(source: str) -> str:
    """With its folders, which may be all that tells one week's "transcript.vtt" from another's."""
    path = PurePosixPath(source)
    words = re.split(r"[\s_-]+", " ".join([*path.parts[-3:-1], _NAME_TAGS.sub("", path.stem)]))
    title = " ".join(word for word in words if not re.fullmatch(r"[0-9a-fA-F]{8,}", word))
    return title if any(letter.isalpha() for letter in title) else ""


def _sections(document: Document) -> Iterator[_Section]:
    section = _Section(heading=None)
    for paragraph in filter(None, paragraphs(without_early_builds(document.blocks), document.url)):
        first = paragraph[0]
        previous = section.paragraphs[-1][-1] if section.paragraphs else None
        if previous and previous.kind != "heading" and _parts_from(previous, first, section):
            yield section
            section = _Section(heading=None)
        section.heading = first.location.heading
        if first.kind == "columns":
            section.columns = " ".join(sentence.text for sentence in paragraph)
        section.paragraphs.append(paragraph)
    if section.paragraphs:
        yield section


def _parts_from(previous: Sentence, following: Sentence, section: _Section) -> bool:
    here, there = previous.location, following.location
    return (
        following.kind in ("heading", "columns")
        or (section.columns is not None and following.kind != "row")
        or (section.heading, here.cell, here.slide) != (there.heading, there.cell, there.slide)
        or (here.seconds is None) != (there.seconds is None)
    )


def _size(sentences: list[Sentence]) -> float:
    return sum(size_in_words(sentence.text) for sentence in sentences)


def _lasts_too_long(sentences: list[Sentence], following: Sentence) -> bool:
    first = next((sentence for sentence in sentences if sentence.location.seconds is not None), following)
    return are_far_apart(first.location, following.location)


def _packed(section: list[list[Sentence]]) -> Iterator[list[Sentence]]:
    """Keeps a paragraph whole where it fits, and otherwise cuts it into even parts."""
    current: list[Sentence] = []
    for paragraph in section:
        if _size(current) >= _SHORT_WORDS and _size(current) + _size(paragraph) > PASSAGE_WORDS:
            yield current
            current = []
        left = _size(current) + _size(paragraph)
        for sentence in paragraph:
            filled, even = _size(current), left / math.ceil(left / PASSAGE_WORDS)
            is_full = filled >= _SHORT_WORDS and filled + _size([sentence]) / 2 > even
            if is_full or _lasts_too_long(current, sentence):
                yield current
                current, left = [], left - filled
            current.append(sentence)
    if current:
        yield current
