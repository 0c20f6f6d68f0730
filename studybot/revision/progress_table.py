"""Progress as a table, for the command line and the terminal app alike."""

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from studybot.errors import inert
from studybot.revision.standing import TopicProgress
from studybot.text.counts import counted


def progress_table(topics: list[TopicProgress]) -> RenderableType:
    tried = [one for one in topics if one.standing != "unseen" or one.due]
    if not tried:
        return Text("Nothing to show yet. Take a quiz or review some cards.")
    counts = (Column(name, justify="right", no_wrap=True) for name in ("Missed", "Right", "Cards due"))
    names = (Column(name, overflow="fold") for name in ("Topic, weakest first", "Where"))
    table = Table(*names, *counts, box=None)
    for one in tried:
        cells = (str(count or "") for count in (one.missed, one.right, one.due))
        place = Text(inert(", ".join(filter(None, [one.source, one.extent]))), "dim")
        table.add_row(Text(inert(one.topic)), place, *cells, style="bold" if one.missed else "")
    untried = sum(one.standing == "unseen" for one in topics)
    return Group(table, Text(f"\n Not tested yet: {untried} of {counted(len(topics), 'topic')}.", "dim"))
