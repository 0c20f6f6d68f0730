"""One question with its answer and sources."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from studybot.revision.open_conversation import Exchange
from studybot.text.quoting import words_and_markers
from studybot.text.readable_maths import readable
from studybot.text.spans import tidy
from studybot.types import Answer, AnswerEvent, AnswerPiece, Citation, PassagesFound, SearchResult

_PREVIEW_CHARACTERS, _PREVIEW_LINES = 220, 4
_MOST_PREVIEWS = 4  # with more citations, their quotes would push the answer off the screen


def with_markers(answer: str) -> Content:
    return Content().join(
        Content.assemble(readable(words), (marker, "bold $text-accent"))
        for words, marker in words_and_markers(answer)
    )


def preview(text: str, has_code: bool) -> str:
    whole = text if has_code else tidy(readable(text))
    shown = "\n".join(whole.split("\n")[:_PREVIEW_LINES])
    if len(shown) > _PREVIEW_CHARACTERS:
        shown = shown[:_PREVIEW_CHARACTERS].rpartition(" ")[0]
    return shown if shown == whole else f"{shown} …"


class Source(Static, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "In context")]

    class Chosen(Message):
        def __init__(self, origin: Citation | SearchResult, context: SearchResult | None) -> None:
            super().__init__()
            self.origin, self.context = origin, context

    def __init__(
        self, origin: Citation | SearchResult, context: SearchResult | None = None, is_brief: bool = False
    ) -> None:
        if isinstance(origin, Citation):
            label, text = f"[{origin.n}]", origin.quote
        else:
            label, text = "•", origin.excerpt or origin.text
        quoted = "" if is_brief else f"\n{preview(text, origin.has_code)}"
        content = Content.assemble((f"{label} ", "bold $text-accent"), (origin.place, "bold"), quoted)
        super().__init__(content, classes="highlighted" if origin.highlighted else "")
        self._origin, self._passage = origin, context

    def on_click(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        self.post_message(self.Chosen(self._origin, self._passage))


class ExchangeView(VerticalGroup):
    def __init__(self, question: str) -> None:
        super().__init__()
        self.question, self.is_finished, self._written = question, False, ""
        self.found = PassagesFound(question=question, passages=[])
        self.answer: Answer | None = None
        self._cited: list[Citation] = []
        self._taken_as = Static(classes="taken")
        self._text = Static("Waiting its turn…", classes="answer pending")
        self._being_read = Static(classes="being-read")

    def compose(self) -> ComposeResult:
        yield from (Static(Content(self.question), classes="question"), self._taken_as, self._text)
        yield self._being_read

    def start(self) -> None:
        self._text.update("Searching…")

    def show(self, event: AnswerEvent) -> None:
        if isinstance(event, PassagesFound):
            self.found = event
            self._taken_as.update(Content(f"Taken as: {event.question}"))
            self._taken_as.display = event.question != self.question
            self._text.update("Reading the passages…")
            if event.passages:
                self._show_being_read(event.passages[0])
            return
        self._written = self._written + event.text if isinstance(event, AnswerPiece) else event.answer
        self._text.remove_class("pending")
        self._text.update(with_markers(self._written))
        if isinstance(event, Answer):
            self._finish(event)
            return
        self._cited += event.citations or ()
        if event.progress:
            self._being_read.update(f"{event.progress:.0%} done. Escape stops it, and what is done is kept.")
            self._being_read.display = True

    def stop(self) -> None:
        """What is written has passed its check, so it stands as the answer."""
        if self._cited:
            self.answer = Answer(status="answered", answer=self._written, citations=self._cited)
        self.end("Stopped.", "aside")

    def restore(self, exchange: Exchange) -> None:
        self.show(exchange.found)
        if exchange.was_stopped:
            self.show(AnswerPiece(text=exchange.answer.answer, citations=tuple(exchange.answer.citations)))
            self.stop()
        else:
            self.show(exchange.answer)

    def end(self, message: str, kind: str) -> None:
        self._text.display, self.is_finished = bool(self._written), True
        self._being_read.display = False
        self.mount(Static(Content(message), classes=kind), *self._sources(self._cited))
        self.add_class("finished")

    def _show_being_read(self, passage: SearchResult) -> None:
        label, text = "Reading this passage (not the answer): ", readable(passage.text, passage.has_code)
        self._being_read.update(Content.assemble((label, "italic"), (passage.place, "bold"), f"\n{text}"))
        self._being_read.display = True

    def _finish(self, answer: Answer) -> None:
        self.answer, self.is_finished = answer, True
        self._being_read.display = False
        if answer.related:
            self.mount(Static("The nearest lines:", classes="aside"))
        self.mount(*self._sources(answer.citations), *(Source(one) for one in answer.related))
        self.add_class("finished", answer.status if answer.citations or answer.related else "remark")

    def _sources(self, citations: list[Citation]) -> list[Source]:
        is_brief = len(citations) > _MOST_PREVIEWS
        return [Source(citation, self._context_of(citation), is_brief) for citation in citations]

    def _context_of(self, citation: Citation) -> SearchResult | None:
        holders = (p for p in self.found.passages if p.source == citation.source and citation.quote in p.text)
        return next(holders, None)
