"""The command that makes flashcards."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Option

from studybot.cli import options
from studybot.cli.output import err, out
from studybot.text.counts import counted


def cards(
    count: Annotated[
        int | None, Option(min=1, help="Make cloze cards up to this many.", show_default="50")
    ] = None,
    anki: Annotated[Path | None, Option(metavar="FILE.apkg", help="Export the cards for Anki.")] = None,
    index: options.Index = None,
    as_json: options.Json = False,
) -> None:
    """Make flashcards from highlights and key sentences, and list them. Review them in `studybot tui`."""
    from studybot.settings import load_settings
    from studybot.study.cards import DEFAULT_COUNT
    from studybot.study.maths import readable
    from studybot.study.saved_work import SavedWork

    saved_work = SavedWork(load_settings(index=index))
    saved_work.refresh_cards(count or DEFAULT_COUNT)
    made = saved_work.deck.cards()
    if anki:
        from studybot.study.anki import export_anki

        export_anki(made, saved_work.name, anki)
        err.print(f"Wrote {anki}. In Anki, choose File › Import.")
    if as_json:
        print(json.dumps({"cards": [card.model_dump(mode="json") | {"front": card.front} for card in made]}))
    elif not anki:
        for card in made:
            places = "; ".join(citation.place for citation in card.citations)
            out.print(
                Text.assemble(
                    readable(card.front), "\n    ", (readable(card.answer), "bold"), (f"  {places}", "dim")
                )
            )
    now = datetime.now(UTC)
    err.print(f"{counted(len(made), 'card')}, {sum(card.due <= now for card in made)} due.")
