"""Reads from a message's wording what kind of reply it wants, and about what."""

import re
from typing import Literal, NamedTuple

from studybot.text.wording import without_end_marks
from studybot.text.words import FUNCTION_WORDS, content_stems

Listing = Literal["highlights", "topics", "summary", "places", "quiz"]
Kind = Listing | Literal["question", "explain", "steps", "simply", "example", "more", "compare"]

_POLITE = re.compile(
    r"^(?:(?!(?-i:AND|NOW)\b)(?:please|pls|can you|could you|can u|and|now|ok|okay|so|then)[\s,.!:]+)+"
    r"|,? please\W*$",
    re.I,
)
_ON = r"(?:\W*$| (?:in|from|about|on|of|for|over)\b(.*))"
_END = r"(?![\w(-])"  # of a verb, which describe() and sum-up are not
_SORT = r"concrete|simple|simpler|quick|short|good|real|real-\w+|practical|worked|specific|different|more"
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
    "summary": rf"(?:summari[sz]e|sum up|outline|recap){_END}(?: of)?(.*)"
    r"|(?:(?:give|show) me |what are |what is )?(?:an? |the )?(?:short |brief )?"
    r"(?:summary|outline|overview|(?:main|key) (?:points|ideas)) (?:of|in|from)\b(.*)",
    "places": rf"where(?: is| are| was| were|'?s) (.+) (?:{_COVERED})(?: in the {_MATERIAL})?\W*$"
    rf"|(?:where (?:do|does|did) (?:we|they|he|she|the \w+)|which {_MATERIAL}) (?:{_COVERS}) (.+)"
    r"|where can i (?:read|learn) (?:more )?about (.+)",
    "quiz": rf"(?:(?:quiz|test) me|(?:give|set) me a quiz|ask me (?:some |a few )?questions){_ON}",
    "more": rf"(?:(?:tell me |say |explain )?more(?: details?)?|go on|continue(?! in\b)|elaborate"
    rf"|what else|anything else){_ON}",
    "example": r"(?:(?:give|show)(?: me)? |what(?:'s| is) |is there |got |for )?(?:an? |another |some |any )?"
    rf"(?:(?:{_SORT}) )?(?:examples?|analogy){_ON}",
    "compare": r"(?:compare (?:and contrast |(?!and ))|contrast (?=.+ (?:and|with|to) ))(.+)"
    r"|(?:what(?:'?s| is| are) )?(?:the )?differences? between (.+)"
    r"|(.+ (?:vs\.?|versus) .+)",
    "steps": r"(?:walk|take|talk|run) me through\b(.*)",
    "explain": r"(?:explain|describe|tell me about|teach me(?: about)?|help me understand"
    rf"|i (?:don'?t|do not) (?:get|understand)){_END}(?: to me)?(.*)",
}
# These say how to explain, unless they stand within the subject.
_MANNERS: dict[Kind, str] = {
    "simply": r"(?:like|as if) i(?:'?m| am| were| was) (?:five|5|a \w+)(?: years? old)?|eli5"
    r"|in (?:simple|simpler|plain|easy|layman'?s) (?:terms|words|english|language)"
    r"|(?:more )?simply(?=\W*$)|^simpler(?=\W*$)|^simplify|dumb it down",
    "steps": r"step[- ]by[- ]step",
    "explain": r"in (?:more |full |great )?(?:detail|depth)",
}
_BEFORE_A_MANNER = re.compile(r"(?:,|^|^(?:explain|describe|tell me|show me)(?: to me)?)\s*$", re.I)
_AFTER_A_MANNER = re.compile(r"\W*$|\s*[,:]| (?:how|why|what|please)\b", re.I)
_NAMES_IT = re.compile(r"\b(?:is|are|does|what'?s|by|define)\s*$", re.I)  # "What is ELI5?"
_ASKING = r"(?:wh(?:at|ich|o|en|ere|y)'?s?|how|is|are|was|were|do|does|did|can)\b"
_SEVERAL_PARTS = re.compile(
    rf"\b{_ASKING}.+(?:\band\b|\balso\b|\bplus\b|\?|;),? (?:\w+ )?{_ASKING}"
    r"|^(?:what|which|who|define)\S* (?:\S+ ){1,4}and .",
    re.I,
)
_WHAT_IS = re.compile(r"(?:what|who)(?:'?s| is| are| was| were) (.+)|define (.+)", re.I)
_POINTING = {"one", "again", "bit", "topic"}
_SIGN = re.compile(r"[$&|<>=*#@%^~`]")
_MOST_KEYWORDS = 3


class Intent(NamedTuple):
    kind: Kind
    subject: str  # of a question, the whole of it

    @property
    def lacks_subject(self) -> bool:
        """As in "tell me more" and "where is that covered?"."""
        return set(content_stems(self.subject)) <= _POINTING and not _SIGN.search(self.subject)


def intent_of(message: str) -> Intent:
    text = _POLITE.sub("", message.replace("’", "'"))
    manner: Kind | None = None
    for kind, pattern in _MANNERS.items():
        for found in reversed([*re.finditer(rf"\b(?:{pattern})(?![\w-])", text, re.I)]):
            before, after = text[: found.start()], text[found.end() :]
            if _is_a_manner(before, found[0], after):
                text, manner = before.rstrip(", ") + after, manner or kind
    text = text.strip().lstrip(",: ")
    for kind, pattern in _OPENINGS.items():
        if opening := re.match(pattern, text, re.I):
            subject = _trimmed(next(filter(None, opening.groups()), ""))
            return Intent(manner or kind if kind in ("explain", "steps") else kind, subject)
    return Intent(manner, text) if manner else Intent("question", message)


def _is_a_manner(before: str, phrase: str, after: str) -> bool:
    if _BEFORE_A_MANNER.search(before):
        return True
    if phrase.lower() == "in depth":  # it ends terms too, such as "defence in depth"
        return bool(re.search(r"\b(?:it|that|this|them|more)\s*$", before, re.I))
    is_its_own_topic = _NAMES_IT.search(before) and len(before.split()) <= 2
    return bool(_AFTER_A_MANNER.match(after)) and not is_its_own_topic


def _trimmed(subject: str) -> str:
    """Of the sentence's punctuation, but not of its own, as in .gitignore and $?."""
    return "" if subject in ("?", ".", "!") else without_end_marks(re.sub(r"^\s*[,:]\s", "", subject))


def may_have_parts(message: str) -> bool:
    """Only a guess, which spares most questions a pass through the decoder."""
    return bool(_SEVERAL_PARTS.search(message))


def is_keyword(message: str) -> bool:
    typed = message.lower().rstrip(" ?.!").split()
    return len(typed) <= _MOST_KEYWORDS and not FUNCTION_WORDS & set(typed)


def topic_of(question: str) -> str:
    """ "dropout" for "What is dropout?". Any other question is its own topic."""
    found = _WHAT_IS.fullmatch(without_end_marks(question))
    return found[1] or found[2] if found else question
