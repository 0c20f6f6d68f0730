"""The sentences that a question could be set on, in the order in which they are tried."""

import re
from itertools import groupby

from studybot.answering.alignment import Quote
from studybot.revision.key_sentences import flaws, scored_sentences, spread_over_files, stands_alone
from studybot.revision.key_terms import KeyTerms
from studybot.revision.phrases import noun_phrases
from studybot.revision.sections import sections_of
from studybot.types import Passage

_BEFORE_ITS_SUBJECT = re.compile(r"(?:^|\b(?:called|known as|termed) )(?:the |an? )?[\"“`]?$", re.IGNORECASE)
_ABOUT, _IN_PASSING = 0.6, 0.2  # the share of a term's weight, which is added to the sentence's score


def facts_to_learn(passages: list[Passage], terms: KeyTerms) -> list[Quote]:
    """The best first, file by file in turn.

    Exercises, reading lists and what names none of the course's terms come later, and loose talk last.
    """
    files = (sections_of([*own]) for _, own in groupby(passages, lambda passage: passage.source))
    taught = {id(passage) for sections in files for section in sections for passage in section.passages}
    firm, loose, talk = (list[tuple[float, Quote]]() for _ in range(3))
    for quote, score in scored_sentences(passages):
        sentence = quote.sentences[0]
        is_spoken = sentence.kind == "speech"
        if quote.text.endswith((":", "?")) or flaws(quote) > 1 or (is_spoken and not stands_alone(quote)):
            continue
        weights = [(terms.weight(term), _is_about(term, quote.text)) for term in noun_phrases(quote.text)]
        bonus = max((weight * (_ABOUT if about else _IN_PASSING) for weight, about in weights), default=0)
        has_a_term = any(weight and (about or not is_spoken) for weight, about in weights)
        is_firm = sentence.highlighted or (has_a_term and id(quote.passage) in taught and not flaws(quote))
        (firm if is_firm else talk if is_spoken else loose).append((score + bonus, quote.with_referent()))
    ranked = ([quote for _, quote in sorted(some, key=lambda pair: -pair[0])] for some in (firm, loose, talk))
    return [quote for some in ranked for quote in spread_over_files(some)]


def _is_about(term: str, text: str) -> bool:
    return bool(_BEFORE_ITS_SUBJECT.search(text.partition(term)[0]))
