"""Commands that look inside the models."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from studybot.cli import options
from studybot.cli.output import err, out, print_json, progress_bar
from studybot.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from pydantic import BaseModel
    from rich.console import RenderableType

    from studybot.lab.experiments import Experiments

app = Typer(help="Look inside attention, sampling, BERT and the KV cache.", no_args_is_help=True)

Layer = Annotated[int | None, Option(min=1, help="Counted from 1.", show_default="the mean of all")]
Head = Annotated[int | None, Option(min=1, help="Counted from 1.", show_default="the mean of all")]


class Norm(StrEnum):
    PRE = "pre"
    POST = "post"


def _experiments(**given: object) -> "Experiments":
    from studybot.lab.experiments import Experiments
    from studybot.loaded_models import LoadedModels
    from studybot.settings import load_settings

    settings = load_settings(**given)
    return Experiments(settings, LoadedModels(settings))


def _show(result: "BaseModel", as_json: bool, view: "Callable[[], RenderableType]") -> None:
    if as_json:
        print_json(result)
    else:
        out.print(view(), soft_wrap=False)


@app.command()
def attention(
    text: Annotated[str, Argument(help="A sentence, or with --answer a question about the course.")],
    in_bert: Annotated[bool, Option("--bert", help="In BERT, not in our decoder.")] = False,
    answer: Annotated[
        bool, Option("--answer", help="Show which words of the passages its answer read.")
    ] = False,
    layer: Layer = None,
    head: Head = None,
    index: options.Index = None,
    device: options.Device = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Show attention weights by layer and head. The JSON has them all."""
    from studybot.lab import views

    if in_bert and answer:
        raise InputError("BERT writes no answers.", "Give --bert or --answer, not both.")
    experiments = _experiments(index=index, device=device, model=model)
    if answer:
        with err.status("Answering"):
            read = experiments.answer_attention(text)
        _show(read, as_json, lambda: views.answer_attention(read, layer, head))
    else:
        with err.status("Reading"):
            result = experiments.attention(text, in_bert)
        _show(result, as_json, lambda: views.attention(result, layer, head))


@app.command()
def transformer(
    norm: Annotated[Norm, Option(case_sensitive=False, help="Where Add & Norm normalises.")] = Norm.POST,
    pairs: Annotated[
        Path | None, Option(metavar="FILE", help="Sentence pairs to learn, in place of dates.")
    ] = None,
    translate: Annotated[
        str | None, Option(metavar="TEXT", help="Translate this, and show its attention.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, max=1_000_000, help="Of training.", show_default="1200")
    ] = None,
    layer: Layer = None,
    head: Head = None,
    as_json: options.Json = False,
) -> None:
    """Train the paper's encoder-decoder to turn written dates into ISO form."""
    from studybot.lab import views
    from studybot.lab.translating import STEPS, train_transformer

    with progress_bar("Training:") as progress:
        result = train_transformer(
            "pre" if norm is Norm.PRE else "post", pairs, translate, steps or STEPS, progress
        )
    _show(result, as_json, lambda: views.transformer(result, layer, head, out.width))


@app.command()
def sample(
    text: Annotated[
        str | None, Argument(help="A text for the decoder to go on with.", show_default=False)
    ] = None,
    logits: Annotated[str, Option(help="Used if there is no text.")] = "2,1,0,-1",
    temperature: Annotated[float, Option(help="0 is greedy.")] = 1.0,
    top_k: Annotated[int | None, Option(help="Keep this many likeliest tokens.")] = None,
    top_p: Annotated[float | None, Option(help="Keep this share of the probability.")] = None,
    device: options.Device = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Show what temperature, top-k and top-p do to the next token."""
    from studybot.lab import views
    from studybot.lab.sample import typed_logits

    if text is None and typed_logits(logits) is None:
        raise InputError("The logits are not all numbers.", "Give them as in --logits 2,1,0,-1.")
    result = _experiments(device=device, model=model).next_token(text or logits, temperature, top_k, top_p)
    _show(result, as_json, lambda: views.next_token(result))


@app.command()
def bert(
    text: Annotated[str, Argument(help="A sentence, with [MASK] for a word to guess.")],
    second: Annotated[str | None, Argument(help="A sentence that may follow it.", show_default=False)] = None,
    as_json: options.Json = False,
) -> None:
    """Show BERT's tokens, its guesses for each mask, and whether one sentence follows another."""
    from studybot.lab import views
    from studybot.lab.bert import read_with_bert
    from studybot.text.questions import checked_question

    with err.status("Reading"):
        result = read_with_bert(checked_question(text), second and checked_question(second))
    _show(result, as_json, lambda: views.bert(result))


@app.command()
def cache(device: options.Device = None, model: options.Model = None, as_json: options.Json = False) -> None:
    """Plot the time for each token with and without the KV cache."""
    from studybot.lab import views

    with progress_bar("Timing") as progress:
        result = _experiments(device=device, model=model).cache(progress)
    _show(result, as_json, lambda: views.cache(result, out.width))
