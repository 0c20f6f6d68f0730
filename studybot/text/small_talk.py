"""Greetings, thanks and the like, which get a friendly line and no search."""

import re

from studybot.text.words import words

# The first whose words are met gives the reply.
_REPLIES = {
    "bye goodbye cya goodnight": "Goodbye, and good luck with your revision.",
    "thanks thank thankyou thx thanx ty tysm cheers ta appreciate appreciated": (
        "You're welcome. Ask whenever something else comes up."
    ),
    "hi hello hey heya hiya yo howdy morning afternoon evening greetings sup": (
        "Hello! Ask me about your course, or say “quiz me” or “what should I revise?”"
    ),
    "ok okay k kay alright right cool nice great good perfect awesome brilliant fine sure got gotcha see "
    "makes understood understand noted helps helpful interesting wow lol haha hm ah aha oh yes yeah yep "
    "yup no nope nah nvm never fair sorry": "Ask another question whenever you like, or say “tell me more”.",
}
_BESIDE = """
    a again all and are bot buddy clear clears doing enough for get help helped how i is it lot m man many
    mate me mind much now one really s sense so sounds studybot stuff that the then there this u up very was
    well you your
"""


def _undrawn(text: str) -> set[str]:
    """So that "okaaay" is "okay"."""
    return {re.sub(r"(.)\1+", r"\1", word) for word in words(text)}


_BY_WORDS = [(_undrawn(opening), reply) for opening, reply in _REPLIES.items()]
_ALL = _undrawn(" ".join([*_REPLIES, _BESIDE]))


def small_talk_reply(message: str) -> str | None:
    """None for anything that might be a question about the course."""
    said = _undrawn(message)
    if not said <= _ALL:
        return None
    reply = next((reply for own, reply in _BY_WORDS if said & own), None)
    # "Hi, how are you?" is small talk, but "Is that right?" asks about the last answer.
    is_doubt = reply == _BY_WORDS[-1][1] and (
        message.endswith("?") or words(message)[0] in ("is", "how", "are")
    )
    return None if is_doubt else reply
