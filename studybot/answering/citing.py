"""Assembles an answer's text and citations, within the limits of length."""

import re

from studybot.answering.alignment import Quote
from studybot.text.links import link_to
from studybot.text.words import content_stems
from studybot.types import Answer, AnswerPiece, Citation

BRIEF_WORDS, FULL_WORDS = 80, 250
MOST_SENTENCES = 3
MARKER = re.compile(r" \[\d+\]")
_LEAST_TRIMMED_WORDS = 12
_BRACKETED_NUMBERS = re.compile(r"(?<![\w\])])\[(\s*\d[\d\s,;–-]*)\]")


def without_markers(text: str) -> str:
    """A source's own [1] must not pass for one of ours. But items[0] is code, and stays."""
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
    """It is written a part at a time, and is at first one part. What the student `knows` counts as said."""

    def __init__(
        self, most_words: int = BRIEF_WORDS, most_sentences: int = MOST_SENTENCES, knows: str = ""
    ) -> None:
        self._pieces: list[str] = []
        self._quotes: list[Quote] = []
        self._said = set(content_stems(knows))
        self._opening = ""
        self._most_words, self._most_sentences, self._part_start = most_words, most_sentences, 0

    @property
    def is_empty(self) -> bool:
        """Of the part in hand."""
        return len(self._pieces) == self._part_start

    @property
    def is_full(self) -> bool:
        return (
            len(self._pieces) - self._part_start >= self._most_sentences or self.room < _LEAST_TRIMMED_WORDS
        )

    @property
    def room(self) -> int:
        """In words."""
        return self._most_words - len("".join([*self._pieces[self._part_start :], self._opening]).split())

    def start_part(self, most_words: int, most_sentences: int) -> None:
        self._most_words, self._most_sentences = most_words, most_sentences
        self._part_start, self._opening = len(self._pieces), ""

    def fits(self, sentence: str, quotes: list[Quote]) -> bool:
        return len(sentence.split()) + sum(len(quote.with_header()) for quote in quotes) <= self.room

    def cites(self, quote: Quote) -> bool:
        return any(cited.holds(quote) for cited in self._quotes)

    def repeats(self, sentence: str) -> bool:
        stems = set(content_stems(sentence))
        unsaid = stems - self._said
        return len(unsaid) <= 0.2 * len(stems) and not any(term[0].isdigit() for term in unsaid)

    def open_with(self, verdict: bool | None) -> None:
        """It goes out with the next sentence, whose citation stands for both."""
        self._opening += {True: " Yes.", False: " No.", None: ""}[verdict]

    def new_line(self, label: str = "") -> None:
        """The next sentence opens a line, after a label such as "-" or "2."."""
        self._opening = f"\n{label}"

    def add(self, sentence: str, quotes: list[Quote]) -> AnswerPiece:
        known = len(self._quotes)
        numbers = dict.fromkeys(self._number(one) for quote in quotes for one in quote.with_header())
        markers = " ".join(f"[{number}]" for number in numbers)
        self._said.update(content_stems(sentence))
        text = self._append(without_markers(" ".join(sentence.split())).rstrip(" .,;:") + f" {markers}.")
        return AnswerPiece(text=text, citations=tuple(self._citations(known)) or None)

    def add_remark(self, text: str) -> AnswerPiece:
        """For words of our own, which claim nothing and so cite nothing."""
        return AnswerPiece(text=self._append(text))

    def add_verbatim(self, quote: Quote) -> list[AnswerPiece]:
        """As much of the quote as fits, in quotation marks. Only an opening sentence is ever cut short."""
        running = all(sentence.kind in ("prose", "speech") for sentence in quote.sentences)
        texts = [sentence.text for one in filter(None, [quote.header, quote]) for sentence in one.sentences]
        pieces = []
        for text in texts if running else [" / ".join(texts)]:
            words = text.rstrip(".,;:").split()
            if self.is_full or (len(words) >= self.room and not self.is_empty):
                break
            if len(words) >= self.room:
                words = [*words[: self.room - 1 - len(quote.with_header())], "…"]
            if not self.repeats(text):
                pieces.append(self.add(f"“{' '.join(words)}”", [quote]))
        return pieces

    @property
    def cites_nothing(self) -> bool:
        return not self._quotes

    def finish(self) -> Answer:
        return Answer(status="answered", answer="".join(self._pieces), citations=self._citations())

    def _append(self, text: str) -> str:
        piece = f"{self._opening}{text}" if self._opening.endswith("\n") else f"{self._opening} {text}"
        self._pieces.append(piece if self._pieces else piece.lstrip())
        self._opening = ""
        return self._pieces[-1]

    def _citations(self, after: int = 0) -> list[Citation]:
        return [citation_of(number, quote) for number, quote in enumerate(self._quotes[after:], after + 1)]

    def _number(self, quote: Quote) -> int:
        for number, cited in enumerate(self._quotes, start=1):
            if cited.holds(quote):
                return number
        self._quotes.append(quote)
        return len(self._quotes)
