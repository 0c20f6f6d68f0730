"""Dense and keyword search, fused by rank and then reranked."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from studybot.runtime.turns import model_turn
from studybot.search.contents import Contents
from studybot.search.encoders import Embedder, Reranker
from studybot.search.spelling import corrected
from studybot.search.vectors import VectorIndex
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
        """`only` holds ids of passages, and narrows the search further."""
        with self._store.reading() as view:
            self._vectors.catch_up(view)
            among = view.narrowed(sources, highlights)
            if only is not None:
                among = set(only) if among is None else among.intersection(only)
            vector = self._embedder_named(view.info().embedder).queries([query])[0]
            rankings = [
                self._vectors.nearest(vector, _FUSED_DEPTH, among),
                view.keyword_matches(query, _FUSED_DEPTH, among),
            ]
            return _varied(view, fuse(rankings), count)

    def rerank(self, query: str, passages: list[Passage]) -> list[Hit]:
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
        return sorted(hits, key=lambda hit: -hit.score)


def fuse(rankings: list[list[int]]) -> list[int]:
    """Reciprocal rank fusion."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, passage_id in enumerate(ranking):
            scores[passage_id] += 1 / (_RANK_OFFSET + rank)
    return sorted(scores, key=lambda passage_id: -scores[passage_id])


def _varied(view: Transaction, ranked: list[int], count: int) -> list[Passage]:
    """The first `count`, less the copies of one text, and with few from lists of references."""
    chosen: dict[str, Passage] = {}
    references = 0
    for start in range(0, len(ranked), count):
        for passage in view.passages(ranked[start : start + count]):
            text = " ".join(passage.spoken_text.split())
            if text in chosen:
                chosen[text] = max(chosen[text], passage, key=lambda copy: copy.highlighted)
                continue
            references += (is_list := lists_references(passage))
            if not is_list or references <= _MOST_REFERENCES:
                chosen[text] = passage
        if len(chosen) >= count:
            break
    return [*chosen.values()][:count]
