"""Has the decoder turn a message into questions that stand alone: one, or one for each part that it asks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from studybot.answering.citing import MARKER
from studybot.answering.prompt import WorkedExamples
from studybot.answering.support import numbers
from studybot.answering.writer import Writer
from studybot.text.cleaning import clean_text
from studybot.text.questions import MOST_QUESTION_CHARACTERS
from studybot.text.words import POINTER, content_stems, names, stem
from studybot.types import Turn

MOST_PARTS = 4
_TURNS = 3
_QUESTION_TOKENS, _LAST_ANSWER_TOKENS, _OLDER_ANSWER_TOKENS = 40, 60, 24
_TOKENS_TO_ADD = 48  # beyond the message's own

EXAMPLES = WorkedExamples(
    "Rewrite the student's last message so that it can be understood without the conversation. "
    "Keep its meaning and its words. If it is on a new topic, copy it. "
    "If it asks several things, write one question on each line. Never answer.",
    (
        (
            "Student: What ratio of yeast was used?\nTutor: The dough had 2% yeast.\nLast: why is it used",
            "Why is yeast used?",
        ),
        (
            "Student: What is a tariff?\nTutor: A tax on imports.\nLast: what causes inflation",
            "what causes inflation",
        ),
        (
            "Student: Who was Amundsen?\nTutor: A Norwegian explorer.\nStudent: how big was his small ship\n"
            "Tutor: It weighed 45 tons.\nLast: and large?",
            "How big was Amundsen's large ship?",
        ),
        (
            "Student: Name the two kinds of joint\nTutor: They are hinge joints and ball joints.\n"
            "Last: ok and the first one, what does it do?",
            "What does a hinge joint do?",
        ),
        (
            "Last: Who built the Eiffel Tower, and how long did it take?",
            "Who built the Eiffel Tower?\nHow long did it take to build the Eiffel Tower?",
        ),
        (
            "Student: Describe the Miller and Urey experiment\nTutor: They sent sparks through gases.\n"
            "Last: how long did it run",
            "How long did the Miller and Urey experiment run?",
        ),
        (
            "Student: Why does ice float?\nTutor: It is less dense.\nLast: Who discovered osmosis?",
            "Who discovered osmosis?",
        ),
        (
            "Student: what does the liver do\nTutor: It cleans the blood.\nLast: what about the spleen?",
            "What does the spleen do?",
        ),
        (
            "Last: compare red, white and brown dwarfs",
            "What is a red dwarf?\nWhat is a white dwarf?\nWhat is a brown dwarf?",
        ),
    ),
)


class Taken(NamedTuple):
    question: str  # the message itself, unless the decoder brought in something from the conversation
    parts: tuple[str, ...] = ()  # none, or at least two


def standalone(writer: Writer, message: str, history: Sequence[Turn], may_split: bool) -> Taken:
    if not history and not may_split:
        return Taken(message)
    talk = _conversation(writer, history)
    most_tokens = len(writer.tokenizer.encode(message)) + _TOKENS_TO_ADD
    lines = writer.taught(EXAMPLES).free_lines(f"{talk}Last: {message}", most_tokens)
    parts = [*dict.fromkeys(" ".join(clean_text(line).split()) for line in lines)]
    if len(parts) > 1 and not may_split:  # the others ask earlier questions again
        parts = [max(parts, key=lambda part: len({*content_stems(part)} & {*content_stems(message)}))]
    written = " ".join(parts)
    if not 0 < len(parts) <= MOST_PARTS or _invents(written, f"{talk} {message}"):
        return Taken(message)
    brought_in = set(content_stems(written)) & set(content_stems(talk)) - set(content_stems(message))
    # A part that still leans on another is better answered with it.
    is_split = (
        may_split and len(parts) > 1 and not any(POINTER.search(" ".join(one.split()[:3])) for one in parts)
    )
    return Taken(written if brought_in else message, tuple(parts) if is_split else ())


def _conversation(writer: Writer, history: Sequence[Turn]) -> str:
    def opening(text: str, most_tokens: int) -> str:
        line = " ".join(MARKER.sub("", clean_text(text[:MOST_QUESTION_CHARACTERS])).split())
        tokens = writer.tokenizer.encode(re.sub("[“”]", "", line))
        kept = writer.tokenizer.decode(tokens[:most_tokens])
        return kept if len(tokens) <= most_tokens else f"{kept.rpartition(' ')[0]} …"

    lines = []
    for age, turn in enumerate(reversed(history[-_TURNS:])):
        answer = opening(turn.answer, _OLDER_ANSWER_TOKENS if age else _LAST_ANSWER_TOKENS)
        lines += [f"Tutor: {answer}\n"] * bool(answer)
        lines.append(f"Student: {opening(turn.question, _QUESTION_TOKENS)}\n")
    return "".join(reversed(lines))


def _invents(written: str, given: str) -> bool:
    return bool(numbers(written) - numbers(given) or {*map(stem, names(written))} - set(content_stems(given)))
