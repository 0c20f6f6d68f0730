"""Progress as a table, for the command line and the terminal app alike."""

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from studybot.revision.progress import TopicProgress


def progress_table(topics: list[TopicProgress]) -> RenderableType:
    if not topics:
        return Text("Nothing to show yet. Take a quiz or review some cards.")
    counts = (Column(name, justify="right", no_wrap=True) for name in ("Missed", "Right", "Cards due"))
    table = Table(Column("Topic, weakest first", overflow="fold"), *counts, box=None)
    for one in topics:
        is_weak = one.missed > 0 and one.missed >= one.right
        cells = (str(count or "") for count in (one.missed, one.right, one.due))
        table.add_row(Text(one.topic), *cells, style="bold" if is_weak else "")
    return table
