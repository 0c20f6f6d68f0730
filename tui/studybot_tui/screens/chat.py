"""The main screen: a conversation above, the question below."""

import asyncio
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Footer, Input, OptionList, Static

from studybot.answering.intent import Intent
from studybot.client.own_work import own_plan
from studybot.errors import InputError, StudybotError
from studybot.revision.open_conversation import Conversation, Exchange
from studybot.text.questions import checked_question
from studybot.tutoring.intents import intent_of, topic_of
from studybot.types import AnswerEvent, Turn
from studybot_tui.background import in_background
from studybot_tui.exchange import ExchangeView, Source
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import CourseScreen
from studybot_tui.screens.dialogs import ContextDialog, path_asked

_WELCOME = "Ask a question about your course.\nEvery answer cites its page, line or minute."


class QuestionBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)", "Recall the question before", show=False),
        Binding("down", "recall(1)", "Recall the question after", show=False),
        Binding("tab", "screen.newest_source", "Reach the sources", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(
            placeholder="Ask a question. ↑ recalls one, Tab reaches the sources", select_on_focus=False
        )
        self._asked: list[str] = []
        self._at, self._draft = 0, ""

    def remember(self, *questions: str) -> None:
        self._asked = [earlier for earlier in self._asked if earlier not in questions] + [*questions]
        self._at = len(self._asked)

    def action_recall(self, step: int) -> None:
        if self._at == len(self._asked):
            self._draft = self.value
        self._at = min(max(self._at + step, 0), len(self._asked))
        self.value = [*self._asked, self._draft][self._at]
        self.cursor_position = len(self.value)


class Transcript(VerticalScroll):
    """Keeps the latest exchange in view as it grows, unless the user has scrolled back.

    Textual's anchor would push a short conversation to the bottom, and a long answer's start off the top.
    """

    _followed_to = 0

    def follow(self) -> None:
        self._followed_to = 0
        self.call_after_refresh(self._keep_up)

    def watch_virtual_size(self) -> None:
        # A text that shrinks pulls the view back, which must not pass for the user's scrolling.
        self._followed_to = min(self._followed_to, self.max_scroll_y)
        self.call_after_refresh(self._keep_up)

    def _keep_up(self) -> None:
        views = self.query(ExchangeView)
        if views and self.scroll_y >= min(self._followed_to, self.max_scroll_y):
            self._followed_to = min(views.last().virtual_region.y, self.max_scroll_y)
            self.scroll_to(y=max(self._followed_to, self.scroll_y), animate=False, immediate=True)


class ChatScreen(CourseScreen):
    AUTO_FOCUS = "QuestionBox"
    HELP = (
        "Enter asks. Try “explain …”, “summarise …”, “quiz me on …” or “what should I revise?”. "
        "On a source, Enter shows it in its context."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "to_the_box", "Back", tooltip="from a source to the question box"),
        Binding("escape", "stop", "Stop", tooltip="what is written so far is kept"),
        Binding("ctrl+n", "new", "New conversation", show=False),
        Binding("ctrl+s", "save_card", "Save as a card", show=False),
        Binding("pageup", "page(-1)", "Scroll up", show=False, priority=True),
        Binding("pagedown", "page(1)", "Scroll down", show=False, priority=True),
    ]

    def __init__(self, course: OpenCourse) -> None:
        super().__init__(course, "Studybot")
        self.conversation = Conversation()
        self._waiting: asyncio.Queue[tuple[ExchangeView, Conversation]] = asyncio.Queue()
        self._saving = asyncio.Lock()
        self._suggested: list[str] = []
        self._suggestions = OptionList(id="suggestions")
        self._welcome = Vertical(Static(_WELCOME), self._suggestions, id="welcome")
        self._scroller = Transcript(self._welcome, id="conversation", can_focus=False)
        self._box, self._is_idle = QuestionBox(), False  # idle with the models loaded

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._scroller, self._box, Footer(compact=True))

    def on_mount(self) -> None:
        self.say("loading the models; you can type meanwhile")
        self.call_after_refresh(self._answer_in_turn)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "to_the_box":
            return isinstance(self.focused, Source)
        if action == "stop":
            return any(not view.is_finished for view in self.query(ExchangeView))
        return action != "save_card" or self._in_hand() is not None

    def on_input_changed(self, message: Input.Changed) -> None:
        if self._is_idle:
            self.course.client.typed(message.value)

    async def on_input_submitted(self, message: Input.Submitted) -> None:
        await self._ask(message.value)

    async def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        await self._ask(self._suggested[message.option_index])

    def on_source_chosen(self, message: Source.Chosen) -> None:
        self.app.push_screen(ContextDialog(self.course, message.origin, message.context))

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character and not self._box.has_focus:
            self.set_focus(self._box)
            self._box.insert_text_at_cursor(event.character)

    def action_to_the_box(self) -> None:
        self.set_focus(self._box)

    def action_newest_source(self) -> None:
        if cited := [view for view in self.query(ExchangeView) if view.query(Source)]:
            cited[-1].query(Source).first().focus()
        else:
            self.focus_next()

    def action_page(self, direction: int) -> None:
        self._scroller.scroll_relative(y=direction * (self._scroller.size.height - 2), animate=False)

    def action_stop(self) -> None:
        for view in self.query(ExchangeView):
            if not view.is_finished:
                view.stop()
                self._keep(view, self.conversation, was_stopped=True)
        self.refresh_bindings()

    async def action_new(self) -> None:
        await self.reopen(Conversation())

    @work
    async def action_save_card(self) -> None:
        if (view := self._in_hand()) and (answer := view.answer):
            saved_work = await self.attempt(self.course.saved_work)
            if saved_work is None:
                return
            save = partial(saved_work.deck.save_answer, view.found.question, answer.answer, answer.citations)
            if await self.attempt(save):
                self.notify("Saved as a card.")

    @work
    async def action_export(self) -> None:
        if not self.conversation.exchanges:
            self.notify("There is nothing to export yet.")
            return
        name = f"studybot-{datetime.now():%Y-%m-%d-%H%M}.md"
        path = await path_asked(self.app, "Export the conversation as Markdown", name)
        if path and await self.attempt(partial(self._export, path)):
            self.notify(f"Wrote {path}", markup=False)

    async def reopen(self, conversation: Conversation) -> None:
        self.action_stop()
        await self._scroller.remove_children(ExchangeView)
        self.conversation, self._welcome.display = conversation, not conversation.exchanges
        for exchange in conversation.exchanges:
            await self._scroller.mount(view := ExchangeView(exchange.question))
            view.restore(exchange)
            self._box.remember(exchange.question)
        self._box.focus()
        self._scroller.follow()
        self.refresh_bindings()

    def _export(self, path: Path) -> Path:
        with path.open("x", encoding="utf-8") as file:
            file.write(self.conversation.as_markdown())
        return path

    def _in_hand(self) -> ExchangeView | None:
        """The answer whose source has the focus, or else the latest."""
        answered = [view for view in self.query(ExchangeView) if view.answer and view.answer.citations]
        return next((view for view in answered if view.has_focus_within), answered[-1] if answered else None)

    async def _ask(self, typed: str) -> None:
        try:
            question = checked_question(typed)
        except InputError as error:
            self.notify(str(error), severity="warning", markup=False)
            return
        self._box.clear()
        self._box.remember(question)
        self._box.focus()
        if (wish := intent_of(question)).kind == "quiz":
            self._start_quiz(wish)
            return
        self._welcome.display = False
        self._scroller.follow()
        await self._scroller.mount(view := ExchangeView(question))
        self._waiting.put_nowait((view, self.conversation))
        self.refresh_bindings()

    def _start_quiz(self, wish: Intent) -> None:
        from studybot_tui.screens.quiz import QuizScreen

        topic = "" if wish.lacks_subject else wish.subject
        if wish.subject and not topic and (view := self._in_hand()):  # "quiz me on that"
            topic = topic_of(intent_of(view.found.question).subject)
        self.app.push_screen(QuizScreen(self.course, topic))

    @work
    async def _answer_in_turn(self) -> None:
        await self._suggest()
        summary = await self.attempt(self.course.client.load)
        if summary and (note := await self.attempt(self.course.client.note)):
            self.notify(note, severity="warning", timeout=20, markup=False)
        while True:
            if summary:
                self.say(f"ready · {summary}")
            self._is_idle = bool(summary)
            view, conversation = await self._waiting.get()
            self._is_idle = False
            try:
                # The user may have put the cause right since the last try.
                summary = summary or await in_background(self.course.client.load)
                await self._answer(view, conversation)
            except StudybotError as error:
                if not view.is_finished:
                    view.end(str(error), "problem")
                    self._box.insert_text_at_cursor("" if self._box.value else view.question)
            self.refresh_bindings()

    async def _suggest(self) -> None:
        self._suggested = await self.attempt(self.course.suggestions) or []
        self._suggestions.add_options(Content(question) for question in self._suggested)
        self._suggestions.display, self._suggestions.highlighted = bool(self._suggested), 0

    async def _answer(self, view: ExchangeView, conversation: Conversation) -> None:
        if view.is_finished:
            return
        view.start()
        stream = await in_background(partial(self._reply_to, view.question, conversation.history()))
        while not view.is_finished and (event := await in_background(lambda: next(stream, None))):
            if not view.is_finished:
                view.show(event)
                if view.is_finished:
                    self._keep(view, conversation)

    def _reply_to(self, question: str, history: list[Turn]) -> Iterator[AnswerEvent]:
        plan = own_plan(question, history, self.course.saved_work, "F8 shows every day.")
        return plan or self.course.client.stream(question, history=history)

    def _keep(self, view: ExchangeView, conversation: Conversation, was_stopped: bool = False) -> None:
        if answer := view.answer:
            exchange = Exchange(
                question=view.question, found=view.found, answer=answer, was_stopped=was_stopped
            )
            conversation.exchanges.append(exchange)
            self._save(conversation, exchange)

    @work
    async def _save(self, conversation: Conversation, exchange: Exchange) -> None:
        try:
            async with self._saving:  # in the order that they were asked
                await in_background(
                    lambda: self.course.saved_work().conversations.save(conversation, exchange)
                )
        except (StudybotError, OSError) as error:
            self.notify(f"The conversation was not saved. {error}", severity="warning", markup=False)
