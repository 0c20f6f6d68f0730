"""Asked why, the decoder may join any two facts with "because". The source has to make that link itself."""

import re

from studybot.words import content_stems

_BECAUSE = re.compile(r"\bbecause\b", re.IGNORECASE)
_BEFORE_A_CAUSE = re.compile(
    r"\b(?:because|cause|cos|since|as|due to|owing to|reason|in order|so that|otherwise)\b|(?:^|\. )To ",
    re.IGNORECASE,
)
_AFTER_A_CAUSE = re.compile(
    r"\b(?:so|therefore|thus|hence|why|which|then|means?|makes?|causes?|leads?|explains?)\b", re.IGNORECASE
)
_OPENING = 3  # content words, which stand for a cause


def invents_a_cause(claim: str, quoted: str) -> bool:
    causes = (set(content_stems(part)[:_OPENING]) for part in _BECAUSE.split(claim)[1:])
    stated = [quoted[cue.end() :] for cue in _BEFORE_A_CAUSE.finditer(quoted)]
    stated += [quoted[: cue.start()] for cue in _AFTER_A_CAUSE.finditer(quoted)]
    linked = set(content_stems(" ".join(stated)))
    return any(not cause & linked for cause in causes)
