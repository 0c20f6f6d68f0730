"""Commands that measure Studybot: eval and bench."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.table import Table
from rich.text import Text
from typer import Argument, Option

from studybot.cli import options
from studybot.cli.output import err, out, print_json, progress_bar
from studybot.runtime.extras import require_extra

if TYPE_CHECKING:
    from studybot.evaluation.scoring import Report
    from studybot.evaluation.speed.report import BenchReport


def evaluate(
    questions: Annotated[Path, Argument(help="A JSONL file of questions with their answer keys.")],
    index: options.Index = None,
    strictness: options.Strictness = None,
    as_json: options.Json = False,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Score the answers to a file of questions, by kind, and list the failures."""
    from studybot.assistant import Assistant
    from studybot.evaluation.examining import examine
    from studybot.evaluation.questions import read_questions
    from studybot.evaluation.scoring import report_on

    assistant = Assistant(index, device=device, model=model, adapter=adapter, strictness=strictness)
    keys = read_questions(questions)
    with progress_bar("Asking") as progress:
        report = report_on(examine(assistant, keys, progress))
    if as_json:
        print_json(report)
    else:
        _print_scores(report)


def _print_scores(report: "Report") -> None:
    for failure in report.failures:
        out.print(Text.assemble((f"{failure.fault.capitalize()}: ", "red"), (failure.question, "bold")))
        out.print(f"    got:      {failure.answer}\n    expected: {failure.expected or 'a decline'}")
    table = Table(
        "Kind", "Correct", "Declined", "Wrong", "Evidence cited", "Own words", "Fell back", box=None
    )
    for kind, tally in [*report.kinds.items(), ("all", report.total)]:
        counts = (tally.wrong, tally.evidence_cited, tally.own_words, tally.fell_back)
        correct = f"{tally.correct}/{tally.answerable}" if tally.answerable else "-"
        declined = f"{tally.declined}/{tally.unanswerable}" if tally.unanswerable else "-"
        table.add_row(Text(kind), correct, declined, *map(str, counts))
    out.print("", table, soft_wrap=False)


def bench(
    questions: Annotated[
        Path | None, Argument(help="A question file, as for eval.", show_default="made from the index")
    ] = None,
    count: Annotated[int, Option(min=1, max=500, help="How many questions to time.")] = 8,
    peers: Annotated[bool, Option(help="Also run transformers, and llama.cpp if it is installed.")] = True,
    index: options.Index = None,
    as_json: options.Json = False,
    device: options.Device = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Measure speed and memory on this machine."""
    require_extra("bench")
    from studybot.evaluation.questions import read_questions
    from studybot.settings import load_settings
    from studybot.text.questions import checked_question

    settings = load_settings(index=index, device=device, model=model, adapter=adapter)
    asked = None
    if questions:
        asked = [
            checked_question(key.question) for key in read_questions(questions) if key.answer is not None
        ]

    from studybot.evaluation.speed.run import benchmark
    from studybot.runtime.torch_device import explaining_memory_faults

    with progress_bar("Timing") as progress, explaining_memory_faults():
        report = benchmark(settings, asked, count, peers, progress)
    if as_json:
        print_json(report)
    else:
        _print_speeds(report)


def _print_speeds(report: "BenchReport") -> None:
    out.print(
        f"{report.processor}, {report.threads} threads, on {report.device}. "
        f"Medians of {report.questions} questions, with prompts of {report.prompt_tokens:.0f} tokens.\n"
    )
    out.print(
        f"{'Decoder':<18}{'Prefill, tokens/s':>19}{'Decoding, tokens/s':>20}{'Answer, s':>11}", style="bold"
    )
    for name, speed in report.engines.items():
        rates = f"{speed.prefill_tokens_a_second:>19,.0f}{speed.decoding_tokens_a_second:>20,.1f}"
        out.print(f"{name:<18}{rates}{speed.answer_seconds:>11.2f}")
    if report.llama_cpp_flags:
        out.print(f"llama.cpp was fastest with {' '.join(report.llama_cpp_flags)}")
    memory = {"server": report.server_megabytes}
    if report.conversion_megabytes:
        memory["first conversion of the weights"] = report.conversion_megabytes
    for title, figures, places in (
        ("Seconds", report.seconds, 3),
        ("Megabytes", memory, 0),
        ("Ratios", report.ratios, 2),
    ):
        out.print(f"\n{title}", style="bold")
        for name, figure in figures.items():
            out.print(f"{figure:>8,.{places}f}  {name}")
    for note in report.notes:
        err.print(note)
