"""Assembles an answer's text and citations, within the limits of length."""

import itertools
from collections.abc import Iterator

from studybot.answering.alignment import QUOTE_WORDS, Quote
from studybot.text.links import link_to
from studybot.text.quoting import (
    MARKER,
    ends_in_code,
    first_words,
    holds_code,
    quotation,
    with_markers,
    without_markers,
)
from studybot.text.spans import spans
from studybot.text.words import content_stems
from studybot.types import Answer, AnswerPiece, Citation, Sentence

__all__ = [
    "BRIEF_WORDS",
    "FULL_WORDS",
    "MARKER",
    "MOST_SENTENCES",
    "CitedAnswer",
    "citation_of",
    "first_words",
    "without_markers",
]

BRIEF_WORDS, FULL_WORDS = 80, 250
MOST_SENTENCES = 3
_LEAST_TRIMMED_WORDS = 12


def citation_of(number: int, quote: Quote) -> Citation:
    first = quote.sentences[0]
    speakers = dict.fromkeys(filter(None, (sentence.location.speaker for sentence in quote.sentences)))
    return Citation(
        n=number,
        source=quote.passage.source,
        quote=quote.text.rstrip("\n"),
        location=first.location.model_copy(update={"speaker": " and ".join(speakers) or None}),
        highlighted=any(sentence.highlighted for sentence in quote.sentences),
        url=link_to(first.url, first.location),
        has_code=holds_code(quote.sentences),
    )


