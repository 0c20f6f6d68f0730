"""Says what indexing did: once, or each time that a watched folder changes."""

from typing import TYPE_CHECKING

from rich.console import Console

from studybot.cli.output import counted, err, print_error, print_json, print_problems
from studybot.errors import StudybotError

if TYPE_CHECKING:
    from studybot.types import IndexReport


def summary_of(report: "IndexReport") -> str:
    return (
        f"Indexed {report.folder}: {counted(report.added, 'file')} added, {report.changed} changed, "
        f"{report.removed} removed, {report.unchanged} unchanged, {len(report.skipped)} skipped. "
        f"{counted(report.passages, 'passage')}, {report.embedded:,} newly embedded."
    )


class NewsPrinter:
    """Prints only what has changed since the last report."""

    def __init__(self, console: Console, as_json: bool = False, last: "IndexReport | None" = None) -> None:
        self._console, self._as_json, self._last = console, as_json, last

    def __call__(self, news: "IndexReport | StudybotError") -> None:
        if isinstance(news, StudybotError):
            print_error(news.problem, f"{news.remedy} The index is unchanged, and the watch goes on.")
            self._last = None
            return
        last, self._last = self._last, news
        told = [*last.skipped, *last.warnings] if last else []
        print_problems(err, "Skipped", [problem for problem in news.skipped if problem not in told])
        print_problems(err, "Warning for", [problem for problem in news.warnings if problem not in told])
        if last and not (news.added or news.changed or news.removed) and news.skipped == last.skipped:
            return
        if self._as_json:
            print_json(news)
        else:
            self._console.print(summary_of(news))
