"""The command that makes flashcards."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Option

from studybot.cli import options
from studybot.cli.output import err, out, progress_bar
from studybot.errors import InputError
from studybot.text.counts import counted


def cards(
    count: Annotated[
        int | None, Option(min=0, help="Make cards up to this many. 0 only lists them.", show_default="20")
    ] = None,
    topic: Annotated[str, Option(metavar="WORDS", help="Only cards on this.", show_default=False)] = "",
    source: options.Sources = None,
    edit: Annotated[str | None, Option(metavar="ID", help="Change this card's text or answer.")] = None,
    text: Annotated[str | None, Option(help="With --edit: the question, or the whole sentence.")] = None,
    answer: Annotated[str | None, Option(help="With --edit: the answer, or the words to hide.")] = None,
    anki: Annotated[Path | None, Option(metavar="FILE.apkg", help="Export the cards for Anki.")] = None,
    index: options.Index = None,
    server: options.Server = None,
    course: options.Course = None,
    as_json: options.Json = False,
    device: options.Device = None,
    model: options.Model = None,
) -> None:
    """Make flashcards from checked quiz questions, and list them. Review them in `studybot tui`."""
    from studybot.client import Client
    from studybot.client.own_work import saved_work_of
    from studybot.revision.card_making import DEFAULT_COUNT, new_cards
    from studybot.revision.cards import Scope
    from studybot.text.readable_maths import readable

    if (edit is None) != (text is None and answer is None):
        raise InputError("An edit needs a card and a change.", "Give --edit ID with --text or --answer.")
    client = Client(index=index, server=server, course=course, device=device, model=model)
    saved_work, scope = saved_work_of(client), Scope(topic, source or ())
    if edit is None:
        saved_work.refresh_cards()
        count = DEFAULT_COUNT if count is None else count
        if (room := count - len(saved_work.deck.cards(scope))) > 0:
            err.print(f"Making up to {counted(room, 'card')}. Ctrl+C stops, and keeps those that are made.")
            with progress_bar("Made") as update:
                for number, _ in enumerate(new_cards(saved_work.deck, client.quiz, count, scope), 1):
                    update(f"card {number}", number / room)
            saved_work.refresh_cards()  # which gives a new cloze its file's title
        made = saved_work.deck.cards(scope)
    else:
        made = [saved_work.deck.edit(edit, text, answer)]
    if anki:
        from studybot.revision.anki import export_anki

        export_anki(made, saved_work.name, anki)
        err.print(f"Wrote {anki}. In Anki, choose File › Import.")
    if as_json:
        print(json.dumps({"cards": [card.model_dump(mode="json") | {"front": card.front} for card in made]}))
    elif not anki:
        for card in made:
            places = "; ".join(
                f"[{cited.n}] " * (not card.is_cloze) + cited.place for cited in card.citations
            )
            out.print(
                Text.assemble(
                    readable(card.front),
                    "\n    ",
                    (readable(card.answer), "bold"),
                    (f"  {places}  (id {card.id})", "dim"),
                )
            )
    now = datetime.now(UTC)
    err.print(f"{counted(len(made), 'card')}, {sum(card.due <= now for card in made)} due.")
