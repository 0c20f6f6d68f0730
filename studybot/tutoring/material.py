"""The part of a course that one request may use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from studybot.answering.selection import MOST_PASSAGES
from studybot.search.searcher import RERANKED, Searcher
from studybot.storage.index.store import Store
from studybot.tutoring.speakers import Voices, may_report, turns_of, voices_naming, voices_of
from studybot.types import Hit, Passage

MOST_READ = 400  # passages, taken evenly from any more

Place = tuple[int, str, str]  # a passage's id, source and context


@dataclass(frozen=True)
class Material:
    store: Store
    searcher: Searcher
    sources: Sequence[str] = ()
    highlights: bool = False
    speaker: str = ""  # as the student named them
    voices: Voices | None = None  # None unless a transcript has that speaker
    spoken: frozenset[int] | None = None  # the passages in which they speak
    is_unnamed: bool = False  # a transcript tells of them, but gives its speakers no names

    def said_by(self, who: str) -> "Material":
        with self.store.reading() as view:
            speech = self.searcher.contents.speech(view)
            voices = voices_of(who, speech)
            guessed = not voices and bool(voices := voices_naming(who, speech, view))
        if not voices:
            return replace(self, speaker=who)
        spoken = (at for at, one in speech.items() if voices.get(one.source, set()) & one.speakers.keys())
        return replace(self, speaker=who, voices=voices, spoken=frozenset(spoken), is_unnamed=guessed)

    @property
    def doubt_of_speaker(self) -> str:
        return f"The transcript doesn't say which speaker is {self.speaker}." if self.is_unnamed else ""

    def search(self, query: str, count: int = MOST_PASSAGES) -> list[Hit]:
        found = self.searcher.candidates(
            query, max(count, RERANKED), self.sources, self.highlights, self.spoken
        )
        if self.voices:
            found = [turn for passage in found for turn in turns_of(passage, self.voices)]
        elif self.speaker:
            found = [passage for passage in found if may_report(passage, self.speaker)]
        return self.searcher.rerank(query, found)[:count]

    def around(self, passage: Passage, before: int, after: int) -> list[Passage]:
        """It and its neighbours, in their order."""
        if self.speaker or self.highlights:
            return [passage]
        with self.store.reading() as view:
            whole = view.passages_of(passage.source)
        if passage not in whole:  # its file has just changed
            return [passage]
        at = whole.index(passage)
        return whole[max(0, at - before) : at + after + 1]

    def places(self) -> list[Place]:
        with self.store.reading() as view:
            among = view.narrowed(self.sources, self.highlights)
            return [place for place in view.places() if among is None or place[0] in among]

    def read(self, ids: Sequence[int]) -> list[Passage]:
        with self.store.reading() as view:
            present = view.passage_ids()
            return view.passages([at for at in ids[:: len(ids) // MOST_READ + 1] if at in present])
