"""Reviewing flashcards."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import ClassVar

from fsrs import Rating
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Footer, Static

from studybot.revision.anki import export_anki
from studybot.revision.cards import EVERYTHING, Card, Deck, Scope
from studybot.revision.clozes import BLANK
from studybot.text.counts import counted
from studybot.text.readable_maths import readable
from studybot_tui.exchange import with_markers
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.dialogs import ContextDialog, TextDialog, path_asked

_LEARN_AHEAD = timedelta(minutes=2)  # so that a card just missed isn't waited for


class CardsScreen(SideScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "reveal", "Show", key_display="space"),
        *(Binding(str(rating.value), f"rate({rating.value})", rating.name) for rating in Rating),
        Binding("s", "source", "Source"),
        Binding("c", "change", "Change"),
        Binding("d", "drop", "Drop"),
        Binding("u", "undrop", "Undo drop"),
        Binding("t", "topic", "Topic"),
        Binding("e", "export", "Anki"),
    ]

    def __init__(self, course: OpenCourse, scope: Scope = EVERYTHING) -> None:
        super().__init__(course, "Cards")
        self._scope = scope
        self.card: Card | None = None
        self._dropped: Card | None = None
        self._is_revealed, self._face = False, Static(id="card")

    def compose(self) -> ComposeResult:
        yield from (self.bar, VerticalScroll(self._face, id="table"), Footer(compact=True))

    def on_mount(self) -> None:
        self.say("making cards")
        self._go_on(lambda _: self.course.saved_work().refresh_cards(scope=self._scope))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs = {
            "reveal": self.card and not self._is_revealed,
            "rate": self._is_revealed,
            "source": self._is_revealed,
            "change": self._is_revealed,
        }
        return bool((needs | {"drop": self.card, "undrop": self._dropped}).get(action, True))

    def action_reveal(self) -> None:
        self._is_revealed = True
        self._draw()

    def action_rate(self, rating: int) -> None:
        if card := self._take():
            self._go_on(lambda deck: deck.review(card.id, Rating(rating), datetime.now(UTC)))

    def action_drop(self) -> None:
        if card := self._take():
            self._dropped = card
            self._go_on(lambda deck: deck.drop(card.id))

    def action_undrop(self) -> None:
        card, self._dropped = self._dropped, None
        if card:
            self._go_on(lambda deck: deck.drop(card.id, dropped=False))

    def action_source(self) -> None:
        if self.card:
            self.app.push_screen(ContextDialog(self.course, self.card.citations[0]))

    @work
    async def action_topic(self) -> None:
        dialog = TextDialog("Cards on which topic? Leave it empty for all", self._scope.topic)
        if typed := await self.app.push_screen_wait(dialog):
            self._scope = self._scope._replace(topic=typed[0])
            self.on_mount()

    @work
    async def action_change(self) -> None:
        if not (card := self.card):
            return
        title = "The sentence, and the words to hide" if card.is_cloze else "The question, and its answer"
        typed = [card.text, card.answer]
        while typed := await self.app.push_screen_wait(TextDialog(title, *typed)):
            if changed := await self.attempt(lambda: self.course.saved_work().deck.edit(card.id, *typed)):
                self.card = changed
                self.say("changed")
                self._draw()
                return

    @work
    async def action_export(self) -> None:
        def export(path: Path) -> Path:
            saved_work = self.course.saved_work()
            export_anki(saved_work.deck.cards(), saved_work.name, path)
            return path

        path = await path_asked(self.app, "Export the cards for Anki", "studybot.apkg")
        if path and await self.attempt(partial(export, path)):
            self.notify(f"Wrote {path}", markup=False)

    def _take(self) -> Card | None:
        """So that a second key press can't rate it twice."""
        card, self.card, self._is_revealed = self.card, None, False
        return card

    @work
    async def _go_on(self, change: Callable[[Deck], object]) -> None:
        def changed() -> list[Card]:
            change(deck := self.course.saved_work().deck)
            return deck.cards(self._scope)

        if (cards := await self.attempt(changed)) is None:
            return
        now = datetime.now(UTC)
        due = [card for card in cards if card.due <= now + _LEARN_AHEAD]
        # Those already begun come before new ones, and those not quite due come last.
        self.card = min(due, key=lambda card: (card.due > now, not card.reviews, card.due), default=None)
        self._is_revealed = False
        scope = ", ".join(filter(None, [self._scope.topic, *self._scope.sources]))
        self.say(f"{len(due)} due of {counted(len(cards), 'card')}" + f" on {scope}" * bool(scope))
        self._draw()
        if not cards:
            self._face.update("There are no cards yet. Ctrl+S saves an answer as one.")
        elif not due:
            next_due = min(card.due for card in cards).astimezone()
            self._face.update(f"That is all for now. The next is due on {next_due:%d %b at %H:%M}.")

    def _draw(self) -> None:
        self.refresh_bindings()
        if not (card := self.card):
            return
        parts: list[Content | str | tuple[str, str]] = (
            [(f"{card.topic}\n\n", "$text-muted")] if card.topic else []
        )
        if card.is_cloze:
            gap = Content.styled(readable(card.answer) if self._is_revealed else BLANK, "bold $text-accent")
            parts.append(gap.join(Content(part) for part in readable(card.front).split(BLANK)))
        else:
            parts.append((card.text, "bold"))
            if self._is_revealed:
                parts += ["\n\n", with_markers(card.answer)]
        if self._is_revealed:
            places = "\n".join(f"[{citation.n}] {citation.place}" for citation in card.citations)
            parts.append((f"\n\n{places}", "$text-muted"))
        self._face.update(Content.assemble(*parts))
