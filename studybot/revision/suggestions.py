"""What to start with: questions that Studybot has checked, and the course's own terms."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from studybot.revision.facts import facts_to_learn
from studybot.revision.key_terms import KeyTerms
from studybot.text.words import holds_phrase
from studybot.types import Passage

_MOST, _MOST_CHECKED, _TERMS_TRIED = 3, 2, 20
_LEAST_FACTS = 2  # on a term, for there to be something to explain


def suggest(passages: list[Passage], checked: Sequence[str] = ()) -> list[str]:
    """`checked` are questions from a quiz or its cards, the most wanted first."""
    key_terms = KeyTerms(passages)
    facts = [fact.text for fact in facts_to_learn(passages, key_terms)]
    terms = [
        f"Explain {term}"
        for term in key_terms.most_typical(passages, _TERMS_TRIED)
        if sum(holds_phrase(fact, term) for fact in facts) >= _LEAST_FACTS
    ]
    file_names = (PurePosixPath(passage.source).stem for passage in passages)
    names = Counter(name for name in file_names if re.fullmatch(r"[^\W\d_]{3,}[\w -]{0,30}", name))
    return [
        *[*checked[:_MOST_CHECKED], *terms][:_MOST],
        *(f"Summarise {name}" for name, _ in names.most_common(1)),
        *["What did I highlight?"] * any(passage.highlighted for passage in passages),
    ]
