"""Indexes a training course, so that its examples come from the search that a real course gets."""

from studybot.indexing.chunking import chunk
from studybot.search.encoders import Embedder, Reranker
from studybot.search.searcher import Searcher
from studybot.storage.index.schema import SourceRow
from studybot.storage.index.store import Store, searchable_text
from studybot.training.courses.course import TrainingCourse


def searcher_of(course: TrainingCourse, store: Store, embedder: Embedder, reranker: Reranker) -> Searcher:
    store.create(course.origin, "")
    with store.writing() as change:
        for source, document in course.documents.items():
            if passages := chunk(document, source):
                vectors = embedder.passages([searchable_text(passage) for passage in passages])
                change.put_source(SourceRow(path=source), passages, [vector.tobytes() for vector in vectors])
    return Searcher(store, lambda _: embedder, reranker)
