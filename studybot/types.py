"""The values that pass between the parts. Those that `studybot` exports are also the API's JSON."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, SerializerFunctionWrapHandler, model_serializer

Detail = Literal["brief", "full", "auto"]
Verdict = Literal["right", "partly", "wrong", "unsure"]
Region = tuple[float, float, float, float]  # left, top, right and bottom, in shares of a page or slide


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class _Sparse(Value):
    # No return annotation: pydantic would publish it as the schema in place of the fields.
    @model_serializer(mode="wrap")
    def _omit_unknown(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        fields: dict[str, Any] = serialize(self)
        return {name: value for name, value in fields.items() if value is not None}


class Location(_Sparse):
    """Where text stands in its file. Counts start at 1; the JSON holds only what applies."""

    page: int | None = None
    slide: int | None = None
    cell: int | None = None
    line: int | None = None
    seconds: float | None = None
    speaker: str | None = None
    heading: str | None = None
    recognised: bool | None = None  # true for text that OCR made out in a picture
    figure: Region | None = None  # where the figure stands that the text is the caption or the labels of

    def __str__(self) -> str:
        counts = {"page": self.page, "slide": self.slide, "cell": self.cell, "line": self.line}
        parts = [f"{unit} {count}" for unit, count in counts.items() if count is not None]
        if self.seconds is not None:
            minutes, seconds = divmod(int(self.seconds), 60)
            hours, minutes = divmod(minutes, 60)
            parts.append(f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}")
        if self.speaker:
            parts.append(f"speaker {self.speaker}" if len(self.speaker) == 1 else self.speaker)
        if self.heading:
            parts.append(f"“{self.heading}”")
        if self.figure:
            parts.append("figure")
        if self.recognised:
            parts.append("recognised text")
        return ", ".join(parts)


BlockKind = Literal["prose", "speech", "heading", "columns", "row", "lines", "code"]


class Block(Value):
    """A piece of a file, in reading order.

    `prose` and `speech` are split into sentences; one that has no full stop runs on into the next block
    if that `continues` it. `columns` is a table's header and `row` one of its rows, with cells joined by
    " | ". `lines` (program output, diagram labels) and `code` are split at line ends.
    """

    text: str
    location: Location = Location()
    highlighted: bool = False
    kind: BlockKind = "prose"
    continues: bool = False
    is_note: bool = False  # a slide's speaker notes
    url: str | None = None  # of its source, where that is not the document's own

    def under(self, heading: str | None) -> "Block":
        return self.model_copy(update={"location": self.location.model_copy(update={"heading": heading})})


class Document(Value):
    blocks: list[Block]
    title: str | None = None
    url: str | None = None
    warnings: list[str] = []


class Sentence(Value):
    """The least that can be quoted: a sentence, a table row or a line."""

    text: str
    location: Location = Location()
    highlighted: bool = False
    kind: BlockKind = "prose"
    url: str | None = None


class Passage(Value):
    """Sentences that follow one another in a source, under one heading."""

    source: str
    context: str  # the title, the heading and a table's header: what the sentences are about
    sentences: list[Sentence]

    @property
    def text(self) -> str:
        return join_sentences(self.sentences)

    @property
    def spoken_text(self) -> str:
        """The text as the models read it, with the speaker's name before each turn."""
        return join_sentences(self.sentences, name_speakers=True)

    @property
    def highlighted(self) -> bool:
        return any(sentence.highlighted for sentence in self.sentences)


def join_sentences(sentences: list[Sentence], name_speakers: bool = False) -> str:
    """Running text is joined by spaces; rows, lines and list items with no full stop keep a line each."""
    text, was_running, speaker = "", True, None
    for sentence in sentences:
        is_running = sentence.kind in ("prose", "speech")
        if name_speakers and sentence.location.speaker not in (None, speaker):
            speaker = sentence.location.speaker
            text += f"\n{speaker}: {sentence.text}"
        else:
            text += (" " if was_running and is_running else "\n") + sentence.text
        was_running = sentence.kind == "speech" or (
            is_running and sentence.text.rstrip("\"'”’)]")[-1:] in ".?!,;:"
        )
    return text[1:]


