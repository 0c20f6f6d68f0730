"""Splits a question that asks two things, since the sentences on one tend to crowd out those on the other."""

import re

from studybot.words import content_stems

_MOST_PARTS = 3
_ASKING = r"(?:what|which|who|whom|whose|when|where|why|how)(?:['’]?s)?\b"
_BETWEEN = re.compile(rf"\?\s+(?:and\s+)?|[,;]?\s+and\s+(?:also\s+)?(?={_ASKING})", re.IGNORECASE)


def question_parts(question: str) -> list[str]:
    """Empty if it asks one thing, as "When and where was it built?" does."""
    parts = [f"{part.rstrip(' ?')}?" for part in _BETWEEN.split(question.strip())]
    return parts if 1 < len(parts) <= _MOST_PARTS and all(map(content_stems, parts)) else []
