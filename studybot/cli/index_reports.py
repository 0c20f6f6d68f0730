"""Says what indexing did: once, or each time that a watched folder changes."""

from typing import TYPE_CHECKING

from rich.console import Console

from studybot.cli.output import err, print_error, print_json, print_problems
from studybot.errors import StudybotError, inert
from studybot.text.counts import counted

if TYPE_CHECKING:
    from studybot.types import IndexReport


def summary_of(report: "IndexReport") -> str:
    return (
        f"Indexed {inert(report.folder)}: {counted(report.added, 'file')} added, {report.changed} changed, "
        f"{report.removed} removed, {report.unchanged} unchanged, {len(report.skipped)} skipped. "
        f"{counted(report.passages, 'passage')}, {report.embedded:,} newly embedded."
    )


class ChangePrinter:
    """Prints only what has changed since the last report."""

    def __init__(self, console: Console, as_json: bool = False, last: "IndexReport | None" = None) -> None:
        self._console, self._as_json, self._last = console, as_json, last

    def __call__(self, outcome: "IndexReport | StudybotError") -> None:
        if isinstance(outcome, StudybotError):
            print_error(outcome.problem, f"{outcome.remedy} The index is unchanged, and the watch goes on.")
            self._last = None
            return
        last, self._last = self._last, outcome
        told = [*last.skipped, *last.warnings] if last else []
        print_problems(err, "Skipped", [problem for problem in outcome.skipped if problem not in told])
        print_problems(err, "Warning for", [problem for problem in outcome.warnings if problem not in told])
        if (
            last
            and not (outcome.added or outcome.changed or outcome.removed)
            and outcome.skipped == last.skipped
        ):
            return
        if self._as_json:
            print_json(outcome)
        else:
            self._console.print(summary_of(outcome))
