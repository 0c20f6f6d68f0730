"""A cache in memory of the store's vectors, searched exactly."""

import sys
from collections.abc import Collection
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from studybot.storage.index.store import Transaction

Vectors = NDArray[np.float32]
Ids = NDArray[np.int64]


class _Table(Protocol):
    def add(self, ids: Ids, vectors: Vectors) -> None: ...
    def remove(self, ids: Ids) -> None: ...
    def nearest(self, query: Vectors, count: int, among: Ids | None) -> Ids: ...


class VectorIndex:
    def __init__(self) -> None:
        self._table: _Table | None = None
        self._ids: set[int] = set()
        self._build, self._revision = "", -1

    def catch_up(self, view: Transaction) -> None:
        """Reads only the vectors that were stored since the last call."""
        info = view.info()
        if (info.build, info.revision) == (self._build, self._revision):
            return
        if info.build != self._build:
            self._table, self._ids = None, set()
        current = view.passage_ids()
        added = view.vectors_after(max(self._ids, default=0))
        if self._table is not None and (gone := self._ids - current):
            self._table.remove(np.fromiter(gone, np.int64))
        if added:
            vectors = np.frombuffer(b"".join(vector for _, vector in added), "<f4").reshape(len(added), -1)
            if self._table is None:
                self._table = _new_table(vectors.shape[1])
            self._table.add(np.array([passage_id for passage_id, _ in added], np.int64), vectors)
        self._ids, self._build, self._revision = current, info.build, info.revision

    def nearest(self, query: Vectors, count: int, among: Collection[int] | None) -> list[int]:
        if self._table is None:
            return []
        allowed = None if among is None else np.fromiter(among, np.int64)
        return [int(passage_id) for passage_id in self._table.nearest(query, count, allowed)]


def _new_table(width: int) -> _Table:
    # On macOS, torch and FAISS each bundle LLVM's libomp, which aborts the process when a second copy
    # starts. Any FAISS search starts it, even on one thread, so FAISS is never imported there.
    return _NumpyTable(width) if sys.platform == "darwin" else _FaissTable(width)


class _FaissTable:
    def __init__(self, width: int) -> None:
        import faiss

        self._index = faiss.IndexIDMap(faiss.IndexFlatIP(width))

    def add(self, ids: Ids, vectors: Vectors) -> None:
        self._index.add_with_ids(vectors, ids)

    def remove(self, ids: Ids) -> None:
        import faiss

        self._index.remove_ids(faiss.IDSelectorBatch(ids))

    def nearest(self, query: Vectors, count: int, among: Ids | None) -> Ids:
        import faiss

        parameters = faiss.SearchParameters()
        if among is not None:
            selector = faiss.IDSelectorBatch(among)  # named, so that it outlives the search
            parameters.sel = selector
        ids: Ids = self._index.search(query[None], count, params=parameters)[1][0]
        return ids[ids >= 0]  # -1 pads a short result


class _NumpyTable:
    def __init__(self, width: int) -> None:
        self._ids: Ids = np.empty(0, np.int64)
        self._vectors: Vectors = np.empty((0, width), np.float32)

    def add(self, ids: Ids, vectors: Vectors) -> None:
        self._ids, self._vectors = np.concatenate([self._ids, ids]), np.concatenate([self._vectors, vectors])

    def remove(self, ids: Ids) -> None:
        kept = ~np.isin(self._ids, ids)
        self._ids, self._vectors = self._ids[kept], self._vectors[kept]

    def nearest(self, query: Vectors, count: int, among: Ids | None) -> Ids:
        ids, scores = self._ids, self._vectors @ query
        if among is not None:
            allowed = np.isin(ids, among)
            ids, scores = ids[allowed], scores[allowed]
        return ids[np.argsort(-scores, kind="stable")[:count]]
