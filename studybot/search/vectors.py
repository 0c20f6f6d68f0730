"""The FAISS index: a cache in memory of the store's vectors."""

import sys
from collections.abc import Collection

import faiss
import numpy as np
from numpy.typing import NDArray

from studybot.storage.index.store import Transaction


class VectorIndex:
    def __init__(self) -> None:
        self._index: faiss.IndexIDMap | None = None
        self._ids: set[int] = set()
        self._build, self._revision = "", -1

    def catch_up(self, view: Transaction) -> None:
        """Reads only the vectors that were stored since the last call."""
        info = view.info()
        if (info.build, info.revision) == (self._build, self._revision):
            return
        if info.build != self._build:
            self._index, self._ids = None, set()
        current = view.passage_ids()
        added = view.vectors_after(max(self._ids, default=0))
        if self._index is not None and (gone := self._ids - current):
            self._index.remove_ids(_selector(gone))
        if added:
            vectors = np.frombuffer(b"".join(vector for _, vector in added), "<f4").reshape(len(added), -1)
            if self._index is None:
                self._index = faiss.IndexIDMap(faiss.IndexFlatIP(vectors.shape[1]))
            self._index.add_with_ids(vectors, np.array([passage_id for passage_id, _ in added], np.int64))
        self._ids, self._build, self._revision = current, info.build, info.revision

    def nearest(self, query: NDArray[np.float32], count: int, among: Collection[int] | None) -> list[int]:
        if self._index is None:
            return []
        if sys.platform == "darwin":
            # FAISS's OpenMP threads crash beside torch's there (pytorch/pytorch#149201).
            faiss.omp_set_num_threads(1)
        parameters = faiss.SearchParameters()
        if among is not None:
            selector = _selector(among)  # named, so that it outlives the search
            parameters.sel = selector
        _, ids = self._index.search(query[None], count, params=parameters)
        return [int(passage_id) for passage_id in ids[0] if passage_id >= 0]  # -1 pads a short result


def _selector(ids: Collection[int]) -> faiss.IDSelector:
    return faiss.IDSelectorBatch(np.fromiter(ids, np.int64))
