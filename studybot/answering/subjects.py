"""Finds what an English question is about, from its word order alone."""

import re

from studybot.text.words import FUNCTION_WORDS

AUXILIARIES = "is|are|was|were|does|do|did|can|could|should|would|will|has|have"
_COMMON_VERBS = """
    add affect apply ask become begin bring build call cause change come compare compute consist contain cost
    create define depend describe differ divide end explain find fix get give go happen help hold improve
    include introduce keep last learn look make matter mean measure need occur perform predict prevent produce
    provide put reach receive reduce refer represent require return run say see show solve stand start stop
    store take tell train turn use want work write
"""
_LINKS = "not many much between after before during over under without through each"
_ASPECT_WORDS = "purpose role point meaning definition function job use size name number value idea"
_VERBS, _ASPECTS = frozenset(_COMMON_VERBS.split()), frozenset(_ASPECT_WORDS.split())
_BREAKS = FUNCTION_WORDS | set(_LINKS.split())
_PARTICIPLE = re.compile(
    r"\w{2,}[^e]ed|(?:know|give|chose|take|show|writte)n|made|built|found|done|kept|meant"
)
_ARTICLES = ("the", "a", "an")


def phrases(question: str) -> list[str]:
    """The runs of words between function words and verbs, each with its article."""
    found: list[list[str]] = [[]]
    for word in re.findall(r"[^\s,;:?!]+|[,;:?!]", question.rstrip(".")):
        lower, run = word.lower(), found[-1]
        after_article = bool(run) and run[-1].lower() in _ARTICLES
        is_verb = not after_article and (lower in _VERBS or (bool(run) and _PARTICIPLE.fullmatch(lower)))
        if lower in _ARTICLES:
            found.append([word])
        elif (
            is_verb
            or re.sub(r"['’]?s$", "", lower) in ("what", "who", "how")
            or lower in _BREAKS
            or word in ",;:?!"
        ):
            found.append([])
        else:
            run.append(word)
    return [" ".join(run) for run in found if run and run[-1].lower() not in _ARTICLES]


def subject_of(question: str) -> str:
    """Empty if there is none."""
    auxiliary = re.search(rf"\b(?:{AUXILIARIES})\b", question, re.IGNORECASE)
    after = phrases(question[auxiliary.end() :]) if auxiliary else []
    if not after:
        everywhere = phrases(question)
        # As in "Which layer is last?", or else "Who built the sluice?".
        return "" if not everywhere else everywhere[0] if auxiliary else everywhere[-1]
    if len(after) > 1 and after[0].split()[-1].lower() in _ASPECTS and f"{after[0]} of " in question:
        return after[1]
    return re.sub(r"['’]s .*", "", after[0])
