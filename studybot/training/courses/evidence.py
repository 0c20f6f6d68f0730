"""Where a question's evidence stands in a passage."""

import itertools

from studybot.evaluation.questions import Question
from studybot.text.words import content_stems, squash
from studybot.types import Passage


def evidence_marks(passage: Passage, key: Question) -> list[bool]:
    """For each sentence, whether it holds any part of an evidence phrase."""
    texts = [squash(sentence.text) for sentence in passage.sentences]
    phrases = [squash(place.phrase) for place in key.evidence]
    places = [(at, at + len(phrase)) for phrase in phrases if (at := "".join(texts).find(phrase)) >= 0]
    return [
        any(first < end and start < last for first, last in places)
        for start, end in itertools.pairwise([0, *itertools.accumulate(map(len, texts))])
    ]


def may_answer(key: Question, text: str) -> bool:
    """Errs toward yes: a decline taught where the answer stands is worse than a lost example."""
    if key.answer is None:
        return False
    news = set(content_stems(key.answer)) - set(content_stems(key.question))
    return (
        any(squash(place.phrase) in squash(text) for place in key.evidence)
        or key.is_answered_by(text)
        or len(news & set(content_stems(text))) > len(news) / 2
    )


class EvidenceFinder:
    def __init__(self, passages: list[Passage]) -> None:
        self._squashed = [(squash(passage.text), passage) for passage in passages]

    def holders(self, key: Question) -> list[Passage] | None:
        """The passages that hold the key's evidence, or None if some of it is in no single passage."""
        found = {}
        for phrase in (squash(place.phrase) for place in key.evidence):
            holder = next((passage for text, passage in self._squashed if phrase in text), None)
            if holder is None:
                return None
            found[id(holder)] = holder
        return [*found.values()]
