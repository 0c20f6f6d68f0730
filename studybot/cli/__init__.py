"""The `studybot` command. Each command imports what it needs when it runs, which keeps `--help` quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from studybot.cli import (
    asking,
    cards,
    doctor,
    evaluation,
    keys,
    lab,
    library,
    plan,
    quizzing,
    serving,
    training,
)
from studybot.cli.output import download_bar, print_error
from studybot.errors import StudybotError
from studybot.runtime.download_progress import downloads_shown_by

app = typer.Typer(
    help="Cited answers from your own course material.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    library.index,
    library.add,
    asking.ask,
    asking.chat,
    asking.search,
    serving.tui,
    quizzing.quiz,
    quizzing.mark,
    cards.cards,
    quizzing.progress,
    plan.plan,
    serving.serve,
    serving.mcp,
    library.status,
    doctor.doctor,
    library.extract,
):
    app.command()(command)
app.add_typer(lab.app, name="lab")
app.add_typer(keys.app, name="keys")
app.command("eval")(evaluation.evaluate)
app.command()(training.examples)
app.command()(training.train)
app.command()(evaluation.bench)
app.command()(training.export)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"studybot {version('studybot')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    atexit.register(gc.freeze)  # skips the collections at exit, which would walk every imported module
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows can't encode every note
    try:
        with downloads_shown_by(download_bar):
            app(prog_name="studybot")
    except StudybotError as error:
        print_error(error.problem, error.remedy)
        sys.exit(1)
    except OSError as error:
        print_error(f"{error}.", "Check the path, its permissions and the free space on the disk.")
        sys.exit(1)
