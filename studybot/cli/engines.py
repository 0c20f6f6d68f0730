"""Commands that set the decoder beside other engines: bench and export."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from studybot.cli import options
from studybot.cli.output import err, out, print_json, progress_bar

if TYPE_CHECKING:
    from studybot.bench.report import BenchReport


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
    from studybot.evaluation.questions import read_questions
    from studybot.questions import checked_question
    from studybot.settings import load_settings

    settings = load_settings(index=index, device=device, model=model, adapter=adapter)
    asked = None
    if questions:
        asked = [
            checked_question(key.question) for key in read_questions(questions) if key.answer is not None
        ]

    from studybot.bench.run import benchmark
    from studybot.devices import explaining_memory_faults

    with progress_bar("Timing") as progress, explaining_memory_faults():
        report = benchmark(settings, asked, count, peers, progress)
    if as_json:
        print_json(report)
    else:
        _print_report(report)


def _print_report(report: "BenchReport") -> None:
    out.print(
        f"{report.processor}, {report.threads} threads, on {report.device}. "
        f"Medians of {report.questions} questions, with prompts of {report.prompt_tokens:.0f} tokens.\n"
    )
    out.print(
        f"{'Decoder':<14}{'Prefill, tokens/s':>19}{'Decoding, tokens/s':>20}{'Answer, s':>11}", style="bold"
    )
    for name, speed in report.engines.items():
        rates = f"{speed.prefill_tokens_a_second:>19,.0f}{speed.decoding_tokens_a_second:>20,.1f}"
        out.print(f"{name:<14}{rates}{speed.answer_seconds:>11.2f}")
    if report.llama_cpp_flags:
        out.print(f"llama.cpp was fastest with {' '.join(report.llama_cpp_flags)}")
    memory = {"server": report.server_megabytes}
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


def export(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Write a decoder as a Hugging Face folder with a GGUF file: the small one, unless --model says."""
    from studybot.answering.decoder_choice import choose_decoder
    from studybot.exporting import GGUF_FILE, export_decoder
    from studybot.settings import load_settings

    settings = load_settings(model=model, adapter=adapter)
    with err.status("Exporting"):
        export_decoder(choose_decoder(settings.model, settings.adapter), folder.expanduser())
    out.print(f"Wrote {folder} for transformers and vLLM, and {folder / GGUF_FILE} for llama.cpp.")
