"""Times search and indexing at 1,000, 10,000 and 100,000 passages.

    python benchmarks/size.py COURSE QUESTIONS.jsonl

The course's passages are repeated as often as needed, 100 to a file. Each copy gets its original's vector
with a little noise, so only the query and the changed file go through the embedder.
"""

import itertools
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

from studybot import Assistant
from studybot.evaluation.questions import read_questions
from studybot.indexing.sync import sync
from studybot.loaded_models import LoadedModels
from studybot.runtime.hub import DEFAULT_EMBEDDER
from studybot.search.searcher import RERANKED
from studybot.search.vectors import VectorIndex
from studybot.settings import load_settings
from studybot.storage.databases.locations import INDEX_FILE
from studybot.storage.index.store import Store

SIZES = (1_000, 10_000, 100_000)
PASSAGES_A_FILE = 100


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def vectors_of(store: Store) -> tuple[list[int], np.ndarray]:
    with store.reading() as view:
        ids, vectors = zip(*view.vectors_after(0), strict=True)
    return list(ids), np.frombuffer(b"".join(vectors), "<f4").reshape(len(ids), -1)


class Sized:
    def __init__(self, root: Path, size: int, texts: list[str], vectors: np.ndarray) -> None:
        self.course, self.index = root / "course", root / "index"
        self.course.mkdir(parents=True)
        for file in range(size // PASSAGES_A_FILE):
            numbers = range(file * PASSAGES_A_FILE, (file + 1) * PASSAGES_A_FILE)
            parts = (f"## Part {number}\n\n{texts[number % len(texts)]}\n" for number in numbers)
            (self.course / f"{file:04}.md").write_text("\n".join(parts), encoding="utf-8")
        originals, rng = itertools.cycle(vectors), np.random.default_rng(0)

        def perturbed(_: str, wanted: list[str]) -> list[bytes]:
            noisy = (next(originals) + rng.normal(0, 0.005, vectors.shape[1]) for _ in wanted)
            return [(vector / np.linalg.norm(vector)).astype("<f4").tobytes() for vector in noisy]

        self.building = seconds(self.sync, perturbed)
        self.store = Store.in_file(self.index / INDEX_FILE)
        self.models = LoadedModels(load_settings())
        self.searcher = self.models.searcher(self.store)

    def sync(self, embed: Callable[[str, list[str]], list[bytes]]) -> None:
        sync(load_settings(index=self.index), self.course, embed, False, lambda *_: None)

    def search(self, question: str) -> float:
        return seconds(self.searcher.candidates, question, RERANKED)

    def change(self, number: int, question: str) -> tuple[float, float]:
        """The seconds to index one changed file, and those of the search that then catches up."""
        with (self.course / "0000.md").open("a", encoding="utf-8") as file:
            file.write(f"\n## Afterthought {number}\n\nThis note was added later.\n")
        return seconds(self.sync, self.models.embed), self.search(question)

    def recall(self, questions: list[str]) -> float:
        (ids, vectors), index = vectors_of(self.store), VectorIndex()
        with self.store.reading() as view:
            index.catch_up(view)
        shared = [
            len({ids[at] for at in np.argsort(-(vectors @ query))[:10]} & {*index.nearest(query, 10, None)})
            for query in self.models.embedder(DEFAULT_EMBEDDER).queries(questions)
        ]
        return sum(shared) / (10 * len(shared))


def main(course: Path, questions: list[str], scratch: Path) -> None:
    Assistant(scratch / "real").index(course)
    real = Store.in_file(scratch / "real" / INDEX_FILE)
    ids, vectors = vectors_of(real)
    with real.reading() as view:
        texts = [" ".join(passage.text.split()[:95]) for passage in view.passages(ids)]
    sized = [Sized(scratch / str(size), size, texts, vectors) for size in SIZES]
    time.sleep(2)  # files newer than this are read again
    for one in sized:
        one.sync(one.models.embed)
        one.search(questions[0])
    # Interleaved, so that a busy moment falls on all sizes alike.
    searches = np.array([[one.search(question) for one in sized] for question in questions])
    changes = np.array([[one.change(number, questions[0]) for one in sized] for number in range(5)])
    for at, one in enumerate(sized):
        search, (change, catching_up) = median(searches[:, at]), np.median(changes[:, at], axis=0)
        print(
            f"{len(vectors_of(one.store)[0]):>7,} passages: search {search * 1e3:.1f} ms "
            f"({search / median(searches[:, 0]):.2f}×), recall@10 {one.recall(questions):.3f}, "
            f"one changed file {change * 1e3:.0f} ms, the search after it {catching_up * 1e3:.0f} ms, "
            f"building without embedding {one.building:.1f} s"
        )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), [key.question for key in read_questions(Path(sys.argv[2]))], Path(folder))