class ExtractedBlock(Value):
    text: str
    location: Location
    highlighted: bool


class Extraction(Value):
    blocks: list[ExtractedBlock]


class Sourced(Value):
    source: str
    location: Location
    highlighted: bool

    @property
    def place(self) -> str:
        """For people to read, such as "paper.pdf, page 4, highlighted"."""
        return ", ".join(filter(None, [self.source, str(self.location), "highlighted" * self.highlighted]))


class SearchResult(Sourced):
    text: str
    score: float
    url: str | None = None
    excerpt: str | None = None  # under a decline: the lines of `text` that come nearest to the question
    has_code: bool = False  # it holds lines of code or output, so it is shown as written and never typeset
    taken_as: str | None = None  # the query, where Studybot took it otherwise than it was typed


class SearchResults(Value):
    results: list[SearchResult]


class Hit(Value):
    passage: Passage
    score: float


class Citation(Sourced):
    n: int
    quote: str
    url: str | None = None
    has_code: bool = False  # it holds lines of code or output, so it is shown as written and never typeset


class Answer(Value):
    status: Literal["answered", "declined"]
    answer: str
    citations: list[Citation] = []
    related: list[SearchResult] = []
    taken_as: str | None = None  # the question, where Studybot took it otherwise than it was typed


class QuizQuestion(Value):
    question: str
    answer: str
    citations: list[Citation]
    taken_as: str | None = None  # the topic, where Studybot took it otherwise than it was typed


class Quiz(Value):
    questions: list[QuizQuestion]


class Mark(Value):
    """What Studybot makes of a student's reply. The feedback holds the course's own answer."""

    verdict: Verdict
    feedback: str
    citations: list[Citation]


class Turn(Value):
    """An earlier question and its answer."""

    question: str
    answer: str = ""


class PassagesFound(Value):
    """A stream's first event."""

    question: str  # as it was taken, which for a follow-up brings in its subject
    passages: list[SearchResult]


class AnswerPiece(_Sparse):
    """Text that has passed the support check. The pieces of a stream add up to `Answer.answer`."""

    text: str
    citations: tuple[Citation, ...] | None = None  # those that no earlier piece has cited
    progress: float | None = None  # of slow work, such as a summary: the share that is done


class ErrorDetail(Value):
    message: str
    remedy: str


class ErrorReply(Value):
    error: ErrorDetail

    @classmethod
    def of(cls, message: str, remedy: str) -> "ErrorReply":
        return cls(error=ErrorDetail(message=message, remedy=remedy))


AnswerEvent = PassagesFound | AnswerPiece | Answer
# By their names as server-sent events.
EVENT_TYPES: dict[str, type[AnswerEvent | ErrorReply]] = {
    "passages": PassagesFound,
    "piece": AnswerPiece,
    "answer": Answer,
    "error": ErrorReply,
}


class FileProblem(Value):
    source: str
    reason: str


class IndexReport(Value):
    """What one run of indexing did. The first four count files."""

    folder: str
    added: int
    changed: int
    removed: int
    unchanged: int
    passages: int
    embedded: int
    skipped: list[FileProblem]
    warnings: list[FileProblem]


class SourceStatus(Value):
    source: str
    passages: int


class Library(Value):
    sources: list[SourceStatus]
    skipped: list[FileProblem]
    warnings: list[FileProblem]
    ignored: list[str]


class DecoderStatus(Value):
    base: str
    adapter: str | None
    note: str | None = None  # why the small decoder was taken in place of the large one
    url: str | None = None  # the server that questions and passages are sent to, if any


class Status(Value):
    index: str
    folder: str
    sources: list[SourceStatus]
    skipped: list[FileProblem]
    warnings: list[FileProblem]
    ignored: list[str]  # by the course's ignore file
    passages: int
    device: str
    embedder: str
    reranker: str
    decoder: DecoderStatus
