"""Results go to standard output; progress and errors to standard error. Users' text is never markup."""

import json
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console, Group
from rich.padding import Padding
from rich.text import Text

if TYPE_CHECKING:
    from pydantic import BaseModel

    from studybot.types import Citation, FileProblem, SearchResult

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)

_LOGGED_STEPS = 10  # without a terminal, progress is a line for each tenth
_MOST_SHOWN_CHARACTERS = 600  # of a passage being read: what scrolls off the screen can't be erased


def print_json(value: "BaseModel") -> None:
    print(json.dumps(value.model_dump(mode="json")), flush=True)


def print_error(problem: str, remedy: str) -> None:
    err.print(Text.assemble(("Error: ", "bold red"), problem, "\n", remedy))


def print_problems(console: Console, label: str, problems: "list[FileProblem]") -> None:
    for problem in problems:
        console.print(Text.assemble((f"{label} ", "yellow"), (problem.source, "bold"), f": {problem.reason}"))


def print_cited(answer: str, end: str = "\n") -> None:
    from studybot.text.quoting import words_and_markers

    for words, marker in words_and_markers(answer + end):
        _print_as_written(words)
        out.print(marker, style="cyan", end="")


def print_quoted(label: str, origin: "Citation | SearchResult", text: str) -> None:
    out.print(Text.assemble((f"{label} ", "bold cyan"), (origin.place, "bold")))
    if origin.has_code:
        _print_as_written(textwrap.indent(text, "    ") + "\n")
    else:
        out.print(Padding(Text(text), (0, 0, 0, 4), expand=False), soft_wrap=False)


def print_correction(taken_as: str | None) -> None:
    if taken_as:
        err.print(f"Taken as: {taken_as}", style="italic")


def _print_as_written(text: str) -> None:
    """Rich would turn its tabs into spaces."""
    print(text, end="", file=out.file, flush=True)


def print_citations(citations: "list[Citation]") -> None:
    for citation in citations:
        print_quoted(f"[{citation.n}]", citation, citation.quote)
        if citation.url:
            out.print(f"    {citation.url}", style="blue")


def typed_line(prompt: str) -> str | None:
    """None once the input has ended."""
    err.print(Text(prompt, "bold cyan"), end="")
    try:
        return input().strip()
    except EOFError:
        err.print()
        return None


@contextmanager
def passage_being_read(passage: "SearchResult") -> Iterator[None]:
    """On a terminal it is erased afterwards."""
    from rich.live import Live

    from studybot.text.spans import tidy

    text = Text(passage.text if passage.has_code else tidy(passage.text), style="dim")
    text = Text("\n").join(text.split()[: err.height // 3])
    text.truncate(min(_MOST_SHOWN_CHARACTERS, err.width * err.height // 3), overflow="ellipsis")
    shown = Group(
        Text.assemble(("Reading this passage (not the answer): ", "italic"), (passage.place, "bold")),
        Padding(text, (0, 0, 0, 4), expand=False),
    )
    if err.is_interactive:
        # The console's soft wrapping would crop the passage to one line.
        wrapping = Console(stderr=True)
        with Live(shown, console=wrapping, transient=True, auto_refresh=False, redirect_stdout=False):
            yield
    else:
        err.print(shown, soft_wrap=False)
        yield


@contextmanager
def download_bar(announcement: str) -> Iterator[Callable[[str, float], None]]:
    err.print(announcement)
    with progress_bar("Downloaded") as update:
        yield update


@contextmanager
def progress_bar(verb: str) -> Iterator[Callable[[str, float], None]]:
    """Yields a function that takes what is in hand and the share that is done."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
    )
    logged = -1
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task(verb, total=1)

        def update(item: str, share: float) -> None:
            nonlocal logged
            bar.update(task, description=f"{verb} {item}"[:70], completed=share)
            if not err.is_terminal and int(share * _LOGGED_STEPS) != logged:
                logged = int(share * _LOGGED_STEPS)
                err.print(f"{int(share * 100):3}% {verb} {item}")

        yield update
