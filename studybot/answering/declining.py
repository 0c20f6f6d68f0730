"""What is said when the course gives no answer, or none to a part of the question."""

from collections.abc import Iterator, Sequence

from studybot.answering.alignment import Quote
from studybot.answering.citing import first_words
from studybot.answering.selection import SentenceScores, rank_sentences, says_the_same
from studybot.text.numbers import numbers
from studybot.text.results import result_of
from studybot.text.words import content_stems
from studybot.types import Answer, AnswerPiece, Hit, SearchResult

DECLINE_TEXT = "No answer was found in the course material."
NO_MORE = "No more on that was found in the course material."
_RELATED, _MOST_EXCERPT_WORDS = 3, 60
LACKING_WORDS, _FEW_WORDS = 22, 2
_LACKING = "The passages that were found don't say"
UNCONFIRMED = "The rest of the answer is left out, since no passage that was found confirms it."
_LACKING_THE_REST = "No answer was found to the rest of the question."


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
            related.append(
                result_of(hit.passage, hit.score, _cut(best.text, _MOST_EXCERPT_WORDS), best.start)
            )
    return related[:_RELATED]


def lacking(part: str, asked: str) -> str:
    """Nothing checks it, so it names the part only if it does so in the student's own words."""
    stems = set(content_stems(part))
    is_asked = bool(stems) and len(stems - set(content_stems(asked))) <= (len(stems) > _FEW_WORDS)
    is_short = len(f"{_LACKING} {part}".split()) <= LACKING_WORDS
    is_plain = not numbers(part) - numbers(asked)
    return f"{_LACKING} {part}." if is_asked and is_short and is_plain else _LACKING_THE_REST


def _cut(text: str, most_words: int) -> str:
    return text if len(text.split()) <= most_words else first_words(text, most_words).rstrip() + "…"
