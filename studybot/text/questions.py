"""What counts as a question."""

from studybot.errors import InputError
from studybot.text.cleaning import clean_text

MOST_QUESTION_CHARACTERS = 1000
MOST_QUESTION_TOKENS = 400  # 1,000 characters of English are about 250, and of emoji 3,000
MOST_TURNS, SENT_TURNS = 100, 6  # of a request's history, and what our own front ends send
MOST_EXCLUDED = 200  # questions that a quiz is told to leave out


def checked_reply(text: str) -> str:
    """To a quiz question. It may be a lone symbol."""
    reply = " ".join(clean_text(text[: MOST_QUESTION_CHARACTERS + 1]).split())
    if not reply or len(text) > MOST_QUESTION_CHARACTERS:
        raise InputError(
            f"The reply is {'too long' if reply else 'empty'}.",
            f"Answer in 1 to {MOST_QUESTION_CHARACTERS:,} characters.",
        )
    return reply


def checked_question(text: str) -> str:
    if len(text) > MOST_QUESTION_CHARACTERS:
        raise InputError(
            f"The question is too long: {len(text):,} characters.",
            f"Shorten it to {MOST_QUESTION_CHARACTERS:,} or fewer.",
        )
    question = " ".join(clean_text(text).split())
    if not any(character.isalnum() for character in question):
        raise InputError("The question is empty.", "Type a question about your course.")
    return question
