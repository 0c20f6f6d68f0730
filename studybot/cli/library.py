"""Commands about the course's files: index, status and extract."""

from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Option

from studybot.cli import options
from studybot.cli.output import counted, err, out, print_json, print_problems, progress_bar
from studybot.errors import UnreadableFileError


def index(
    folder: Annotated[
        Path | None, Argument(help="The course folder.", show_default="the last one, or corpus/")
    ] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Read and embed everything again.")] = False,
    index: options.Index = None,
    device: options.Device = None,
    as_json: options.Json = False,
) -> None:
    """Make the index match a course folder."""
    from studybot.assistant import Assistant

    with progress_bar("Indexing") as progress:
        report = Assistant(index, device=device).index(folder, rebuild=rebuild, progress=progress)
    print_problems(err, "Skipped", report.skipped)
    print_problems(err, "Warning for", report.warnings)
    if as_json:
        print_json(report)
        return
    out.print(
        f"Indexed {report.folder}: {counted(report.added, 'file')} added, {report.changed} changed, "
        f"{report.removed} removed, {report.unchanged} unchanged, {len(report.skipped)} skipped. "
        f"{counted(report.passages, 'passage')}, {report.embedded:,} newly embedded."
    )


def status(
    index: options.Index = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    as_json: options.Json = False,
) -> None:
    """Show what is in the index, and which models answer."""
    from studybot.assistant import Assistant

    state = Assistant(index, device=device, model=model, adapter=adapter).status()
    if as_json:
        print_json(state)
        return
    facts = {
        "Course": state.folder,
        "Index": state.index,
        "Device": state.device,
        "Decoder": state.decoder.base,
        "Adapter": state.decoder.adapter or "none",
        "Embedder": state.embedder,
        "Reranker": state.reranker,
        "Sources": f"{counted(len(state.sources), 'file')}, {counted(state.passages, 'passage')}",
    }
    for label, fact in facts.items():
        out.print(Text.assemble((f"{label:<10}", "bold"), fact))
    for source in state.sources:
        out.print(f"{source.passages:>8}  {source.source}")
    print_problems(out, "Skipped", state.skipped)


def extract(file: Annotated[Path, Argument(help="A course file.")], as_json: options.Json = False) -> None:
    """Show the text that Studybot reads in a file, with each part's place."""
    from studybot import readers
    from studybot.types import Extraction, FileProblem

    try:
        document = readers.read_bytes(readers.load_bytes(file), file.name)
    except UnreadableFileError as error:
        raise UnreadableFileError(f"Can't read {file}. {error.problem}", error.remedy) from error
    print_problems(
        err, "Warning for", [FileProblem(source=str(file), reason=text) for text in document.warnings]
    )
    if as_json:
        print_json(Extraction.model_validate(document.model_dump()))
        return
    for block in document.blocks:
        if place := ", ".join(
            filter(None, [str(block.location), "highlighted" if block.highlighted else ""])
        ):
            out.print(place, style="cyan")
        out.print(block.text, end="\n\n")
