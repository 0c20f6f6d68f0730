"""The lists that need no decoder: highlights, and the places that cover a subject."""

from studybot.answering.alignment import Quote
from studybot.answering.citing import citation_of
from studybot.answering.selection import SentenceScores, rank_sentences
from studybot.revision.key_sentences import every_sentence
from studybot.text.words import content_stems
from studybot.tutoring.bullet_replies import Point
from studybot.tutoring.material import Material
from studybot.tutoring.named_sources import passages_named

_MOST_HIGHLIGHTS, _MOST_PLACES = 30, 8
_SEARCHED, _LEAST_SCORE = 24, 2.0  # the reranker's, for a passage that lacks the subject's own words


def highlights(name: str, material: Material) -> list[Point]:
    ids = passages_named(name, material)
    with material.store.reading() as view:
        marked = view.passage_ids(highlighted=True) & {place[0] for place in material.places()}
        ids = ids or sorted(view.keyword_matches(name, _MOST_HIGHLIGHTS, marked))
    sentences = every_sentence(material.read([passage_id for passage_id in ids if passage_id in marked]))
    quotes = [
        *{
            q.text: q for q in sentences if q.sentences[0].highlighted and q.sentences[0].kind != "heading"
        }.values()
    ]
    if len(quotes) <= _MOST_HIGHLIGHTS:
        return [*map(Point.quoting, quotes)]
    *shown, last = (quotes[len(quotes) * at // _MOST_HIGHLIGHTS] for at in range(_MOST_HIGHLIGHTS))
    return [*map(Point.quoting, shown), Point.quoting(last, "And more than fit here, such as ")]


def places(subject: str, material: Material, score: SentenceScores) -> list[Point]:
    """One for each page, section or minute, the best first."""
    wanted = set(content_stems(subject))
    hits = [
        hit
        for hit in material.search(subject, _SEARCHED)
        if hit.score >= _LEAST_SCORE
        or wanted <= set(content_stems(f"{hit.passage.context} {hit.passage.text}"))
    ]
    best: dict[tuple[str, object], Quote] = {}
    ranked = rank_sentences(subject, hits, score, material.highlights)
    for _, quote in sorted(ranked, key=lambda pair: not wanted <= set(content_stems(pair[1].text))):
        at = quote.sentences[0].location
        best.setdefault((quote.passage.source, at.page or at.slide or at.heading or id(quote.passage)), quote)
    return [Point(citation_of(0, quote).place, [quote]) for quote in [*best.values()][:_MOST_PLACES]]