class CitedAnswer:
    """It is written a part at a time, and is at first one part. What the student `knows` counts as said."""

    def __init__(
        self, most_words: int = BRIEF_WORDS, most_sentences: int = MOST_SENTENCES, knows: str = ""
    ) -> None:
        self._pieces: list[str] = []
        self._quotes: list[Quote] = []
        self._said = set(content_stems(knows))
        self._knows, self._opening, self._follows_code = knows, "", False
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

    @property
    def words(self) -> int:
        return len("".join(self._pieces).split())

    def start_part(self, most_words: int, most_sentences: int) -> None:
        self._most_words, self._most_sentences = most_words, most_sentences
        self._part_start, self._opening = len(self._pieces), ""

    def fits(self, sentence: str, quotes: list[Quote]) -> bool:
        return len(sentence.split()) + sum(len(quote.with_header()) for quote in quotes) <= self.room

    def cites(self, quote: Quote) -> bool:
        return any(cited.holds(quote) for cited in self._quotes)

    def cites_from(self, source: str) -> bool:
        return any(cited.passage.source == source for cited in self._quotes)

    def has_told(self, quote: Quote) -> bool:
        """Citing it for a part of what it says is not enough."""
        stems = set(content_stems(quote.text))
        return not stems - self._said or (self.cites(quote) and 2 * len(stems - self._said) < len(stems))

    def repeats(self, sentence: str) -> bool:
        """Code and formulas differ by their signs and spaces, so they are compared as written."""
        if not all(self._has_shown(span.content) for span in spans(sentence)):
            return False
        stems = set(content_stems(sentence))
        unsaid = stems - self._said
        return len(unsaid) <= 0.2 * len(stems) and not any(term[0].isdigit() for term in unsaid)

    def open_with(self, verdict: str) -> None:
        """It goes out with the next sentence, whose citation stands for both."""
        self._opening += f" {verdict}"

    def new_line(self, label: str = "") -> None:
        """The next sentence opens a line, after a label such as "-" or "2."."""
        self._opening = f"\n{label}"

    def add(self, sentence: str, quotes: list[Quote]) -> AnswerPiece:
        """A copy of a line of code gives way to its whole block, and to nothing once that has been shown."""
        if not (line := _line_copied(sentence, quotes)):
            return self._add(sentence.strip(), quotes)
        if self.cites(line) and self._has_shown(f"\n{line.text.rstrip()}"):
            return AnswerPiece(text="")
        block = _block_round(line)
        fits = len(block.text.split()) <= QUOTE_WORDS and self.fits(quotation(block.sentences), [block])
        code = block if fits else line
        return self._add(quotation(code.sentences, self.room - 1), [code])

    def add_as_written(self, text: str, quotes: list[Quote]) -> AnswerPiece:
        """Nothing is added to it but its markers."""
        return self._add(text, quotes, adds_stop=False)

    def add_remark(self, text: str) -> AnswerPiece:
        """For words of our own, which claim nothing and so cite nothing."""
        return AnswerPiece(text=self._append(text))

    def add_verbatim(self, quote: Quote) -> list[AnswerPiece]:
        """As much of the quote as fits. Only an opening sentence or block is ever cut short."""
        pieces = []
        for sentences in _set_together(quote):
            if self.is_full or not (self.is_empty or self.fits(quotation(sentences), [quote])):
                break
            if not self.repeats(quotation(sentences)):
                pieces.append(self._add(quotation(sentences, self.room - len(quote.with_header())), [quote]))
        return pieces

    def add_quoted(self, quote: Quote) -> list[AnswerPiece]:
        """All of it under one marker, if it fits."""
        text = quotation([*(quote.header.sentences if quote.header else ()), *quote.sentences])
        return [self._add(text, [quote])] if self.fits(text, [quote]) else []

    @property
    def cites_nothing(self) -> bool:
        return not self._quotes

    def finish(self) -> Answer:
        return Answer(status="answered", answer="".join(self._pieces), citations=self._citations())

    def _add(self, text: str, quotes: list[Quote], adds_stop: bool = True) -> AnswerPiece:
        known = len(self._quotes)
        numbers = dict.fromkeys(self._number(one) for quote in quotes for one in quote.with_header())
        self._said.update(content_stems(text))
        piece = self._append(text, "".join(f" [{number}]" for number in numbers), adds_stop)
        return AnswerPiece(text=piece, citations=tuple(self._citations(known)) or None)

    def _append(self, text: str, markers: str = "", adds_stop: bool = False) -> str:
        opening = self._opening
        if self._follows_code and not opening.startswith("\n"):
            opening = f"\n{opening.lstrip()}"
        self._follows_code = ends_in_code(text)
        gap = "" if opening.endswith("\n") else "\n" if self._follows_code and text[0] == "`" else " "
        piece = opening + gap + text
        piece = with_markers(without_markers(piece if self._pieces else piece.lstrip()), markers, adds_stop)
        self._pieces.append(piece)
        self._opening = ""
        return piece

    def _has_shown(self, text: str) -> bool:
        return without_markers(text) in "".join([self._knows, *self._pieces])

    def _citations(self, after: int = 0) -> list[Citation]:
        return [citation_of(number, quote) for number, quote in enumerate(self._quotes[after:], after + 1)]

    def _number(self, quote: Quote) -> int:
        for number, cited in enumerate(self._quotes, start=1):
            if cited.holds(quote):
                return number
        self._quotes.append(quote)
        return len(self._quotes)


def _set_together(quote: Quote) -> Iterator[list[Sentence]]:
    """Running text goes a sentence at a time, and a table or a block of code as one."""
    header = quote.header.sentences if quote.header else []
    for _, run in itertools.groupby([*header, *quote.sentences], lambda one: holds_code([one])):
        sentences = list(run)
        is_running = all(sentence.kind in ("prose", "speech") for sentence in sentences)
        yield from ([sentence] for sentence in sentences) if is_running else [sentences]


def _is_of_a_listing(sentence: Sentence) -> bool:
    """Lines that have no number are a drawing's labels, a PDF's table or what a program printed."""
    return sentence.kind == "code" or (sentence.kind == "lines" and sentence.location.line is not None)


def _line_copied(sentence: str, quotes: list[Quote]) -> Quote | None:
    def bare(text: str) -> str:
        return "".join(text.split()).rstrip(".").strip("`")

    lines = (one for quote in quotes for one in quote.each_sentence() if _is_of_a_listing(one.sentences[0]))
    return next((line for line in lines if bare(line.text) == bare(sentence)), None)


def _block_round(line: Quote) -> Quote:
    sentences, kind = line.passage.sentences, line.sentences[0].kind
    others = [at for at, sentence in enumerate(sentences) if sentence.kind != kind]
    start = max((at + 1 for at in others if at < line.start), default=0)
    return Quote(line.passage, start, min((at for at in others if at > line.start), default=len(sentences)))
