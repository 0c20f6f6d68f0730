"""Answers "Summarise lecture 3" and "What did I highlight?" with quotes, so that nothing can be made up."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from studybot.answering.alignment import QUOTE_WORDS, Quote
from studybot.answering.citing import citation_of, without_markers
from studybot.storage.index.store import Transaction
from studybot.study.key_sentences import every_sentence, scored_sentences
from studybot.text.words import content_stems, stem
from studybot.types import Answer, AnswerEvent, AnswerPiece, Hit, Passage, PassagesFound

_POINTS, _MOST_HIGHLIGHTS, _MOST_READ = 8, 30, 400
_POLITE = r"(?:(?:please|can you|could you|and|now)\W+)*"
_SUMMARY = re.compile(
    rf"{_POLITE}(?:(?:summari[sz]e|sum up|outline|recap)\b(?: of)?"
    r"|(?:(?:give|show) me |what are |what is )?(?:an? |the )?(?:short |brief )?"
    r"(?:summary|outline|overview|(?:main|key) (?:points|ideas)) (?:of|in|from)\b)(.*)",
    re.IGNORECASE,
)
_HIGHLIGHTS = re.compile(
    rf"{_POLITE}(?:what (?:did|have) i highlight(?:ed)?"
    r"|(?:(?:list|show|what are|summari[sz]e) (?:me |all )*)?"
    r"(?:my|the) highlights)(?:\W*$| (?:in|from|about|on|of|for)\b(.*))",
    re.IGNORECASE,
)
_EVERYTHING = {*content_stems("course everything all whole material file note please far")}
_PART_OF_A_COURSE = {
    *content_stems("lecture week chapter paper slide lab lesson reading video seminar transcript")
}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {stem(word): str(value) for value, word in enumerate(_COUNTS.split())}

Item = TypeVar("Item")


class Wish(NamedTuple):
    of_highlights: bool
    target: list[str]  # the terms that name a file, a title or a heading; none for the whole course


def outline_wished(question: str) -> Wish | None:
    found = _HIGHLIGHTS.match(question) or _SUMMARY.match(question)
    if not found:
        return None
    return Wish(found.re is _HIGHLIGHTS, [term for term in _terms(found[1] or "") if term not in _EVERYTHING])


def outline(
    view: Transaction, question: str, wish: Wish, among: Collection[int] | None
) -> list[AnswerEvent] | None:
    """None if the wish names a subject and no place, which an ordinary answer serves."""
    places = [place for place in view.places() if among is None or place[0] in among]
    ids = _named(places, wish.target)
    if wish.of_highlights:
        marked = view.passage_ids(highlighted=True)
        ids = ids or sorted(
            view.keyword_matches(" ".join(wish.target), _MOST_HIGHLIGHTS, marked & {p[0] for p in places})
        )
        ids = [passage_id for passage_id in ids if passage_id in marked]
    elif not ids and not _PART_OF_A_COURSE & {*wish.target}:
        return None
    passages = view.passages([group[0] for group in _in_groups(ids, _MOST_READ)])
    quotes = [*_highlights(passages)] if wish.of_highlights else _points(passages)
    if not quotes:
        text = (
            "No such highlights are in the course."
            if wish.of_highlights
            else "No file or heading goes by that name."
        )
        declined = Answer(status="declined", answer=text)
        return [PassagesFound(question=question, passages=[]), AnswerPiece(text=text), declined]
    return _listed(question, quotes)


def _terms(text: str) -> list[str]:
    stems = content_stems(re.sub(r"(?<=\d)\.(?=\d)", " ", text))
    return [_DIGITS.get(term) or (term.lstrip("0") or "0" if term.isdigit() else term) for term in stems]


def _named(places: list[tuple[int, str, str]], target: list[str]) -> list[int]:
    """By the file's name or title if either fits, and else by the heading."""
    wanted = f" {' '.join(target)} ".replace("  ", " ")
    for names in (
        lambda source, context: (source, context.partition(" › ")[0]),
        lambda _, context: (context,),
    ):
        fits = {
            place: any(wanted in f" {' '.join(_terms(name))} " for name in names(*place))
            for place in {(source, context) for _, source, context in places}
        }
        if ids := [passage_id for passage_id, source, context in places if fits[source, context]]:
            return ids
    return [
        passage_id
        for passage_id, source, _ in places
        if target == ["paper"] and source.endswith((".pdf", ".tex"))
    ]


def _in_groups(items: list[Item], count: int) -> list[list[Item]]:
    edges = sorted({len(items) * number // count for number in range(count + 1)})
    return [items[start:end] for start, end in pairwise(edges)]


def _points(passages: list[Passage]) -> list[Quote]:
    """The best sentence of each stretch. A drawing or a table may have only lines to offer."""
    scored = scored_sentences(passages) or [
        (quote, len(quote.text))
        for quote in every_sentence(passages)
        if len(quote.text.split()) <= QUOTE_WORDS
    ]
    best = (max(group, key=lambda pair: pair[1])[0] for group in _in_groups(scored, _POINTS))
    return [*{quote.text: quote for quote in best}.values()]


def _highlights(passages: list[Passage]) -> Iterator[Quote]:
    marked = (
        q for q in every_sentence(passages) if q.sentences[0].highlighted and q.sentences[0].kind != "heading"
    )
    yield from {quote.text: quote for quote in marked}.values()


def _listed(question: str, quotes: list[Quote]) -> list[AnswerEvent]:
    shown = [group[0] for group in _in_groups(quotes, _MOST_HIGHLIGHTS)]
    pieces = []
    for number, quote in enumerate(shown, start=1):
        opening = "- " if number == 1 else "\n- "
        if number == len(shown) < len(quotes):
            opening += "And more than fit here, such as "
        pieces.append(f"{opening}“{without_markers(quote.text).rstrip('.,;:')}” [{number}].")
    passages = {id(quote.passage): Hit(passage=quote.passage, score=0).result() for quote in shown}
    citations = [citation_of(number, quote) for number, quote in enumerate(shown, start=1)]
    return [
        PassagesFound(question=question, passages=[*passages.values()]),
        *(AnswerPiece(text=piece) for piece in pieces),
        Answer(status="answered", answer="".join(pieces), citations=citations),
    ]
