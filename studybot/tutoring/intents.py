"""The plain wordings that need no decoder: requests for lists, and all that the small decoder goes by."""

import re

from studybot.answering.intent import Intent, Kind
from studybot.text.wording import without_end_marks
from studybot.text.words import FUNCTION_WORDS

_POLITE = re.compile(
    r"^(?:(?!(?-i:AND|NOW)\b)(?:please|pls|can you|could you|can u|and|now|ok|okay|so|then)[\s,.!:]+)+"
    r"|,? (?:please|pls)\W*$",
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
    "retry": r"(?:no,? )?that(?:'?s| is) not what i (?:asked|meant)\W*$",
    "steps": r"(?:walk|take|talk|run) me through\b(.*)",
    "explain": r"(?:explain|describe|tell me about|teach me(?: about)?|help me understand"
    rf"|i (?:still )?(?:don'?t|do not) (?:get|understand)){_END}(?: to me)?(.*)",
}
_SIMPLY = r"like i(?:'?m| am) (?:five|5)|in (?:simple|plain) (?:terms|words)|simpler|more simply"
_MANNER = re.compile(rf"^(?:{_SIMPLY})(?:, |\W*$)|,? (?:{_SIMPLY})(?=\W*$)", re.I)
_ASKING = r"(?:wh(?:at|ich|o|en|ere|y)'?s?|how|is|are|was|were|do|does|did|can)\b"
_SEVERAL_PARTS = re.compile(
    rf"\b{_ASKING}.+(?:\band\b|\balso\b|\bplus\b|\?|;),? (?:\w+ )?{_ASKING}"
    r"|^(?:what|which|who|define)\S* (?:\S+ ){1,4}and .",
    re.I,
)
_WHAT_IS = re.compile(r"(?:what|who)(?:'?s| is| are| was| were) (.+)|define (.+)", re.I)
_MOST_KEYWORDS = 3


def intent_of(message: str) -> Intent:
    text, is_simply = _MANNER.subn("", _POLITE.sub("", message.replace("’", "'")))
    for kind, pattern in _OPENINGS.items():
        if opening := re.match(pattern, text, re.I):
            subject = _trimmed(next(filter(None, opening.groups()), ""))
            return Intent("simply" if is_simply and kind == "explain" else kind, subject)
    return Intent("simply", text) if is_simply else Intent("question", message)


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
