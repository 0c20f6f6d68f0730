"""How often search finds a question's evidence, with and without each passage's title and heading.

python benchmarks/search.py COURSE QUESTIONS.jsonl
"""

import sys
import tempfile
from pathlib import Path

from studybot import readers
from studybot.evaluation.questions import Question, read_questions
from studybot.indexing.chunking import chunk
from studybot.indexing.folder import list_course
from studybot.loaded_models import LoadedModels
from studybot.runtime.hub import DEFAULT_EMBEDDER
from studybot.settings import load_settings
from studybot.storage.index.schema import SourceRow
from studybot.storage.index.store import Store, searchable_text
from studybot.types import Passage

DEPTHS = (1, 3, 6)


def found_within(passages: dict[str, list[Passage]], keys: list[Question], store: Store) -> list[int]:
    models = LoadedModels(load_settings())
    searcher = models.searcher(store)
    store.create("", DEFAULT_EMBEDDER)
    for source, group in passages.items():
        vectors = models.embed(DEFAULT_EMBEDDER, [searchable_text(passage) for passage in group])
        with store.writing() as change:
            change.put_source(SourceRow(path=source), group, vectors)
    holds = [
        [
            any(place.is_in(hit.passage.text, hit.passage.source) for place in key.evidence)
            for hit in searcher.search(key.question, max(DEPTHS))
        ]
        for key in keys
    ]
    return [sum(any(ranked[:depth]) for ranked in holds) for depth in DEPTHS]


def main(course: Path, keys: list[Question], scratch: Path) -> None:
    files = list_course(course.resolve(), scratch).files
    whole = {source: chunk(readers.load_file(path).read(), source) for source, path in files.items()}
    bare = {source: [p.model_copy(update={"context": ""}) for p in group] for source, group in whole.items()}
    print(f"{len(files)} files, {sum(map(len, whole.values())):,} passages, {len(keys)} questions")
    for name, passages in (("with context", whole), ("without", bare)):
        counts = found_within(passages, keys, Store.in_file(scratch / f"{name}.sqlite3"))
        print(name, *(f"top {depth}: {count}" for depth, count in zip(DEPTHS, counts, strict=True)), sep=", ")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(
            Path(sys.argv[1]),
            [key for key in read_questions(Path(sys.argv[2])) if key.evidence],
            Path(folder),
        )
