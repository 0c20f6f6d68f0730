"""Reviewing flashcards."""

import asyncio
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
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
from studybot.revision.card_making import DEFAULT_COUNT, new_cards
from studybot.revision.cards import EVERYTHING, Card, Deck, Scope
from studybot.revision.clozes import BLANK
from studybot.revision.scheduling import due_in_order
from studybot.text.counts import counted
from studybot.text.readable_maths import readable
from studybot_tui.exchange import with_markers
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.dialogs import ContextDialog, TextDialog, path_asked

_MORE = 10  # cards


class CardsScreen(SideScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "reveal", "Show", key_display="space"),
        *(Binding(str(rating.value), f"rate({rating.value})", rating.name) for rating in Rating),
        Binding("s", "source", "Source"),
        Binding("c", "change", "Change"),
        Binding("d", "drop", "Drop"),
        Binding("u", "undrop", "Undo drop"),
        Binding("m", "more", "More"),
        Binding("t", "topic", "Topic"),
        Binding("e", "export", "Anki"),
    ]

    def __init__(self, course: OpenCourse, scope: Scope = EVERYTHING) -> None:
        super().__init__(course, "Cards")
        self._scope = scope
        self.card: Card | None = None
        self._dropped: Card | None = None
        self._is_making, self._showing, self._changes = False, asyncio.Lock(), 0
        self._is_revealed, self._face = False, Static(id="card")

    def compose(self) -> ComposeResult:
        yield from (self.bar, VerticalScroll(self._face, id="table"), Footer(compact=True))

    def on_mount(self) -> None:
        self._take()
        self._make(lambda _: DEFAULT_COUNT)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs = {
            "reveal": self.card and not self._is_revealed,
            "rate": self._is_revealed,
            "source": self._is_revealed,
            "change": self._is_revealed,
        }
        return bool(
            (needs | {"drop": self.card, "undrop": self._dropped, "more": not self._is_making}).get(
                action, True
            )
        )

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
            self._take()
            self._go_on(lambda deck: deck.drop(card.id, dropped=False))

    def action_more(self) -> None:
        self._make(lambda held: held + _MORE)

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

    @work(exclusive=True, group="making")
    async def _make(self, wanted: Callable[[int], int]) -> None:
        """`wanted` takes the number of cards that there are. Reviewing goes on meanwhile."""

        def begun() -> Iterator[Card]:
            saved_work = self.course.saved_work()
            saved_work.refresh_cards()
            count = wanted(len(saved_work.deck.cards(self._scope)))
            return new_cards(saved_work.deck, self.course.client.quiz, count, self._scope)

        self._is_making = True
        if unmade := await self.attempt(begun):
            await self._show_next()
            while await self.attempt(partial(next, unmade, None)):
                await self._show_next()
        self._is_making = False
        await self._show_next(tells_count=not self.bar.has_class("problem"))

    def _go_on(self, change: Callable[[Deck], object]) -> None:
        async def stored() -> None:
            await self._show_next(change)
            self._changes -= 1

        self._changes += 1
        self.run_worker(stored())

    async def _show_next(
        self, change: Callable[[Deck], object] | None = None, tells_count: bool = True
    ) -> None:
        """A card that is being looked at stays."""

        def changed() -> list[Card]:
            deck = self.course.saved_work().deck
            if change:
                change(deck)
            return deck.cards(self._scope)

        async with self._showing:
            if (cards := await self.attempt(changed)) is None:
                return
        if self._changes > bool(change):
            return  # one that is still to be stored will show what comes next
        due = due_in_order([card if card.reviews else None for card in cards], datetime.now(UTC))
        if not self.card:
            self.card, self._is_revealed = cards[due[0]] if due else None, False
        scope = ", ".join(filter(None, [self._scope.topic, *self._scope.sources]))
        if tells_count:
            counts = f"{len(due)} due of {counted(len(cards), 'card')}"
            self.say(counts + f" on {scope}" * bool(scope) + ", making more" * self._is_making)
        self._draw()
        if self.card:
            return
        if self._is_making:
            self._face.update("Making a card…")
        elif not cards:
            self._face.update("There are no cards yet. Ctrl+S saves an answer as one.")
        else:
            next_due = min(card.due for card in cards).astimezone()
            self._face.update(f"That is all for now. The next is due on {next_due:%d %b at %H:%M}.")

    def _draw(self) -> None:
        self.refresh_bindings()
        if not (card := self.card):
            return
        parts: list[Content | str | tuple[str, str]] = (
            [(f"{card.topic}\n\n", "$text-muted")] if card.topic and card.is_cloze else []
        )
        if card.is_cloze:
            gap = Content.styled(readable(card.answer) if self._is_revealed else BLANK, "bold $text-accent")
            parts.append(gap.join(Content(part) for part in readable(card.front).split(BLANK)))
        else:
            parts.append((readable(card.text), "bold"))
            if self._is_revealed:
                parts += ["\n\n", with_markers(card.answer)]
        if self._is_revealed:
            places = "\n".join(f"[{citation.n}] {citation.place}" for citation in card.citations)
            parts.append((f"\n\n{places}", "$text-muted"))
        self._face.update(Content.assemble(*parts))
