"""Assembles an answer's text and citations, within the limits of length."""

import re

from studybot.answering.alignment import Quote
from studybot.text.links import link_to
from studybot.text.words import content_stems
from studybot.types import Answer, Citation

ANSWER_WORDS = 80
MOST_SENTENCES = 3
_LEAST_TRIMMED_WORDS = 12
_BRACKETED_NUMBERS = re.compile(r"\[(\s*\d[\d\s,;–-]*)\]")


def without_markers(text: str) -> str:
    """A source's own [1] must not pass for one of ours."""
    return _BRACKETED_NUMBERS.sub(lambda match: f"({match[1].strip().replace(' ,', ',')})", text)


def citation_of(number: int, quote: Quote) -> Citation:
    first = quote.sentences[0]
    speakers = dict.fromkeys(filter(None, (sentence.location.speaker for sentence in quote.sentences)))
    return Citation(
        n=number,
        source=quote.passage.source,
        quote=quote.text,
        location=first.location.model_copy(update={"speaker": " and ".join(speakers) or None}),
        highlighted=any(sentence.highlighted for sentence in quote.sentences),
        url=link_to(first.url, first.location),
    )


class CitedAnswer:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._quotes: list[Quote] = []
        self._said: set[str] = set()
        self._verdict = ""

    @property
    def is_empty(self) -> bool:
        return not self._pieces

    @property
    def is_full(self) -> bool:
        return len(self._pieces) >= MOST_SENTENCES or self._room < _LEAST_TRIMMED_WORDS

    @property
    def _room(self) -> int:
        return ANSWER_WORDS - len(("".join(self._pieces) or self._verdict).split())

    def fits(self, sentence: str, quotes: list[Quote]) -> bool:
        return len(sentence.split()) + len(quotes) <= self._room

    def cites(self, quote: Quote) -> bool:
        return any(cited.holds(quote) for cited in self._quotes)

    def repeats(self, sentence: str) -> bool:
        stems = set(content_stems(sentence))
        unsaid = stems - self._said
        return len(unsaid) <= 0.2 * len(stems) and not any(term[0].isdigit() for term in unsaid)

    def open_with(self, verdict: bool | None) -> None:
        """It goes out with the first sentence, whose citation stands for both."""
        self._verdict = {True: "Yes. ", False: "No. ", None: ""}[verdict]

    def add(self, sentence: str, quotes: list[Quote]) -> str:
        """Returns the new piece of the answer's text."""
        markers = " ".join(f"[{number}]" for number in dict.fromkeys(map(self._number, quotes)))
        body = without_markers(" ".join(sentence.split())).rstrip(" .,;:")
        self._pieces.append(f"{' ' if self._pieces else self._verdict}{body} {markers}.")
        self._said.update(content_stems(sentence))
        return self._pieces[-1]

    def add_verbatim(self, quote: Quote) -> list[str]:
        """As much of the quote as fits, in quotation marks. Only an opening sentence is ever cut short."""
        running = all(sentence.kind in ("prose", "speech") for sentence in quote.sentences)
        texts = [sentence.text for sentence in quote.sentences]
        pieces = []
        for text in texts if running else [" / ".join(texts)]:
            words = text.rstrip(".,;:").split()
            if self.is_full or (len(words) >= self._room and not self.is_empty):
                break
            if len(words) >= self._room:
                words = [*words[: self._room - 2], "…"]
            if not self.repeats(text):
                pieces.append(self.add(f"“{' '.join(words)}”", [quote]))
        return pieces

    def finish(self) -> Answer:
        citations = [citation_of(number, quote) for number, quote in enumerate(self._quotes, start=1)]
        return Answer(status="answered", answer="".join(self._pieces), citations=citations)

    def _number(self, quote: Quote) -> int:
        for number, cited in enumerate(self._quotes, start=1):
            if cited.holds(quote):
                return number
        self._quotes.append(quote)
        return len(self._quotes)
