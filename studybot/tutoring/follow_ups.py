"""What a message means, given the turns before it."""

import re
from collections.abc import Sequence

from studybot.answering.follow_ups import standalone
from studybot.answering.writer import Writer
from studybot.text.cleaning import clean_text
from studybot.text.questions import MOST_QUESTION_CHARACTERS
from studybot.text.small_talk import small_talk_reply
from studybot.text.words import POINTER, content_stems
from studybot.tutoring.intents import intent_of, is_keyword, topic_of
from studybot.tutoring.material import Material
from studybot.tutoring.speakers import speaker_asked
from studybot.types import Turn

_FOUND = 2.0  # the reranker's logits, from which a passage is on a query
_GOES_ON = re.compile(r"(?:and|(?:what|how) about)\b", re.IGNORECASE)
_MOST_TOPIC_WORDS, _MOST_WORDS_OF_A_FOLLOW_UP = 12, 5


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


def taken(writer: Writer, material: Material, message: str, history: list[Turn]) -> str:
    if not writer.instructed:
        return _with_earlier_topic(message, history)
    rewritten = standalone(writer.instructed, message, [] if _names_its_topic(message) else history)
    if rewritten == message or _is_new_topic(message, rewritten, material):
        return message
    return message if _only_asks_again(rewritten, message, history) else rewritten


def _names_its_topic(message: str) -> bool:
    """As "explain dropout" and a bare "dropout" do. But "French?" may go on from the turn before."""
    is_bare = is_keyword(message) and not message.endswith("?")
    is_quoting = (heard := speaker_asked(message)) is not None and heard.topic is not None
    return (is_bare or is_quoting or intent_of(message).kind != "question") and not _leans_back(message)


def _is_new_topic(message: str, rewritten: str, material: Material) -> bool:
    """The decoder sometimes ties a new topic to the last one, and then search finds nothing better."""
    if _leans_back(message):
        return False
    as_typed, as_rewritten = (
        max((hit.score for hit in material.search(query, 1)), default=0) for query in (message, rewritten)
    )
    return as_typed >= max(as_rewritten, _FOUND)


def earlier_subject(writer: Writer, material: Material, history: list[Turn]) -> str:
    """Of the latest turn that has one."""
    for at, turn in reversed(list(enumerate(history))):
        intent = intent_of(turn.question)
        if intent.kind == "question" or not intent.lacks_subject:
            subject = material.searcher.spelt(intent.subject)
            return topic_of(intent_of(taken(writer, material, subject, history[:at])).subject)
    return ""


def stands_alone(message: str) -> bool:
    return not _leans_back(message) and len(content_stems(message)) > 1


def _leans_back(message: str) -> bool:
    return bool(POINTER.search(message) or _GOES_ON.match(message) or not content_stems(message))


def _topic(question: str) -> str:
    return " ".join(topic_of(intent_of(question).subject).rstrip("?.").split()[:_MOST_TOPIC_WORDS])


def _only_asks_again(rewritten: str, message: str, history: list[Turn]) -> bool:
    """At a loss, the decoder repeats the last question, whose answer would then pass for this one's."""
    written, asked = set(content_stems(rewritten)), set(content_stems(message))
    last = set(content_stems(_topic(history[-1].question)))
    return len(asked) > 1 and not asked & written and bool(last) and last <= written


def _with_earlier_topic(message: str, history: list[Turn]) -> str:
    """A small decoder rewrites half of all follow-ups wrongly, so they only get the topic's words."""

    def is_follow_up(text: str) -> bool:
        return _leans_back(text) and len(content_stems(text)) <= _MOST_WORDS_OF_A_FOLLOW_UP

    earlier = next((turn.question for turn in reversed(history) if not is_follow_up(turn.question)), "")
    if not earlier or not is_follow_up(message):
        return message
    said = set(content_stems(message))
    topic = " ".join(word for word in _topic(earlier).split() if not set(content_stems(word)) <= said)
    pointer = POINTER.search(message)
    if not topic or not pointer:
        return f"{message} ({topic})" if topic else message
    owns = "'s" * (pointer[0].lower() in ("its", "their", "his"))
    return f"{message[: pointer.start()]}{topic}{owns}{message[pointer.end() :]}"
