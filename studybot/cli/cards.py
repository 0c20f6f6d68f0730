"""The command that makes flashcards."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Option

from studybot.cli import options
from studybot.cli.output import err, out
from studybot.errors import InputError
from studybot.text.counts import counted


def cards(
    count: Annotated[
        int | None, Option(min=1, help="Make cloze cards up to this many.", show_default="50")
    ] = None,
    topic: Annotated[str, Option(metavar="WORDS", help="Only cards on this.", show_default=False)] = "",
    source: options.Sources = None,
    edit: Annotated[str | None, Option(metavar="ID", help="Change this card's text or answer.")] = None,
    text: Annotated[str | None, Option(help="With --edit: the question, or the whole sentence.")] = None,
    answer: Annotated[str | None, Option(help="With --edit: the answer, or the words to hide.")] = None,
    anki: Annotated[Path | None, Option(metavar="FILE.apkg", help="Export the cards for Anki.")] = None,
    index: options.Index = None,
    as_json: options.Json = False,
) -> None:
    """Make flashcards from highlights and key sentences, and list them. Review them in `studybot tui`."""
    from studybot.revision.cards import DEFAULT_COUNT, Scope
    from studybot.revision.saved_work import SavedWork
    from studybot.settings import load_settings
    from studybot.text.readable_maths import readable

    if (edit is None) != (text is None and answer is None):
        raise InputError("An edit needs a card and a change.", "Give --edit ID with --text or --answer.")
    saved_work, scope = SavedWork(load_settings(index=index)), Scope(topic, source or ())
    if edit is None:
        saved_work.refresh_cards(count or DEFAULT_COUNT, scope)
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
            places = "; ".join(citation.place for citation in card.citations)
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
