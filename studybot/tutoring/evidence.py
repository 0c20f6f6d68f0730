"""Chooses what the writer reads, from what search found."""

from collections.abc import Callable
from itertools import groupby, takewhile

from studybot.answering.alignment import Quote
from studybot.answering.selection import SentenceScores
from studybot.indexing.teacher_notes import is_teacher_note
from studybot.text.numbers import numbers
from studybot.text.words import content_stems, holds_phrase, names
from studybot.tutoring.material import Material
from studybot.types import Hit, Passage, Sentence

_LEADING = 3  # hits, which are the likeliest to be what was asked about
_PASSAGE_GAP = 7.0  # the reranker's logits below the best, beyond which a passage is on something else
_BEFORE, _AFTER = 1, 3  # passages of a section, round its best
_SHORT_SECTION, _SUBSECTION_GAP = 120, 9.0  # words, and logits
_ITEMS = 3  # of a list
_NAMED_BY = 3  # of a topic's words
_READ_FOR_A_THING, _MOST_COMPARED = 2, 6
_TOLD_SHARE = 0.6  # of a sentence's words


def for_a_question(hits: list[Hit], material: Material) -> list[Hit]:
    """A passage that breaks off in a list, or just before one, goes on with the list's next items."""

    def with_its_list(hit: Hit) -> Hit:
        passage = hit.passage
        if not any(one.kind == "prose" and one.text.endswith(":") for one in passage.sentences[-_ITEMS:]):
            return hit
        following = [one for one in material.around(passage, 0, 1)[1:] if one.context == passage.context]
        items = [sentence for one in following for sentence in one.sentences[:_ITEMS]]
        return Hit(
            passage=passage.model_copy(update={"sentences": passage.sentences + items}), score=hit.score
        )

    return [*map(with_its_list, hits)]


def section_on(topic: str, hits: list[Hit], material: Material, goes_further: bool = False) -> list[Hit]:
    """The best passage among its neighbours, in their order. A short section goes on into its subsections."""
    if not (hits := close(hits)):
        return []
    best = next((hit for hit in hits if holds_phrase(_heading(hit.passage), topic)), hits[0])
    around = material.around(best.passage, _BEFORE, _AFTER * (1 + goes_further))
    section = [one for one in around if one.context == best.passage.context]
    is_short = sum(len(one.text.split()) for one in section) < _SHORT_SECTION
    if (is_short or goes_further) and holds_phrase(_heading(best.passage), topic):
        # No heading's level is kept, so the reranker tells a subsection from the next section.
        following = around[around.index(section[-1]) + 1 :]
        scores = {id(hit.passage): hit.score for hit in material.searcher.rerank(topic, following)}
        section += takewhile(lambda one: scores[id(one)] >= best.score - _SUBSECTION_GAP, following)
    return distinct([*(Hit(passage=one, score=best.score) for one in section), hits[0]])


def mentions_of(topic: str, hits: list[Hit], section: list[Hit]) -> list[Hit]:
    """The lines outside the section that name the topic, those of other sources first."""
    others = distinct([*section, *close(hits)])[len(section) :]
    others.sort(key=lambda hit: hit.passage.source == section[0].passage.source)
    wanted = set(content_stems(topic))

    def is_aside(passage: Passage, sentence: Sentence) -> bool:
        """A line of speech is understood only with those around it."""
        at = passage.sentences.index(sentence)
        text = passage.text if sentence.kind == "speech" else Quote(passage, at, at + 1).with_referent().text
        return len(wanted.intersection(content_stems(f"{_heading(passage)} {text}"))) < min(
            len(wanted), _NAMED_BY
        )

    return _without(others, is_aside)


def for_a_comparison(things: tuple[str, ...], hits: list[Hit], material: Material) -> list[Hit]:
    each = [material.search(thing, _READ_FOR_A_THING) for thing in things]
    in_turn = [own[rank] for rank in range(_READ_FOR_A_THING) for own in each if rank < len(own)]
    return distinct([*close(hits)[:2], *in_turn])[:_MOST_COMPARED]


def untold(hits: list[Hit], told: str) -> list[Hit]:
    """Without the sentences that earlier answers were made of."""
    said = set(content_stems(told))

    def was_told(_: Passage, sentence: Sentence) -> bool:
        stems = set(content_stems(sentence.text))
        return sentence.kind != "columns" and len(stems & said) >= max(2, _TOLD_SHARE * len(stems))

    return _without(hits, was_told) if told else hits


def uncorrected(hits: list[Hit], found: list[Hit], score: SentenceScores) -> list[Hit]:
    """Without the sentences that answer a teacher's question otherwise than the teacher's own note does."""
    outdated = set()
    others = [hit.passage for hit in hits if not is_teacher_note(hit.passage.source)]
    for note in (hit.passage for hit in found[:_LEADING] if others and is_teacher_note(hit.passage.source)):
        question = " ".join(one.text for one in takewhile(lambda one: one.kind == "heading", note.sentences))
        given = _particulars(note.text.removeprefix(question))
        for passage, scores in zip(others, score(question or note.context, others), strict=True):
            for sentence, odds in zip(passage.sentences, scores, strict=True):
                stated = _particulars(sentence.text)
                if odds > 0 and stated - given and given - stated:
                    outdated.add((passage.source, sentence.text))
    return _without(hits, lambda passage, sentence: (passage.source, sentence.text) in outdated)


def close(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.score >= hits[0].score - _PASSAGE_GAP]


def distinct(hits: list[Hit]) -> list[Hit]:
    passages = [hit.passage for hit in hits]
    return [hit for at, hit in enumerate(hits) if hit.passage not in passages[:at]]


def _without(hits: list[Hit], is_left_out: Callable[[Passage, Sentence], bool]) -> list[Hit]:
    """Each run of the other sentences is a passage of its own, since a quote may not leap over a gap."""
    kept = []
    for hit in hits:
        for is_gap, run in groupby(hit.passage.sentences, lambda one: is_left_out(hit.passage, one)):  # noqa: B023
            sentences = list(run)
            if len(sentences) == len(hit.passage.sentences) and not is_gap:
                kept.append(hit)
            elif not is_gap and any(one.kind not in ("heading", "columns") for one in sentences):
                kept.append(
                    Hit(passage=hit.passage.model_copy(update={"sentences": sentences}), score=hit.score)
                )
    return kept


def _heading(passage: Passage) -> str:
    return passage.sentences[-1].location.heading or ""


def _particulars(text: str) -> set[str]:
    return numbers(text) | {*names(text)}
