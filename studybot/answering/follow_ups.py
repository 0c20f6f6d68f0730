"""Rewrites a follow-up so that it stands alone. Any other question is left exactly as it was asked."""

import re
from collections.abc import Sequence

from studybot.answering.subjects import AUXILIARIES, phrases, subject_of
from studybot.text.cleaning import clean_text
from studybot.text.questions import MOST_QUESTION_CHARACTERS
from studybot.text.sentences import split_sentences
from studybot.text.words import content_stems, names
from studybot.types import Turn

_OPENER = re.compile(r"^(?:(?:and|but|so|then|also|ok|okay|right|hmm|wait|thanks)\b[\s,.!]*)+", re.I)
_ABOUT = re.compile(r"^(?:what|how) about\s+|^same (?:question )?for\s+", re.I)
_PREPOSITION = re.compile(r"(?:in|for|with|without|at|on|of|during|after|before)\s", re.I)
_ASKING = re.compile(
    rf"(?:wh(?:at|ich|o|om|ose|en|ere|y)|how|{AUXILIARIES}|explain|describe|define|tell)(?:s|\b)", re.I
)
_NO_SUBJECT = re.compile(r"(?:how (?:many|much|long|often|big)|which|what kind of)\b", re.I)
_PRONOUN = re.compile(r"\b(?:[Ii]ts?|[Tt]hey|[Tt]hem|[Tt]heir|[Hh]e|[Ss]he|[Hh]is|[Hh]er|[Hh]im)\b(?!-)")
_POINTER = re.compile(r"\b(?:this|that|these|those)\b(?: ones?\b)?", re.I)
_EMPTY_IT = re.compile(
    r"\bit (?:take|took|mean(?=s? (?:to|for|when|that|if))|matter(?=s? (?:whether|if|that|which|how))"
    r"|(?:is )?(?:\w+ )?(?:possible|true|necessary|important|better|useful|helpful|ok|safe|hard|easy)"
    r"(?= (?:to|that|for|if)))",
    re.I,
)
_CLAUSE_BREAK = re.compile(r"[,;:?.]\s|\b(?:and|but|if|when|because|before|after|while|so|than|that)\b", re.I)
_THE_MATERIAL = re.compile(
    r" (?:course|class|lecture|paper|book|chapter|video|week|term|year|notebook)s?\b", re.I
)
_VAGUE = {*content_stems("more mean come happen case true exactly tell explain elaborate go reason please")}
_MARKER = re.compile(r" ?\[\d+\]|[“”]")


def standalone(question: str, history: Sequence[Turn]) -> str:
    previous: Turn | None = None
    for turn in [*history, Turn(question=question)]:
        asked, answer = (
            " ".join(clean_text(text[:MOST_QUESTION_CHARACTERS]).split())
            for text in (turn.question, turn.answer)
        )
        resolved = _resolved(asked, previous) if previous else asked
        previous = Turn(question=resolved[:MOST_QUESTION_CHARACTERS], answer=answer)
    assert previous
    return previous.question


def _resolved(question: str, previous: Turn) -> str:
    bare = _OPENER.sub("", question).rstrip(" ?.!")
    subject = subject_of(previous.question)
    if not subject:
        return question
    if not set(content_stems(bare)) - _VAGUE and not _PRONOUN.search(bare):
        return _about_the_answer(bare, subject, previous)
    if rewritten := _with_subject(bare, subject):
        return f"{rewritten}?"
    if _ABOUT.match(bare) or (_OPENER.match(question) and not _ASKING.match(bare) and len(bare.split()) <= 6):
        return _asked_again_of(_ABOUT.sub("", bare), subject, previous.question)
    if (
        _NO_SUBJECT.match(bare)
        and len(bare.split()) <= 4
        and len(content_stems(bare)) <= 2
        and not names(bare)
    ):
        return f"{bare} for {subject}?"
    return question


def _about_the_answer(bare: str, subject: str, previous: Turn) -> str:
    """As in "Why is that?" or "Tell me more"."""
    asks_why = re.match(r"why|how (?:come|so)|what.* reason", bare, re.I)
    if asks_why and _MARKER.search(previous.answer):  # a decline has no marker, and states nothing
        statement = split_sentences(_MARKER.sub("", previous.answer))[0].rstrip(".")
        return f"Why is it that {statement}?"
    if re.match(r"(?:when|where|who)\b", bare, re.I):
        return f"{bare.split()[0]}: {previous.question}"
    return f"Why is {subject} used?" if asks_why else f"How does {subject} work?"


def _with_subject(bare: str, subject: str) -> str | None:
    """Puts the subject in place of the first word that points outside the question."""
    for found in sorted([*_PRONOUN.finditer(bare), *_POINTER.finditer(bare)], key=re.Match.start):
        before, word, after = bare[: found.start()], found[0].lower(), bare[found.end() :]
        if _EMPTY_IT.match(bare, found.start()) or _THE_MATERIAL.match(after):
            continue
        *earlier_clauses, clause = _CLAUSE_BREAK.split(before)
        has_own_subject = bool(subject_of(clause)) and re.search(rf"\b(?:{AUXILIARIES})\b", clause, re.I)
        if content_stems(" ".join(earlier_clauses)):
            return None
        if word in ("its", "their", "his", "her") and after:
            return None if has_own_subject else f"{before}{subject}'s{after}"
        if (word == "that" and has_own_subject and after) or (
            word == "that" and after and phrases(before) and before.split()[-1] in phrases(before)[-1]
        ):
            return None  # it opens a relative clause
        return f"{before}{subject}{after}"
    return None


def _asked_again_of(other: str, subject: str, earlier: str) -> str:
    """As in "What about the big model?" or "And in winter?"."""
    earlier = earlier.rstrip(" ?.")
    preposition = _PREPOSITION.match(other)
    named = other[preposition.end() :] if preposition else other
    stems = set(content_stems(named))
    alike = [phrase for phrase in phrases(earlier) if stems & set(content_stems(phrase))]
    if preposition:
        alike += [phrase for phrase in phrases(earlier) if f"{preposition[0].lower()}{phrase}" in earlier]
        if not alike:
            return f"{earlier} {other}?"
    return f"{earlier.replace(alike[0] if alike else subject, named, 1)}?"
