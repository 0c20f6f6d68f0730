"""Has the decoder tell, from worked examples, what a message wants, refers to and takes for granted."""

import re
from collections.abc import Sequence
from itertools import accumulate

from studybot.answering.citing import MARKER, first_words
from studybot.answering.engine import Engine
from studybot.answering.intent import Intent, Kind
from studybot.answering.prompt import Briefing, Worked
from studybot.text.cleaning import clean_text
from studybot.text.numbers import numbers
from studybot.text.words import content_stems, names, stem
from studybot.types import Turn

_TURNS = 3
_QUESTION_WORDS, _LAST_ANSWER_WORDS, _OLDER_ANSWER_WORDS = 30, 45, 14
_MOST_LETTERS_A_WORD, _LETTERS_A_SYMBOL = 8, 16  # an emoji takes as many tokens as that many letters
_TOKENS_TO_ADD, _BYTES_A_TOKEN = 40, 3  # beyond the message's own
_KINDS: dict[str, Kind] = {
    "explain": "explain",
    "steps": "steps",
    "simpler": "simply",
    "example": "example",
    "more": "more",
    "continue": "more",
    "compare": "compare",
    "retry": "retry",
    "summary": "summary",
    "quiz": "quiz",
}

LABELLING = Briefing(
    "Label the student's message as Question, Explain, Steps, Simpler, Example, More, Compare, Retry, "
    "Summary or Quiz, and copy its topic. Most are a Question: use another label only if the message asks "
    "for that in so many words. Never answer.",
    tuple(
        Worked(f"Message: {message}", reply or f"Question: {message}")
        for message, reply in (
            ("why is it used", ""),
            ("can u go over defence in depth, im lost", "Explain: defence in depth"),
            ("What is a tariff?", ""),
            ("how do i solve a quadratic, step by step", "Steps: solve a quadratic"),
            ("how do i reset it", ""),
            ("too hard, like im five", "Simpler: it"),
            ("why does yeast need warmth", ""),
            ("how is mitosis different from meiosis", "Compare: mitosis; meiosis"),
            ("so a bigger dose is safer, right?", ""),
            ("no thats not what i meant", "Retry: it"),
            ("and the older kind?", ""),
            ("got a real case of a tariff?", "Example: a tariff"),
            ("How many chambers are there in each?", ""),
            ("whats the gist of the week 4 reading", "Summary: the week 4 reading"),
            ("go deeper", "More: it"),
            ("When is the quiz on enzymes?", ""),
            ("and that versus the kidney?", "Compare: that; the kidney"),
            ("im so confused", "Simpler: it"),
            ("check if i know my enzymes", "Quiz: enzymes"),
            ("How does a siphon work?", ""),
            ("explain why ice floats", "Explain: why ice floats"),
            ("osmosis in plain english pls", "Simpler: osmosis"),
            ("what about the spleen?", ""),
        )
    ),
)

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
            "Student: What is a weir?\nTutor: A low dam.\nLast: so it stops the river, right?",
            "Does a weir stop the river?",
        ),
        Worked(
            "Student: what does the liver do\nTutor: It cleans the blood.\nLast: what about the spleen?",
            "What does the spleen do?",
        ),
    ),
)

ASSUMING = Briefing(
    "Turn what the message takes for granted into one yes-or-no question, and never answer it. If it takes "
    "nothing for granted, reply: None",
    tuple(
        Worked(f"Message: {message}", assumed)
        for message, assumed in (
            ("why does rye dough get proved twice", "Does rye dough get proved twice?"),
            ("What is a tariff?", "None"),
            ("Where did Amundsen finally find the lost ship?", "Did Amundsen find the lost ship?"),
            ("so a tariff is paid on exports, right?", "Is a tariff paid on exports?"),
            ("How many pupils sat the test?", "None"),
            ("Why is a weir made of glass?", "Is a weir made of glass?"),
        )
    ),
)


def labelled(engine: Engine, message: str) -> Intent | None:
    """None if the reply can't be trusted. With the conversation in view, it is wrong far more often."""
    text, is_cut = "", False
    drafts = engine.read(LABELLING).drafts(f"Message: {message}", _room(message), is_free=True)
    for text, is_cut in drafts:  # noqa: B007
        if text.startswith("Question"):
            return Intent("question", message)
        if "\n" in text.strip():
            break
    label, _, subject = clean_text(text).strip().partition("\n")[0].partition(":")
    if (
        not (kind := _KINDS.get(label.strip().lower()))
        or is_cut
        or (kind == "compare" and ";" not in subject)
    ):
        return None
    intent = Intent(kind, " ".join(subject.split()))
    # Some word must be left over to have asked for it.
    is_asked_for = set(content_stems(subject)) < set(content_stems(message))
    return intent if intent.subject and is_asked_for else None


def standalone(engine: Engine, message: str, history: Sequence[Turn]) -> str:
    """The message itself, unless the decoder brought in something from the conversation."""
    if not history:
        return message
    talk, asked = conversation(history[-_TURNS:]), set(content_stems(message))
    lines = engine.read(REWRITING).free_lines(f"{talk}Last: {message}", _room(message))
    # Any other lines ask earlier questions again.
    best = max(lines, key=lambda line: len(asked & set(content_stems(line))), default="")
    written = " ".join(clean_text(best).split())
    brought_in = set(content_stems(written)) & set(content_stems(talk)) - asked
    return written if brought_in and not _invents(written, f"{talk} {message}") else message


def assumption(engine: Engine, question: str) -> str | None:
    """What a question takes for granted, as a question of its own."""
    lines = engine.read(ASSUMING).free_lines(f"Message: {question}", _room(question))
    is_sound = len(lines) == 1 and lines[0].endswith("?") and not _invents(lines[0], question)
    return lines[0] if is_sound and lines[0].lower() != question.lower() else None


def conversation(history: Sequence[Turn]) -> str:
    """As the decoder is shown it, with each turn cut short."""

    def opening(text: str, most_words: int) -> str:
        line = " ".join(re.sub("[“”]", "", MARKER.sub("", clean_text(text))).split())
        kept = first_words(line, most_words)
        costs = accumulate(1 if letter.isascii() else _LETTERS_A_SYMBOL for letter in kept)
        kept = kept[: sum(cost <= most_words * _MOST_LETTERS_A_WORD for cost in costs)]
        return kept if kept == line else f"{kept} …"

    lines = []
    for age, turn in enumerate(reversed(history)):
        answer = opening(turn.answer, _OLDER_ANSWER_WORDS if age else _LAST_ANSWER_WORDS)
        lines += [f"Tutor: {answer}\n"] * bool(answer)
        lines.append(f"Student: {opening(turn.question, _QUESTION_WORDS)}\n")
    return "".join(reversed(lines))


def _room(message: str) -> int:
    return len(message.encode()) // _BYTES_A_TOKEN + _TOKENS_TO_ADD


def _invents(written: str, given: str) -> bool:
    new_names = {*map(stem, names(written))} - set(content_stems(given))
    return bool(numbers(written, is_claim=True) - numbers(given) or new_names)
