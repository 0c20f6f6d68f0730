"""An export of highlights loses a formula's bars and scripts. The PDF that it came from has them whole."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from studybot.storage.index.store import Transaction
from studybot.text.words import squash
from studybot.types import Passage, Sentence

_LOOKED_AT = 8  # passages, for each one of highlights
_LEAST_LETTERS = 25
_LEAST_SHARE = 0.6  # of a sentence, since a highlight is often cut short
_ANCHOR = 10  # letters
_LARGE_SIGN = re.compile("[∑∏∫√]")


def with_whole_copies(
    view: Transaction, passages: list[Passage], sources: Sequence[str] = ()
) -> list[Passage]:
    """A damaged highlight gives way to the PDF's own passage, in which its sentence is then highlighted."""
    if not any(map(_is_export, passages)):
        return passages
    allowed = view.sources_matching(sources) if sources else view.sources()
    if not (pdfs := [source for source in allowed if _is_pdf(source)]):
        return passages
    among, mended = view.passage_ids(pdfs), dict[tuple[str, str], Passage]()
    for passage in passages:
        for part in _mended(view, passage, among) if _is_export(passage) else [passage]:
            key = part.source, part.text
            marked = (
                [sentence for sentence in mended[key].sentences if sentence.highlighted]
                if key in mended
                else []
            )
            mended[key] = _highlighted(part, marked)
    return [*mended.values()]


def _is_pdf(source: str) -> bool:
    return source.lower().endswith(".pdf")


def _is_export(passage: Passage) -> bool:
    return not _is_pdf(passage.source) and all(sentence.highlighted for sentence in passage.sentences)


class _Original(NamedTuple):
    passage: Passage
    sentence: Sentence
    letters: str


def _mended(view: Transaction, export: Passage, among: set[int]) -> Iterator[Passage]:
    originals = [
        _Original(passage, sentence, squash(sentence.text.replace("[note ", "")))
        for passage in view.passages(view.keyword_matches(export.text, _LOOKED_AT, among))
        for sentence in passage.sentences
        if " not read: " not in sentence.text
    ]
    copies = {copy: found for copy in export.sentences if (found := _originals_of(copy, originals))}
    better = {
        id(one.passage): one.passage
        for copy, found in copies.items()
        if _is_damaged(copy, found)
        for one in found
    }
    for passage in better.values():
        yield _highlighted(passage, [one.sentence for found in copies.values() for one in found])
    replaced = {copy for copy, found in copies.items() if all(id(one.passage) in better for one in found)}
    # What is left stays in unbroken runs, so that any quote from it still stands in the export.
    for is_replaced, run in groupby(export.sentences, replaced.__contains__):
        if not is_replaced:
            yield export.model_copy(update={"sentences": [*run]})


def _originals_of(copy: Sentence, originals: list[_Original]) -> list[_Original]:
    """There are several where the export runs a displayed formula into the text round it."""
    part = squash(copy.text)
    if len(part) < _LEAST_LETTERS:
        return []
    for one in originals:
        if part in one.letters and len(part) >= _LEAST_SHARE * len(one.letters):
            return [one]
    rest, found = part, list[_Original]()
    on_page = [one for one in originals if one.sentence.location.page == copy.location.page and one.letters]
    for one in on_page:  # it may start within one
        start = one.letters.rfind(part[:_ANCHOR])
        if not found and start > 0 and part.startswith(one.letters[start:]):
            rest, found = part[len(one.letters) - start :], [one]
    while rest and (following := next((one for one in on_page if _opens(rest, one)), None)):
        found.append(following)
        rest = rest[len(following.letters) :]
    signs = sum(len(_LARGE_SIGN.findall(one.sentence.text)) for one in found)
    return found if len(rest) <= signs else []


def _opens(text: str, original: _Original) -> bool:
    """A formula's letters may come in another order, and a sign such as ∑ as a letter."""
    letters, signs = original.letters, len(_LARGE_SIGN.findall(original.sentence.text))
    return text.startswith(letters[:_ANCHOR]) and Counter(letters) <= Counter(text[: len(letters) + signs])


def _is_damaged(copy: Sentence, originals: list[_Original]) -> bool:
    whole = "".join(one.sentence.text for one in originals)
    return "".join(copy.text.split()) not in "".join(whole.split())


def _highlighted(passage: Passage, marked: list[Sentence]) -> Passage:
    texts = {sentence.text for sentence in marked}
    sentences = [
        one.model_copy(update={"highlighted": True}) if one.text in texts else one
        for one in passage.sentences
    ]
    return passage.model_copy(update={"sentences": sentences})
