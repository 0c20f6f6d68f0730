"""Tells a message that asks for the student's own revision plan, and reads its date and minutes."""

import re
from datetime import date
from typing import NamedTuple

from studybot.errors import InputError
from studybot.revision.typed_times import date_in, minutes_in
from studybot.text.words import FUNCTION_WORDS, words
from studybot.tutoring.intents import intent_of

_EXAM = r"\b(?:exams?|tests?|midterms?|finals?|assessment|resit)\b"
_REVISING = re.compile(r"\b(?:revis|study|review|focus|prepar|work on|go over|practi[sc]e|learn|plan)", re.I)
_FOR_A_PLAN = re.compile(
    r"\b(?:(?:my|me an?|(?:make|create|build|need|want) an?) (?:new )?"
    r"(?:revision|study) (?:plan|schedule|timetable)"
    r"|(?:make me a|my) plan(?=\W*$| for\b)|plan my (?:revision|study(?:ing)?|studies)"
    r"|my weak(?:est)? (?:topic|area|spot)s?|what (?:to|shall i|should i be) (?:revis|study)\w*(?=\W*$)"
    r"|help me (?:revise|study|prepare)(?=\W*$| for\b)|^\W*(?:revision|study) plan(?=\W*$))",
    re.I,
)
_BEFORE_ASKING = re.compile(r"[,.;:!?]\s*|\s(?=(?:what|which)\b)", re.I)
# "What should I revise today?" gives no exam's date, and nor does "chapters 3/4".
_NO_EXAM_DATE = re.compile(
    r"(?<=revise|review|\sstudy) (?:today|tonight|tomorrow|this \w+|next week)\b"
    r"|(?<=\b(?:for|got)) (?:today|tonight)\b"
    r"|(?:(?<=minutes)|(?<=mins)|(?<=hour)|(?<=hours)) (?:today|tonight)\b",
    re.I,
)
_NUMBERED = re.compile(r"\b(?:lecture|chapter|section|week|part|unit|page|slide)s? \d[\d/.-]*", re.I)
_BESIDE = """
    exam exams test tests midterm midterms final finals assessment resit got get only left until till before
    away now time spare free spend do manage study studying revise revising revision review actually
    instead make change moved move set ok okay so please thanks around roughly maybe m d ll first next help
    coming up day days date hi hey no sorry say plan need can more course everything
"""
_FILLER = (FUNCTION_WORDS - {"was", "were", "had"}) | set(_BESIDE.split())
_ASKS = re.compile(r"\?|^\W*(?:is|are|was|were|do|does|did|wh\w+|how)\b", re.I)


class PlanRequest(NamedTuple):
    exam: date | None
    minutes: int | None
    subject: str  # what it is narrowed to, if anything


def plan_request(message: str, today: date, follows_a_plan: bool = False) -> PlanRequest | None:
    """None for a question about the course, such as "Is the exam on Friday?" or "What does it cover?"."""
    text = _NO_EXAM_DATE.sub("", message.replace("’", "'"))
    numbered = " ".join(_NUMBERED.findall(text))
    asked = _subject_asked(text)
    is_about_the_exam = re.search(rf"\b(?:my|i have an?|got an?) (?:\w+ )?{_EXAM}|^{_EXAM}", text, re.I)
    if asked is None and not (follows_a_plan or is_about_the_exam):
        return None
    if (
        asked is None
        and _ASKS.search(text)
        and not re.match(r"\W*(?:what if|what about|how about)\b", text, re.I)
    ):
        return None
    text = _NUMBERED.sub(" , ", text)
    minutes = minutes_in(text)
    try:
        exam = date_in(text := minutes.rest if minutes else text, today)
    except InputError:
        if asked is None and "/" in text:  # more likely a score
            return None
        raise
    text = exam.rest if exam else text
    if asked is None:
        # "My physics exam" needn't be in the list of words.
        others = _telling(re.sub(rf"\bmy \w+ (?={_EXAM})", "", text, flags=re.I)) or numbered
        if others or not (exam or minutes):
            return None
    subject = numbered or _telling(_subject_asked(text) or "")
    return PlanRequest(exam.value if exam else None, minutes.value if minutes else None, subject)


def _subject_asked(text: str) -> str | None:
    """Empty if it asks what to revise in the whole course, and None if it doesn't ask that."""
    for clause in _BEFORE_ASKING.split(text):
        if _FOR_A_PLAN.search(clause):
            return ""
        if _REVISING.search(clause):
            for part in (clause, re.split(r" (?:before|if|with|when|given|as|since|by|until) ", clause)[0]):
                if (intent := intent_of(part.strip())).kind == "topics":
                    return "" if re.search(_EXAM, intent.subject, re.I) else intent.subject
    return None


def _telling(text: str) -> str:
    return " ".join(word for word in words(text) if word not in _FILLER)
