"""What is said when the course gives no answer, or none to a part of the question."""

from collections.abc import Iterator, Sequence

from studybot.answering.alignment import Quote
from studybot.answering.citing import without_markers
from studybot.answering.selection import SentenceScores, rank_sentences, says_the_same
from studybot.text.results import result_of
from studybot.types import Answer, AnswerPiece, Hit, SearchResult

DECLINE_TEXT = "No answer was found in the course material."
_RELATED, _MOST_EXCERPT_WORDS = 3, 60
_LACKING = "No answer was found to “{}”"


def declined(
    text: str = DECLINE_TEXT, related: Sequence[SearchResult] = ()
) -> Iterator[AnswerPiece | Answer]:
    yield AnswerPiece(text=text)
    yield Answer(status="declined", answer=text, related=list(related))


def nearest(question: str, hits: list[Hit], score: SentenceScores, highlights: bool) -> list[SearchResult]:
    """The first passages, each with its best line. One whose line was already given is passed over."""
    ranked = [quote for _, quote in rank_sentences(question, hits, score, highlights)]
    related, lines = list[SearchResult](), list[Quote]()
    for hit in hits:
        best = next((quote for quote in ranked if quote.passage is hit.passage), None)
        if best and not any(says_the_same(best, line) for line in lines):
            lines.append(best)
            related.append(result_of(hit.passage, hit.score, _cut(best.text, _MOST_EXCERPT_WORDS)))
    return related[:_RELATED]


def lacking(part: str, most_words: int) -> str:
    return _LACKING.format(_cut(without_markers(part), most_words - len(_LACKING.split()) + 1))


def _cut(text: str, most_words: int) -> str:
    words = text.split()
    return text if len(words) <= most_words else " ".join(words[:most_words]) + "…"
