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
    "makes understood understand noted helps helpful interesting wow lol haha hm ah aha oh ooh yes yeah yep "
    "yup no nope nah nvm never fair sorry": "Ask another question whenever you like, or say “tell me more”.",
}
_BESIDE = """
    a again all and are bot buddy clear clears doing enough for get help helped how i is it lot m man many
    mate me mind much now one really s sense so sounds studybot stuff that the then there this u up very was
    well you your
"""
_PLEASANTRY = re.compile(
    r"\b(?:how are|are) (?:you|u)(?: doing| there| well| ok| okay)?\b\W*$|^\W*h\w+\?+$", re.I
)
_ASKS = re.compile(r"\?|(?:^|[,.!]\s*|^h\w+ )(?:is|are|was|how)\b", re.I)
_TERM = re.compile(r"\b(?:TA|OH)s?\b")  # a teaching assistant, and office hours or hydroxide
_KNOWN = " ".join([*_REPLIES, _BESIDE]).split()


def small_talk_reply(message: str) -> str | None:
    """None for anything that might be a question about the course, or about the last answer."""
    said = {*map(_known_word, words(message))}
    if None in said or _TERM.search(message) or _ASKS.search(_PLEASANTRY.sub("", message)):
        return None
    return next((reply for own, reply in _REPLIES.items() if said.intersection(own.split())), None)


def _known_word(word: str) -> str | None:
    """ "okaaay" and "heyy" are drawn out, but "god" is not "good", nor "boot" "bot"."""
    if word in _KNOWN:
        return word
    is_drawn_out = re.search(r"(.)\1(?:\1|$)", word)
    return next((known for known in _KNOWN if is_drawn_out and _undrawn(known) == _undrawn(word)), None)


def _undrawn(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)
