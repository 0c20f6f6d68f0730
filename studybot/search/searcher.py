"""Dense and keyword search, fused by rank and then reranked."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from studybot.runtime.turns import model_turn
from studybot.search.contents import Contents
from studybot.search.encoders import Embedder, Reranker
from studybot.search.spelling import corrected
from studybot.search.vectors import VectorIndex
from studybot.search.whole_copies import with_whole_copies
from studybot.storage.index.store import Store, Transaction, searchable_text
from studybot.text.references import lists_references
from studybot.types import Hit, Passage

RERANKED = 16
_FUSED_DEPTH = 50
_RANK_OFFSET = 10
_HIGHLIGHT_BONUS = 0.3  # in the reranker's logits: enough to settle a near tie, and no more
_REFERENCES_PENALTY, _MOST_REFERENCES = 3.0, 2


class Searcher:
    def __init__(self, store: Store, embedder_named: Callable[[str], Embedder], reranker: Reranker) -> None:
        self._store, self._embedder_named, self.reranker = store, embedder_named, reranker
        self._vectors, self.contents = VectorIndex(), Contents()

    def spelt(self, query: str) -> str:
        """With the course's own words in place of misspelt ones."""
        with self._store.reading() as view:
            return corrected(query, view, self.contents)

    @model_turn()
    def search(
        self, query: str, count: int, sources: Sequence[str] = (), highlights: bool = False
    ) -> list[Hit]:
        passages = self.candidates(query, max(count, RERANKED), sources, highlights)
        return self.rerank(query, passages)[:count]

    @model_turn()  # which also keeps two threads from updating the vectors at once
    def candidates(
        self,
        query: str,
        count: int,
        sources: Sequence[str] = (),
        highlights: bool = False,
        only: Collection[int] | None = None,
    ) -> list[Passage]:
        """The nearest in meaning first. `only` holds ids of passages, and narrows the search further."""
        with self._store.reading() as view:
            self._vectors.catch_up(view)
            among = view.narrowed(sources, highlights)
            if only is not None:
                among = set(only) if among is None else among.intersection(only)
            vector = self._embedder_named(view.info().embedder).queries([query])[0]
            nearest = self._vectors.nearest(vector, _FUSED_DEPTH, among)
            chosen = _varied(view, fuse([nearest, view.keyword_matches(query, _FUSED_DEPTH, among)]), count)
            ranks = {passage_id: rank for rank, passage_id in enumerate(nearest)}
            by_meaning = sorted(chosen, key=lambda at: ranks.get(at, _FUSED_DEPTH))
            return with_whole_copies(view, [chosen[at] for at in by_meaning], sources)

    def rerank(self, query: str, passages: list[Passage]) -> list[Hit]:
        """The reranker is misled by shared words, so the order that they came in keeps a third of the say."""
        scores = self.reranker.scores(query, [searchable_text(passage) for passage in passages])
        hits = [
            Hit(
                passage=passage,
                score=score
                + _HIGHLIGHT_BONUS * passage.highlighted
                - _REFERENCES_PENALTY * lists_references(passage),
            )
            for passage, score in zip(passages, scores, strict=True)
        ]
        by_score = sorted(range(len(hits)), key=lambda at: -hits[at].score)
        return [hits[at] for at in fuse([by_score, by_score, [*range(len(hits))]])]


def fuse(rankings: list[list[int]]) -> list[int]:
    """Reciprocal rank fusion."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, passage_id in enumerate(ranking):
            scores[passage_id] += 1 / (_RANK_OFFSET + rank)
    return sorted(scores, key=lambda passage_id: -scores[passage_id])


def _varied(view: Transaction, ranked: list[int], count: int) -> dict[int, Passage]:
    """The first `count` by their ids, less the copies of one text, and with few from lists of references."""
    chosen: dict[str, tuple[int, Passage]] = {}
    references = 0
    for start in range(0, len(ranked), count):
        ids = ranked[start : start + count]
        for at, passage in zip(ids, view.passages(ids), strict=True):
            text = " ".join(passage.spoken_text.split())
            if text in chosen:
                first, other = chosen[text]
                chosen[text] = first, max(other, passage, key=lambda copy: copy.highlighted)
                continue
            references += (is_list := lists_references(passage))
            if not is_list or references <= _MOST_REFERENCES:
                chosen[text] = at, passage
        if len(chosen) >= count:
            break
    return dict([*chosen.values()][:count])
