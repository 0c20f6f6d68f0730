"""A passage as a search result."""

from studybot.text.links import link_to
from studybot.text.quoting import holds_code
from studybot.types import Hit, Passage, SearchResult


def result_of(passage: Passage, score: float = 0, excerpt: str | None = None, start: int = 0) -> SearchResult:
    """`start` is the sentence at which the excerpt begins, whose place is then the result's."""
    shown = passage.sentences[start:]
    first = next((one for one in shown if one.kind != "heading"), shown[0])
    return SearchResult(
        source=passage.source,
        text=passage.text,
        location=first.location,
        highlighted=passage.highlighted,
        score=round(score, 3),
        url=link_to(first.url, first.location),
        excerpt=excerpt,
        has_code=holds_code(passage.sentences),
    )


def by_score(hits: list[Hit]) -> list[Hit]:
    """As they are shown. They were chosen, and are read, in an order that also heeds the embedder."""
    return sorted(hits, key=lambda hit: -hit.score)
