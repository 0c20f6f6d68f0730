"""One question with its answer and sources. Users' text goes in as `Content`, so it is never markup."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Static

from studybot.types import Answer, AnswerEvent, AnswerPiece, Citation, PassagesFound, Sourced


class Exchange(VerticalGroup):
    def __init__(self, question: str) -> None:
        super().__init__()
        self.question = question
        self._written = ""
        self._answer = Static("Waiting its turn…", classes="answer pending")

    def compose(self) -> ComposeResult:
        yield Static(Content(self.question), classes="question")
        yield self._answer

    def start(self) -> None:
        self._answer.update("Searching…")

    def show(self, event: AnswerEvent) -> None:
        if isinstance(event, PassagesFound):
            self._answer.update("Reading the passages…")
        elif isinstance(event, AnswerPiece):
            self._written += event.text
            self._answer.remove_class("pending")
            self._answer.update(Content(self._written).highlight_regex(r"\[\d+\]", style="bold $text-accent"))
        else:
            self._finish(event)

    def fail(self, message: str) -> None:
        self._answer.display = bool(self._written)
        self.mount(Static(Content(message), classes="problem"))
        self.add_class("finished")

    def _finish(self, answer: Answer) -> None:
        if answer.related:
            self.mount(Static("The nearest passages:", classes="aside"))
        self.mount_all(
            [_source(f"[{citation.n}]", citation, citation.quote) for citation in answer.citations]
            + [_source("•", passage, passage.text) for passage in answer.related]
        )
        self.add_class("finished", answer.status)


def _source(label: str, origin: Sourced, text: str) -> Static:
    content = Content.assemble((f"{label} ", "bold $text-accent"), (origin.place, "bold"), "\n", text)
    if isinstance(origin, Citation) and origin.url:
        content = Content.assemble(content, "\n", (origin.url, "underline"))
    return Static(content, classes="source highlighted" if origin.highlighted else "source")
