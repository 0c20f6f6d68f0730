"""Commands about the course's files: index, add, status and extract."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.text import Text
from typer import Argument, Option

from studybot.cli import options
from studybot.cli.index_reports import ChangePrinter, summary_of
from studybot.cli.output import err, out, print_json, print_problems, progress_bar
from studybot.errors import InputError, UnreadableFileError, inert
from studybot.text.counts import counted

if TYPE_CHECKING:
    from studybot.assistant import Assistant
    from studybot.types import IndexReport


def index(
    folder: Annotated[
        Path | None, Argument(help="The course folder.", show_default="the last one, or corpus/")
    ] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Read and embed everything again.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="Take the index from the course that it holds, and revoke its keys.")
    ] = False,
    moved_from: Annotated[
        Path | None,
        Option(
            metavar="FOLDER", help="Where this course was. It keeps its cards and keys.", show_default=False
        ),
    ] = None,
    allow_empty: Annotated[
        bool, Option("--allow-empty", help="If there is nothing to read yet, start an empty course.")
    ] = False,
    watch: options.Watch = False,
    index: options.Index = None,
    device: options.Device = None,
    as_json: options.Json = False,
) -> None:
    """Make the index match a course folder."""
    from studybot.assistant import Assistant
    from studybot.indexing.folder import EmptyCourseError
    from studybot.indexing.sync import course_folder, start_empty
    from studybot.settings import load_settings

    assistant, report = Assistant(index, device=device), None
    try:
        with progress_bar("Indexing") as progress:
            report = assistant.index(
                folder, rebuild=rebuild, progress=progress, replace=replace, moved_from=moved_from
            )
    except EmptyCourseError as error:
        if not allow_empty:
            raise
        settings = load_settings(index=index)
        start_empty(settings, course_folder(settings, folder))
        err.print(f"{error.problem} The index awaits its files.")
    else:
        _print_report(report, as_json)
    if watch:
        _watch(assistant, report, as_json)


def _print_report(report: "IndexReport", as_json: bool) -> None:
    print_problems(err, "Skipped", report.skipped)
    print_problems(err, "Warning for", report.warnings)
    if as_json:
        print_json(report)
    else:
        out.print(summary_of(report))


def _watch(assistant: "Assistant", first: "IndexReport | None", as_json: bool) -> None:
    from studybot.indexing.watching import watch

    assistant.search("warm up", k=1)  # loads the embedder, so that the first save needn't wait for it
    err.print(f"Watching {inert(assistant.status().folder)}. Ctrl+C stops.")
    with suppress(KeyboardInterrupt):
        watch(assistant, ChangePrinter(out, as_json, first), threading.Event())


def add(
    source: Annotated[str, Argument(help="A file's path, or an http or https URL.")],
    to: Annotated[
        Path | None, Option(help="The course folder.", show_default="the last one, or corpus/")
    ] = None,
    index: options.Index = None,
    device: options.Device = None,
    as_json: options.Json = False,
) -> None:
    """Copy a file or a web page into the course, and index it."""
    from studybot.assistant import Assistant
    from studybot.indexing.adding import add_source
    from studybot.indexing.sync import course_folder, require_own_course
    from studybot.settings import load_settings

    settings = load_settings(index=index)
    folder = course_folder(settings, to)
    if not folder.is_dir():
        raise InputError(f"The course folder {folder} doesn't exist.", "Make it, or name another with --to.")
    require_own_course(settings, folder)
    with err.status("Adding"):
        err.print(inert(f"Added as {add_source(source, folder)}"))
    with progress_bar("Indexing") as progress:
        report = Assistant(index, device=device).index(folder, progress=progress)
    _print_report(report, as_json)


def status(
    index: options.Index = None,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    as_json: options.Json = False,
) -> None:
    """Show what is in the index, and which models answer."""
    from studybot.assistant import Assistant
    from studybot.settings import load_settings
    from studybot.storage.index.store import Store

    state = Assistant(index, device=device, model=model, adapter=adapter).status()
    with Store.of(load_settings(index=index)).reading() as view:
        view.check_whole()
    if as_json:
        print_json(state)
        return
    facts = {
        "Course": state.folder,
        "Index": state.index,
        "Device": state.device,
        "Decoder": state.decoder.base,
        "Adapter": state.decoder.adapter or "none",
        "Notes go to": state.decoder.url or "no other program: the decoder runs here",
        "Embedder": state.embedder,
        "Reranker": state.reranker,
        "Sources": f"{counted(len(state.sources), 'file')}, {counted(state.passages, 'passage')}",
    }
    for label, fact in facts.items():
        out.print(Text.assemble((f"{label:<10}", "bold"), inert(fact)))
    if state.decoder.note:
        out.print(state.decoder.note)
    for source in state.sources:
        out.print(f"{source.passages:>8}  {source.source}")
    print_problems(out, "Skipped", state.skipped)
    print_problems(out, "Warning for", state.warnings)
    for name in state.ignored:
        out.print(f"Ignored {name}: it matches .studybotignore.")


def extract(file: Annotated[Path, Argument(help="A course file.")], as_json: options.Json = False) -> None:
    """Show the text that Studybot reads in a file, with each part's place."""
    from studybot import readers
    from studybot.settings import load_settings
    from studybot.types import Extraction, FileProblem

    settings = load_settings()
    try:
        document = readers.load_file(file).read(settings.transcriber, settings.device)
    except UnreadableFileError as error:
        raise UnreadableFileError(f"Can't read {file}. {error.problem}", error.remedy) from error
    warnings = [FileProblem(source=inert(str(file)), reason=text) for text in document.warnings]
    print_problems(err, "Warning for", warnings)
    if as_json:
        print_json(Extraction.model_validate(document.model_dump()))
        return
    for block in document.blocks:
        if place := ", ".join(
            filter(None, [str(block.location), "highlighted" if block.highlighted else ""])
        ):
            out.print(place, style="cyan")
        out.print(block.text, end="\n\n")
