"""The command that checks an installation."""

from rich.text import Text
from typer import Exit

from studybot.cli import options
from studybot.cli.output import err, out, print_json

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


def doctor(
    index: options.Index = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    as_json: options.Json = False,
) -> None:
    """Check this machine, the models and the index, and print a report for a bug."""
    from studybot.doctor.examination import examine

    given = {"index": index, "device": device, "model": model, "adapter": adapter}
    with err.status("Checking") as status:
        report = examine(given, lambda name: status.update(f"Checking the {name}"))
    if as_json:
        print_json(report)
    else:
        out.print(", ".join(f"{name} {version}" for name, version in report.versions.items()), end="\n\n")
        for check in report.checks:
            verdict = f"{check.status:<9}", _STYLES[check.status]
            out.print(Text.assemble((f"{check.name:<10}", "bold"), verdict, check.detail))
            if check.remedy:
                out.print(f"{'':<19}{check.remedy}")
    raise Exit(0 if report.ok else 1)
