"""Checks each drafted sentence against its quote, and mends or drops those that fail."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from studybot.answering.alignment import Quote, quotes_for, reaching_further, shown_alone
from studybot.answering.drafts import split_lacking, split_verdict, without_attribution
from studybot.answering.support import Fault, find_fault, is_copied, is_of_another_thing, unquoted_words
from studybot.answering.task import Task
from studybot.answering.writer import Draft
from studybot.text.words import content_stems
from studybot.types import Sentence

_CLAUSE = re.compile(r"(?:[,;] | [—–] |—)(?=\w)| (?=(?:because|which|so that|in order to|thereby|ensuring) )")
_OPENING_PHRASES = re.compile(
    r"(?:(?:after|although|as|at|because|before|by|during|for|if|in|on|once|since|to|when|while|with) "
    r"[^,]*(?:, |$))+",
    re.IGNORECASE,
)
_LEAST_CLAUSE_WORDS, _MOST_UNQUOTED_SHARE = 5, 0.2  # of what is left when a clause is cut
_LEAST_SHARED, _MOST_STAND_IN_WORDS = 0.7, 55  # for a quote to take the place of a sentence
_EXERCISE = re.compile(r"___|\?$")
_NOTE = re.compile(r"(?=(?>.*?\b[a-z]{3,} ){5})[^\[\]{}=]+")  # shorthand, and no program's output
_BROKEN_SPEECH = re.compile(r"\b(?:u[mh]|you know|i mean|(\w+),? \1)\b|[^.!\"”]$", re.IGNORECASE)


class Claim(NamedTuple):
    """What may be shown."""

    text: str | None  # None to show the one quote as it stands
    quotes: list[Quote]
    is_cut: bool = False  # short of a clause that failed


class Checker:
    def __init__(self, draft: Draft, task: Task) -> None:
        self._draft, self._task = draft, task
        self._known: dict[tuple[str, str, bool], list[Claim]] = {}  # a second draft often repeats the first

    def claims(self, sentence: str, must_answer: bool) -> list[Claim]:
        """The sentence, or what takes its place. If it `must_answer`, so must that."""
        quotes = quotes_for(sentence, self._draft.passages)
        if (key := (sentence, shown_alone(quotes), must_answer)) not in self._known:
            self._known[key] = self._claims(sentence, quotes, must_answer)
        return self._known[key]

    def _claims(self, sentence: str, quotes: list[Quote], must_answer: bool) -> list[Claim]:
        fault = self._fault(sentence, quotes)
        if fault and (wider := reaching_further(sentence, quotes, self._draft.passages)):
            quotes, fault = (quotes, fault) if self._fault(sentence, wider) else (wider, None)
        if not fault:
            is_beside_the_point = (
                must_answer and not self._draft.is_sure and not self._draft.is_answered_by(quotes)
            )
            return [] if is_beside_the_point else [Claim(sentence, quotes)]
        if (
            must_answer
            and fault == "name"
            and is_of_another_thing(self._task.question, quotes, self._draft.passages)
        ):
            return []
        spare = [*filter(reads_well, self._draft.likeliest)][:1] if must_answer else []
        quotes = quotes or spare
        if not quotes or (must_answer and not self._draft.is_answered_by(quotes, fault)):
            return []
        if must_answer and (again := [*self._rewritten(quotes, sentence)]):
            return again
        if (cut := without_addition(sentence, quotes)) and (claim := self._passed(cut)):
            return [claim._replace(is_cut=True)]
        standing = stand_ins(sentence, quotes, must_answer) or spare
        if standing and not (must_answer or self._task.manner or self._draft.is_answered_by(standing)):
            return []
        return [Claim(None, [quote]) for quote in standing]

    def from_alone(self, quote: Quote) -> list[Claim]:
        """What the quote gives toward the answer: itself, or else a sentence that is written from it."""
        if any(map(is_an_exercise, quote.sentences)) or not self._draft.is_answered_by([quote]):
            return []
        return [Claim(None, [quote])] if reads_well(quote) else [*islice(self._rewritten([quote], ""), 1)]

    def in_place_of_a_draft(self) -> list[Claim]:
        """The source's own words, for when not even one whole sentence was written."""
        quotes = quotes_for(self._task.question, self._draft.passages)
        is_an_answer = quotes and all(map(reads_well, quotes)) and self._draft.is_answered_by(quotes)
        return [Claim(None, [quote]) for quote in quotes] if is_an_answer else []

    def _rewritten(self, quotes: list[Quote], failed: str) -> Iterator[Claim]:
        for drafted in self._draft.rewritten(quotes):
            if sentence := without_attribution(split_verdict(drafted)[1]):
                if sentence == failed or split_lacking(sentence)[1] is not None:
                    return
                if not (claim := self._passed(sentence)):
                    return
                yield claim

    def _passed(self, sentence: str) -> Claim | None:
        quotes = quotes_for(sentence, self._draft.passages)
        return None if self._fault(sentence, quotes) else Claim(sentence, quotes)

    def _fault(self, sentence: str, quotes: list[Quote]) -> Fault | None:
        if fault := find_fault(sentence, quotes, self._task.question, self._draft.passages):
            return fault
        return None if is_copied(sentence, quotes) or self._draft.supports(sentence, quotes) else "meaning"


def without_addition(sentence: str, quotes: list[Quote]) -> str | None:
    """Up to the clause from which it leaves its quote, as when a reason is added from memory."""
    for start in reversed([clause.start() for clause in _CLAUSE.finditer(sentence)]):
        kept, lost = sentence[:start], sentence[start:]
        is_added = 2 * len(unquoted_words(lost, quotes)) > len(set(content_stems(lost)))
        is_quoted = len(unquoted_words(kept, quotes)) <= _MOST_UNQUOTED_SHARE * len(set(content_stems(kept)))
        is_open = _OPENING_PHRASES.fullmatch(kept) or sum(map(kept.count, '"“”()')) % 2
        is_whole = len(kept.split()) >= _LEAST_CLAUSE_WORDS and not is_open
        if is_added and is_quoted and is_whole:
            return f"{kept}."
    return None


def stand_ins(failed: str, quotes: list[Quote], is_the_answer: bool) -> list[Quote]:
    """The source's own words, if they read well, and either answer or say much the same as what failed."""
    if is_the_answer:
        return quotes if all(map(reads_well, quotes)) else []
    said = set(content_stems(failed))

    def shared(quote: Quote) -> int:
        return len(said & set(content_stems(quote.text)))

    best = max((one for quote in quotes for one in quote.each_sentence()), key=shared).with_referent()
    return [best] if shared(best) >= _LEAST_SHARED * len(said) and reads_well(best) else []


def is_an_exercise(sentence: Sentence) -> bool:
    return bool(_EXERCISE.search(sentence.text))


def reads_well(quote: Quote) -> bool:
    """Unlike a heading, an exercise, a scrap of a program's output or a broken line of speech."""
    only_announces = quote.sentences[-1].kind == "heading" or quote.text.endswith(":")
    if only_announces or len(quote.text.split()) > _MOST_STAND_IN_WORDS:
        return False
    return not any(
        sentence.kind == "code"
        or (sentence.kind == "lines" and not _NOTE.fullmatch(sentence.text))
        or is_an_exercise(sentence)
        or (
            sentence.kind == "speech"
            and (sentence.text[:1].islower() or _BROKEN_SPEECH.search(sentence.text))
        )
        for sentence in quote.sentences
    )
