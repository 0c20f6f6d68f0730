"""Each experiment's controls, and what it shows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, ScrollableContainer
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label, Select, Static, TabPane
from textual.worker import get_current_worker

from studybot.errors import InputError, StudybotError
from studybot.lab import views
from studybot.text.questions import checked_question
from studybot_tui.background import StoppedError, in_background
from studybot_tui.open_course import OpenCourse

Progress = Callable[[str, float], None]


class Outcome(NamedTuple):
    view: Callable[[int | None, int | None], RenderableType]  # for a layer and a head
    counts: tuple[int, int] | None = None  # of layers and heads, if there are any to choose
    opens_on: tuple[int, int] = (0, 0)


class Pane(TabPane):
    HINT = ""

    def __init__(self, course: OpenCourse) -> None:
        name = type(self).__name__.removesuffix("Pane")
        super().__init__("BERT" if name == "Bert" else name, id=name.lower())
        self.course, self._outcome, self._chosen = course, Outcome(lambda *_: ""), {"layer": 0, "head": 0}
        self._output = Static(self.HINT, classes="output")
        self.scroller = ScrollableContainer(self._output)

    @property
    def counts(self) -> tuple[int, int] | None:
        return self._outcome.counts

    def controls(self) -> list[list[Widget]]:
        return []

    def experiment(self, typed: dict[str, str], progress: Progress) -> Outcome:
        """Runs in the background. `typed` has each control's value by its name."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from (HorizontalGroup(*row) for row in self.controls())
        yield self.scroller

    def on_input_submitted(self) -> None:
        self.run()

    def step(self, unit: str) -> None:
        """0 stands for the mean of all."""
        if self.counts:
            self._chosen[unit] = (self._chosen[unit] + 1) % (self.counts[unit == "head"] + 1)
            self._draw()

    @work(exclusive=True)
    async def run(self) -> None:
        typed = {box.name or "": box.value.strip() for box in self.query(Input)}
        typed |= {choice.name or "": str(choice.value) for choice in self.query(Select)}
        worker = get_current_worker()

        def progress(text: str, share: float) -> None:
            if worker.is_cancelled:
                raise StoppedError
            self.call_later(self._output.update, Content(f"{share:.0%}  {text}"))

        def in_turn() -> Outcome:
            with self.course.lab_turn:
                return self.experiment(typed, progress)

        self._output.update("Working. The first run loads a model, and may download it.")
        self.remove_class("done")
        try:
            self._outcome = await in_background(in_turn)
            self._chosen = dict(zip(("layer", "head"), self._outcome.opens_on, strict=True))
        except StudybotError as error:
            self._outcome = Outcome(partial(_explained, str(error)))
        self.call_later(self._draw)  # behind any report of progress

    def _draw(self) -> None:
        self._output.update(self._outcome.view(self._chosen["layer"] or None, self._chosen["head"] or None))
        self.add_class("done")
        self.refresh_bindings()


def _explained(problem: str, *_: object) -> RenderableType:
    return Text(problem, "red")


def _box(name: str, value: str = "", placeholder: str = "") -> Input:
    return Input(value, placeholder, name=name, compact=True, classes=name)


def _choice(name: str, *values: str) -> Select[str]:
    return Select([(value, value) for value in values], allow_blank=False, name=name, compact=True)


class AttentionPane(Pane):
    HINT = "Which tokens look at which? Enter runs it. For “an answer”, type a question about your course."

    def controls(self) -> list[list[Widget]]:
        sentence = _box("text", "The cat ignored the milk because it was sour.")
        return [[sentence, Label("in"), _choice("model", "our decoder", "BERT", "an answer")]]

    def experiment(self, typed: dict[str, str], progress: Progress) -> Outcome:
        if typed["model"] == "an answer":
            read = self.course.experiments().answer_attention(typed["text"])
            return Outcome(partial(views.answer_attention, read), (len(read.weights), len(read.weights[0])))
        result = self.course.experiments().attention(typed["text"], typed["model"] == "BERT")
        counts = len(result.weights), len(result.weights[0])
        return Outcome(partial(views.attention, result), counts, views.most_telling_head(result))


class TransformerPane(Pane):
    HINT = "Train the paper's encoder-decoder from nothing, in about a minute. Enter starts it."

    def controls(self) -> list[list[Widget]]:
        return [
            [
                _box("text", placeholder="A text to translate, such as 3rd of May 1998"),
                _choice("norm", "post-norm", "pre-norm"),
            ],
            [
                _box("pairs", placeholder="A file of sentence pairs, if not dates"),
                Label("steps"),
                _box("steps", "1200"),
            ],
        ]

    def experiment(self, typed: dict[str, str], progress: Progress) -> Outcome:
        from studybot.lab.translating import train_transformer

        if not (typed["steps"].isdecimal() and int(typed["steps"])):
            raise InputError("The steps must be a whole number above 0.", "1200 take about a minute.")
        pairs = Path(typed["pairs"]).expanduser() if typed["pairs"] else None
        is_pre = typed["norm"] == "pre-norm"
        run = train_transformer(
            "pre" if is_pre else "post", pairs, typed["text"] or None, int(typed["steps"]), progress
        )
        weights = run.attentions["cross-attention"].weights
        return Outcome(
            partial(views.transformer, run, width=self.size.width - 4), (len(weights), len(weights[0]))
        )


class SamplePane(Pane):
    HINT = (
        "How is the next token drawn? Give logits, or a text for the decoder to go on with, and press Enter."
    )

    def controls(self) -> list[list[Widget]]:
        knobs = [
            Label("temperature"),
            _box("temperature", "1"),
            Label("top-k"),
            _box("top_k"),
            Label("top-p"),
            _box("top_p"),
        ]
        return [[_box("text", "2, 1, 0, -1")], knobs]

    def experiment(self, typed: dict[str, str], progress: Progress) -> Outcome:
        try:
            temperature = float(typed["temperature"].replace(",", ".") or 1)
            top_k = int(typed["top_k"]) if typed["top_k"] else None
            top_p = float(typed["top_p"].replace(",", ".")) if typed["top_p"] else None
        except ValueError as error:
            raise InputError(
                "One of those is not a number.", "Try 0.5, 2 and 0.9, or leave them empty."
            ) from error
        result = self.course.experiments().next_token(typed["text"], temperature, top_k, top_p)
        return Outcome(lambda *_: views.next_token(result))


class BertPane(Pane):
    HINT = (
        "See BERT's tokens, its guesses for each mask, and whether the second sentence follows. Press Enter."
    )

    def controls(self) -> list[list[Widget]]:
        return [
            [_box("text", "The students revised for their [MASK].")],
            [_box("second", "It was the next morning.")],
        ]

    def experiment(self, typed: dict[str, str], progress: Progress) -> Outcome:
        from studybot.lab.bert import read_with_bert

        result = read_with_bert(
            checked_question(typed["text"]), typed["second"] and checked_question(typed["second"])
        )
        return Outcome(lambda *_: views.bert(result))


class CachePane(Pane):
    HINT = "How long does the next token take, with and without the KV cache? Ctrl+R measures it."

    def experiment(self, typed: dict[str, str], progress: Progress) -> Outcome:
        result = self.course.experiments().cache(progress)
        return Outcome(lambda *_: views.cache(result, self.size.width - 4))


PANES: list[type[Pane]] = [AttentionPane, TransformerPane, SamplePane, BertPane, CachePane]
