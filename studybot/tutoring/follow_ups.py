"""What a message means, given the turns before it."""

import re
from collections.abc import Sequence
from typing import get_args

from studybot.answering.citing import MARKER
from studybot.answering.engine import Engine
from studybot.answering.intent import Intent, Kind, Listing
from studybot.answering.understanding import labelled, standalone
from studybot.text.cleaning import clean_text
from studybot.text.questions import MOST_QUESTION_CHARACTERS
from studybot.text.small_talk import small_talk_reply
from studybot.text.words import POINTER, content_stems
from studybot.tutoring.intents import intent_of, is_keyword, topic_of
from studybot.types import Hit, Turn

_FOUND = 2.0  # the reranker's logits, from which a passage is on a query
_GOES_ON = re.compile(r"(?:and|(?:what|how) about)\b", re.IGNORECASE)
_MOST_WORDS_ROUND_A_POINTER = 2
_ASKS = re.compile(r"(?:and|wh\w+|how)\b", re.IGNORECASE)
_MOST_TOPIC_WORDS, _MOST_WORDS_OF_A_FOLLOW_UP, _KNOWN_TURNS = 12, 5, 6


def real_turns(history: Sequence[Turn]) -> list[Turn]:
    """Of bounded length, and without the small talk."""
    turns = (
        Turn(
            question=" ".join(clean_text(turn.question[:MOST_QUESTION_CHARACTERS]).split()),
            answer=clean_text(turn.answer[: 2 * MOST_QUESTION_CHARACTERS]),
        )
        for turn in history
    )
    return [
        turn for turn in turns if any(map(str.isalnum, turn.question)) and not small_talk_reply(turn.question)
    ]


def meant(message: str, history: list[Turn], engine: Engine | None) -> Intent:
    """With a subject that stands alone, or an empty one if nothing was asked before."""
    intent = _wanted(message, engine)
    # "Quiz me" is on the whole course, but "quiz me on that" and "tell me more" go on from before.
    if intent.kind != "question" and intent.lacks_subject:
        is_whole = intent.kind in get_args(Listing) and not intent_of(message).subject
        return Intent(intent.kind, "" if is_whole else _earlier_subject(history, engine, intent.kind))
    if intent.kind != "question" and not _leans_back(intent.subject):
        return intent
    if not engine:
        return Intent(intent.kind, _with_earlier_topic(intent.subject, history))
    rewritten = standalone(engine, message, [] if is_keyword(message) and "?" not in message else history)
    if _GOES_ON.match(rewritten):  # "What about the large one?" still doesn't say what is asked of it
        return Intent("question", _with_earlier_topic(rewritten, history))
    if intent.kind == "question" or rewritten == message:
        return Intent("question", rewritten)
    return _wanted(rewritten, engine)


def _wanted(message: str, engine: Engine | None) -> Intent:
    plain = intent_of(message)
    needs_no_decoder = plain.kind in get_args(Listing) or (plain.kind != "question" and plain.lacks_subject)
    told = None if needs_no_decoder or not engine else labelled(engine, message)
    # "How do I undo it?" asks something of its own, even if the decoder sees no topic in it.
    return told if told and not (told.lacks_subject and _ASKS.match(message)) else plain


def _earlier_subject(history: list[Turn], engine: Engine | None, kind: Kind) -> str:
    """Of the latest turn that has one. To try again, it is that turn's whole question."""
    for at, turn in reversed([*enumerate(history)][-_KNOWN_TURNS:]):
        if not _wanted(turn.question, engine).lacks_subject:
            subject = meant(turn.question, history[:at], engine).subject
            return subject if kind == "retry" else topic_of(subject)
    return ""


def is_a_new_topic(message: str, as_typed: list[Hit], as_rewritten: list[Hit]) -> bool:
    """Its "it" may point at nothing, and the decoder may tie it to the last topic. Search then tells."""
    typed, rewritten = (max((hit.score for hit in hits), default=0) for hits in (as_typed, as_rewritten))
    return len(content_stems(message)) > 1 and not _GOES_ON.match(message) and typed >= max(rewritten, _FOUND)


def last_answered(history: list[Turn]) -> list[Turn]:
    return [turn for turn in history[-_KNOWN_TURNS:] if MARKER.search(turn.answer)][-1:] or history[-1:]


def told_in(history: list[Turn]) -> str:
    answers = (turn.answer for turn in history[-_KNOWN_TURNS:])
    return " ".join(MARKER.sub("", answer) for answer in answers if MARKER.search(answer))


def stands_alone(message: str) -> bool:
    return not _leans_back(message) and len(content_stems(message)) > 1


def _leans_back(message: str) -> bool:
    return bool(POINTER.search(message) or _GOES_ON.match(message) or not content_stems(message))


def _is_a_follow_up(message: str) -> bool:
    intent = intent_of(message)
    is_short = len(content_stems(message)) <= _MOST_WORDS_OF_A_FOLLOW_UP
    return intent.lacks_subject or (intent.kind == "question" and is_short and _leans_back(message))


def _with_earlier_topic(message: str, history: list[Turn]) -> str:
    """In place of a rewrite."""
    earlier = next((turn.question for turn in reversed(history) if not _is_a_follow_up(turn.question)), "")
    topic = topic_of(intent_of(earlier).subject).rstrip("?.").split()[:_MOST_TOPIC_WORDS]
    added = " ".join(word for word in topic if not set(content_stems(word)) <= set(content_stems(message)))
    if not added or not _is_a_follow_up(message):
        return message
    # In a longer message an "it" may stand for nothing, as in "Is it safe to reuse passwords?".
    if len(content_stems(message)) > _MOST_WORDS_ROUND_A_POINTER or not (pointer := POINTER.search(message)):
        return f"{message} ({added})"
    owns = "'s" * (pointer[0].lower() in ("its", "their", "his"))
    return f"{message[: pointer.start()]}{added}{owns}{message[pointer.end() :]}"
