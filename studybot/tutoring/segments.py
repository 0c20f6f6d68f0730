"""Cuts passages into segments that each keep to one subject, by where their vectors change."""

import numpy as np

from studybot.revision.key_sentences import scored_sentences
from studybot.revision.subject_changes import cut_by_subject
from studybot.storage.index.store import Store, digest
from studybot.types import Passage

_SPARE = 1.3  # more are cut than are wanted, since an aside such as an exercise makes a segment of its own


def segments(store: Store, passages: list[Passage], count: int) -> list[list[Passage]]:
    """The longest, in their order. Within each, the passages that are most typical of it come first."""
    with_prose = {id(quote.passage) for quote, _ in scored_sentences(passages)}
    passages = [passage for passage in passages if id(passage) in with_prose] or passages
    digests = [*map(digest, passages)]
    with store.reading() as view:
        stored = view.vectors_by_digest(digests)
    passages = [passage for passage, key in zip(passages, digests, strict=True) if key in stored]
    vectors = np.array([np.frombuffer(stored[key], "<f4") for key in digests if key in stored])
    sizes = np.array([len(passage.text.split()) for passage in passages])
    groups = cut_by_subject(passages, vectors, int(count * _SPARE))
    longest = sorted(sorted(groups, key=lambda group: -sizes[group].sum())[:count])
    return [
        [passages[group[at]] for at in np.argsort(-vectors[group] @ vectors[group].mean(0), kind="stable")]
        for group in longest
    ]
