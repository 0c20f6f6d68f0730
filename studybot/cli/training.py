"""Commands that make a decoder: examples, train and export."""

import time
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from studybot.cli import options
from studybot.cli.output import err, out, progress_bar
from studybot.errors import InputError
from studybot.runtime.extras import require_extra
from studybot.text.counts import counted


def examples(
    sets: Annotated[Path, Argument(help="The folder that holds the public question-answering sets.")],
    to: Annotated[Path, Option("--out", help="The folder for train.jsonl and validation.jsonl.")] = Path(
        "runs/data"
    ),
    seed: Annotated[int, Option(help="Decides the grouping and the alterations.")] = 0,
    device: options.Device = None,
) -> None:
    """Build training examples from the public sets and the practice courses."""
    from studybot.runtime.torch_device import choose_device
    from studybot.settings import load_settings
    from studybot.training.small.building import build_examples

    settings = load_settings(device=device)
    with progress_bar("Searching") as progress:
        made = build_examples(sets, to, settings.reranker, choose_device(settings.device), seed, progress)
    for purpose, group in zip(("training", "validation"), made, strict=True):
        asked = sum(len(example.questions) for example in group)
        out.print(
            f"{counted(len(group), 'example')} with {counted(asked, 'question')} for {purpose}, in {to}"
        )


def train(
    data: Annotated[Path, Argument(help="A folder that `studybot examples` wrote, or one JSONL file.")],
    to: Annotated[Path, Option("--out", help="The folder for checkpoints and the result.")] = Path(
        "runs/adapter"
    ),
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")] = False,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Train a tiny decoder from random weights.")
    ] = False,
    epochs: Annotated[int | None, Option(help="Passes over the examples.", show_default="1")] = None,
    limit: Annotated[int | None, Option(help="Use only this many examples.")] = None,
    batch: Annotated[int | None, Option(help="Examples for each step.", show_default="10")] = None,
    learning_rate: Annotated[float | None, Option(help="At its peak.", show_default="0.0004")] = None,
    rank: Annotated[int | None, Option(help="Of the LoRA factors.", show_default="16")] = None,
    layers: Annotated[int | None, Option(help="How many top layers to adapt.", show_default="20")] = None,
    seed: Annotated[
        int | None, Option(help="Decides the first weights and the order.", show_default="0")
    ] = None,
    device: options.Device = None,
    model: options.Model = None,
) -> None:
    """Train an adapter that teaches a base decoder to answer and to decline."""
    require_extra("training")
    from pydantic import ValidationError

    from studybot.runtime.torch_device import choose_device_for_training
    from studybot.settings import load_settings
    from studybot.training.loop import Step
    from studybot.training.options import TrainingOptions
    from studybot.training.small import run

    settings = load_settings(device=device, model=model)
    sizes = {"epochs": epochs, "limit": limit, "batch": batch, "rank": rank, "layers": layers, "seed": seed}
    given = {"model": settings.model, "from_scratch": from_scratch, "learning_rate": learning_rate, **sizes}
    try:
        chosen = TrainingOptions.model_validate(
            {name: value for name, value in given.items() if value is not None}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        flag = str(fault["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag} can't be {fault['input']}.", f"{fault['msg']}.") from error
    started, tokens = time.monotonic(), 0
    with progress_bar("Training:") as progress:

        def on_step(step: Step) -> None:
            nonlocal tokens
            tokens += step.tokens
            line = f"step {step.number}/{step.total}, loss {step.loss:.3f}"
            progress(line, step.number / step.total)
            if step.validation_loss is not None:
                speed = tokens / (time.monotonic() - started)
                err.print(f"{line}, validation loss {step.validation_loss:.3f}, {speed:,.0f} tokens a second")

        run.train(
            data,
            to,
            chosen,
            choose_device_for_training(settings.device),
            resume,
            on_step,
            partial(progress, "calibration"),
        )
    out.print(f"Done. Try it with: studybot ask --{'model' if from_scratch else 'adapter'} {to} QUESTION")


def export(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    model: options.Model = None,
    adapter: options.Adapter = None,
) -> None:
    """Write a decoder as a Hugging Face folder with a GGUF file: the small one, unless --model says."""
    require_extra("export")
    from studybot.answering.decoder_choice import choose_decoder
    from studybot.export.folder import GGUF_FILE, export_decoder
    from studybot.settings import load_settings

    settings = load_settings(model=model, adapter=adapter)
    with err.status("Exporting"):
        export_decoder(choose_decoder(settings.model, settings.adapter), folder.expanduser())
    out.print(f"Wrote {folder} for transformers and vLLM, and {folder / GGUF_FILE} for llama.cpp.")
