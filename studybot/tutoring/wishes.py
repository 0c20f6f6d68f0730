"""Reads from a message's wording what kind of reply it wants, and about what."""

import re
from typing import Literal, NamedTuple

from studybot.text.words import FUNCTION_WORDS, content_stems

Listing = Literal["highlights", "topics", "summary", "places", "quiz"]
Kind = Listing | Literal["question", "explain", "steps", "simply", "example", "more", "compare"]

_POLITE = re.compile(
    r"^(?:(?:please|pls|can you|could you|can u|and|now|ok|okay|so|then)\W+)+|,? please\W*$", re.I
)
_ON = r"(?:\W*$| (?:in|from|about|on|of|for|over)\b(.*))"
_COVERED = r"covered|discussed|mentioned|explained|defined|described|taught|talked about"
_COVERS = r"(?:cover|discuss|mention|explain|define|describe|teach)e?s?|talks? about"
_MATERIAL = r"(?:lecture|file|page|chapter|slide|note|week|video|reading|part|course)s?"
# Each is matched at the start, and its one group that takes part is the subject.
_OPENINGS: dict[Kind, str] = {
    "highlights": r"(?:what (?:did|have) i highlight(?:ed)?"
    rf"|(?:(?:list|show|what are|summari[sz]e) (?:me |all )*)?(?:my|the) highlights){_ON}",
    "topics": r"(?:what (?:should|do|must) i (?:need to )?(?:revise|study|review)(?: first| next)?"
    rf"|(?:list|what are) the (?:main )?topics|what (?:topics )?does (?:the|this) course cover){_ON}"
    r"|what(?:'s| is) (?:the|this) course about\W*$",
    "summary": r"(?:summari[sz]e|sum up|outline|recap)\b(?: of)?(.*)"
    r"|(?:(?:give|show) me |what are |what is )?(?:an? |the )?(?:short |brief )?"
    r"(?:summary|outline|overview|(?:main|key) (?:points|ideas)) (?:of|in|from)\b(.*)",
    "places": rf"where(?: is| are| was| were|'?s) (.+) (?:{_COVERED})(?: in the {_MATERIAL})?\W*$"
    rf"|(?:where (?:do|does|did) (?:we|they|he|she|the \w+)|which {_MATERIAL}) (?:{_COVERS}) (.+)"
    r"|where can i (?:read|learn) (?:more )?about (.+)",
    "quiz": rf"(?:(?:quiz|test) me|(?:give|set) me a quiz|ask me (?:some |a few )?questions){_ON}",
    "more": rf"(?:(?:tell me |say |explain )?more(?: details?)?|go on|continue|elaborate"
    rf"|what else|anything else){_ON}",
    "example": r"(?:(?:give|show)(?: me)? |what(?:'s| is) |is there |got |for )?(?:an? |another |some |any )?"
    rf"(?:\w+ )??(?:examples?|analogy){_ON}",
    "compare": r"(?:compare|contrast) (.+)|(?:what(?:'?s| is| are) )?(?:the )?differences? between (.+)"
    r"|(.+ (?:vs\.?|versus) .+)",
    "steps": r"(?:walk|take|talk|run) me through\b(.*)",
    "explain": r"(?:explain|describe|tell me about|teach me(?: about)?|help me understand"
    r"|i (?:don'?t|do not) (?:get|understand))\b(?: to me)?(.*)",
}
# These may stand anywhere, and say how to explain.
_MANNERS: dict[Kind, str] = {
    "simply": r"(?:like|as if) i(?:'?m| am| were| was) (?:five|5|a \w+)(?: years? old)?|eli5"
    r"|in (?:simple|simpler|plain|easy|layman'?s) (?:terms|words|english|language)"
    r"|(?:more )?simply\W*$|^simpler\W*$|^simplify\b|dumb it down",
    "steps": r"step[- ]by[- ]step",
    "explain": r"in (?:more |full )?(?:detail|depth)\b",
}
_ASKING = r"(?:wh(?:at|ich|o|en|ere|y)'?s?|how|is|are|was|were|do|does|did|can)\b"
_SEVERAL_PARTS = re.compile(
    rf"\b{_ASKING}.+(?:\band\b|\balso\b|\bplus\b|\?|;),? (?:\w+ )?{_ASKING}"
    r"|^(?:what|which|who|define)\S* (?:\S+ ){1,4}and .",
    re.I,
)
_WHAT_IS = re.compile(r"(?:what|who)(?:'?s| is| are| was| were) (.+)|define (.+)", re.I)
_POINTING = {"one", "again", "bit", "topic"}
_MOST_KEYWORDS = 3


class Wish(NamedTuple):
    kind: Kind
    subject: str  # of a question, the whole of it

    @property
    def lacks_subject(self) -> bool:
        """As in "tell me more" and "where is that covered?"."""
        return set(content_stems(self.subject)) <= _POINTING


def wish_of(message: str) -> Wish:
    text = _POLITE.sub("", message.replace("’", "'"))
    manner: Kind | None = None
    for kind, pattern in _MANNERS.items():
        text, found = re.subn(rf",? ?\b(?:{pattern})", "", text, flags=re.I)
        manner = manner or (kind if found else None)
    text = " ".join(text.split()).lstrip(",: ")
    for kind, pattern in _OPENINGS.items():
        if opening := re.match(pattern, text, re.I):
            subject = next(filter(None, opening.groups()), "").strip(" ,.:!?")
            return Wish(manner or kind if kind in ("explain", "steps") else kind, subject)
    return Wish(manner, text) if manner else Wish("question", message)


def may_have_parts(message: str) -> bool:
    """Only a guess, which spares most questions a pass through the decoder."""
    return bool(_SEVERAL_PARTS.search(message))


def is_keyword(message: str) -> bool:
    typed = message.lower().rstrip(" ?.!").split()
    return len(typed) <= _MOST_KEYWORDS and not FUNCTION_WORDS & set(typed)


def topic_of(question: str) -> str:
    """ "dropout" for "What is dropout?". Any other question is its own topic."""
    found = _WHAT_IS.fullmatch(question.rstrip(" ?."))
    return found[1] or found[2] if found else question
