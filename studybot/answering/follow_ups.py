"""Has the decoder turn a follow-up into a question that stands alone."""

import re
from collections.abc import Sequence
from itertools import accumulate

from studybot.answering.citing import MARKER, first_words
from studybot.answering.engine import Engine
from studybot.answering.prompt import Briefing, Worked
from studybot.text.cleaning import clean_text
from studybot.text.numbers import numbers
from studybot.text.words import content_stems, names, stem
from studybot.types import Turn

_TURNS = 3
_QUESTION_WORDS, _LAST_ANSWER_WORDS, _OLDER_ANSWER_WORDS = 30, 45, 18
_MOST_LETTERS_A_WORD, _LETTERS_A_SYMBOL = 8, 16  # an emoji takes as many tokens as that many letters
_TOKENS_TO_ADD, _BYTES_A_TOKEN = 48, 3  # beyond the message's own

REWRITING = Briefing(
    "Rewrite the student's last message so that it can be understood without the conversation. "
    "Keep its meaning and its words. If it is on a new topic, copy it. Never answer.",
    (
        Worked(
            "Student: What ratio of yeast was used?\nTutor: The dough had 2% yeast.\nLast: why is it used",
            "Why is yeast used?",
        ),
        Worked(
            "Student: What is a tariff?\nTutor: A tax on imports.\nLast: what causes inflation",
            "what causes inflation",
        ),
        Worked(
            "Student: Who was Amundsen?\nTutor: A Norwegian explorer.\nStudent: how big was his small ship\n"
            "Tutor: It weighed 45 tons.\nLast: and large?",
            "How big was Amundsen's large ship?",
        ),
        Worked(
            "Student: Name the two kinds of joint\nTutor: They are hinge joints and ball joints.\n"
            "Last: ok and the first one, what does it do?",
            "What does a hinge joint do?",
        ),
        Worked(
            "Student: Describe the Miller and Urey experiment\nTutor: They sent sparks through gases.\n"
            "Last: how long did it run",
            "How long did the Miller and Urey experiment run?",
        ),
        Worked(
            "Student: Why does ice float?\nTutor: It is less dense.\nLast: Who discovered osmosis?",
            "Who discovered osmosis?",
        ),
        Worked(
            "Student: what does the liver do\nTutor: It cleans the blood.\nLast: what about the spleen?",
            "What does the spleen do?",
        ),
    ),
)


def standalone(engine: Engine, message: str, history: Sequence[Turn]) -> str:
    """The message itself, unless the decoder brought in something from the conversation."""
    if not history:
        return message
    talk, asked = _conversation(history), set(content_stems(message))
    most_tokens = len(message.encode()) // _BYTES_A_TOKEN + _TOKENS_TO_ADD
    lines = engine.read(REWRITING).free_lines(f"{talk}Last: {message}", most_tokens)
    # Any other lines ask earlier questions again.
    best = max(lines, key=lambda line: len(asked & set(content_stems(line))), default="")
    written = " ".join(clean_text(best).split())
    brought_in = set(content_stems(written)) & set(content_stems(talk)) - asked
    return written if brought_in and not _invents(written, f"{talk} {message}") else message


def _conversation(history: Sequence[Turn]) -> str:
    def opening(text: str, most_words: int) -> str:
        line = " ".join(re.sub("[“”]", "", MARKER.sub("", clean_text(text))).split())
        kept = first_words(line, most_words)
        costs = accumulate(1 if letter.isascii() else _LETTERS_A_SYMBOL for letter in kept)
        kept = kept[: sum(cost <= most_words * _MOST_LETTERS_A_WORD for cost in costs)]
        return kept if kept == line else f"{kept} …"

    lines = []
    for age, turn in enumerate(reversed(history[-_TURNS:])):
        answer = opening(turn.answer, _OLDER_ANSWER_WORDS if age else _LAST_ANSWER_WORDS)
        lines += [f"Tutor: {answer}\n"] * bool(answer)
        lines.append(f"Student: {opening(turn.question, _QUESTION_WORDS)}\n")
    return "".join(reversed(lines))


def _invents(written: str, given: str) -> bool:
    new_names = {*map(stem, names(written))} - set(content_stems(given))
    return bool(numbers(written, is_claim=True) - numbers(given) or new_names)
