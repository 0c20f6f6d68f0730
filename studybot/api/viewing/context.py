"""Finds a quote among its source's indexed sentences, and gives the text round it. No file is opened."""

import threading
from dataclasses import dataclass

from cachetools import LRUCache, cached

from studybot.api.failures import RefusalError
from studybot.api.viewing.pages import QuoteOnPage
from studybot.storage.index.store import Store
from studybot.types import BlockKind, Location, Passage, Sentence, Value

_KEPT_SOURCES = 8
_LEAST_CUT_CHARACTERS = 60  # an excerpt may end inside a long sentence


class ShownSentence(Value):
    text: str
    kind: BlockKind
    location: Location
    highlighted: bool
    quoted: bool


@dataclass(frozen=True)
class FoundQuote:
    passages: list[Passage]  # all of its source's
    at: int
    span: range  # among that passage's sentences

    @property
    def sentences(self) -> list[Sentence]:
        return self.passages[self.at].sentences[self.span.start : self.span.stop]

    @property
    def text_before(self) -> str:
        """The sentence that leads up to it."""
        earlier = self.passages[self.at - 1].sentences if self.at else []
        earlier = [*earlier, *self.passages[self.at].sentences[: self.span.start]]
        return earlier[-1].text if earlier else ""

    @property
    def text_after(self) -> str:
        """The sentence that follows it."""
        later = [one for passage in self.passages[self.at : self.at + 2] for one in passage.sentences]
        return later[self.span.stop].text if self.span.stop < len(later) else ""

    def on_page(self, page: int) -> QuoteOnPage:
        """A sentence is listed under the page where it starts."""
        earlier = [one for one in self.sentences if (one.location.page or 0) < page]
        later = [one.text for one in self.sentences if (one.location.page or 0) > page]
        return QuoteOnPage(
            sentences=tuple(one.text for one in self.sentences if one.location.page == page),
            before=earlier[-1].text if earlier else self.text_before,
            after=later[0] if later else self.text_after,
            carried=earlier[-1].text if earlier and earlier[-1].location.page == page - 1 else "",
        )

    def with_context(self, around: int, shift: int = 0) -> list[ShownSentence]:
        """The passage that stands `shift` from its own, and `around` on either side."""
        middle = self.at + shift
        return [
            ShownSentence(
                **sentence.model_dump(exclude={"url"}), quoted=at == self.at and number in self.span
            )
            for at in range(max(0, middle - around), min(len(self.passages), middle + around + 1))
            for number, sentence in enumerate(self.passages[at].sentences)
        ]


def find_quote(store: Store, source: str, quote: str, location: Location) -> FoundQuote:
    """Where the same words stand twice, the location decides."""
    passages, wanted = _passages(store, store.state(), source), _unspaced(quote).removesuffix("…")
    found = [
        FoundQuote(passages, at, span)
        for at, passage in enumerate(passages)
        for span in _spans([_unspaced(sentence.text) for sentence in passage.sentences], wanted)
    ]
    if not found:
        raise RefusalError(
            404, "The course no longer has those words in that file.", "Ask again for a new answer."
        )
    return max(found, key=lambda one: any(_place(s.location) == _place(location) for s in one.sentences))


@cached(LRUCache(_KEPT_SOURCES), lock=threading.Lock())
def _passages(store: Store, _state: object, source: str) -> list[Passage]:
    with store.reading() as view:
        return view.passages_of(source) if source in view.passage_counts() else []


def _spans(sentences: list[str], wanted: str) -> list[range]:
    """A quote opens with a whole sentence, so that guessing a letter or a word opens nothing."""
    spans = []
    for start, first in enumerate(sentences):
        opens = wanted.startswith(first.removesuffix("…")[:_LEAST_CUT_CHARACTERS])
        if wanted and opens and "".join(sentences[start:]).startswith(wanted):
            end, length = start, 0
            while length < len(wanted):
                end, length = end + 1, length + len(sentences[end])
            spans.append(range(start, end))
    return spans


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _place(location: Location) -> tuple[float | None, ...]:
    return location.page, location.slide, location.cell, location.line, location.seconds
