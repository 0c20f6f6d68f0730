"""The results as heatmaps, bars and plots, for the command line and the terminal app alike."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import fmean
from typing import TypeVar

import plotext
from rich.console import Group, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from studybot.errors import InputError
from studybot.lab.results import (
    AnswerAttention,
    Attention,
    BertReading,
    CacheTiming,
    Matrix,
    NextToken,
    TransformerRun,
)

_SHADES = " ░▒▓█"  # as well as the colour, for a terminal or a reader without it
_LABEL_WIDTH, _BAR_WIDTH, _PLOT_HEIGHT = 10, 30, 13

_TO_NOTICE = {
    "attention": (
        "follow the row of a word such as “it” to the words that it draws on, and compare heads. Many rest "
        "on the first token or a neighbour. A decoder can't see later tokens, and BERT can."
    ),
    "answer": (
        "the darkest words are those that the draft drew on most. See whether they hold the answer. "
        "Attention shows where the decoder looked, and not that it is right."
    ),
    "loss": (
        "the loss falls fast while the output's form is learnt, and then slowly. Label smoothing keeps it "
        "above 0. The score is on pairs that were never trained on."
    ),
    "encoder self-attention": "every token may look at every other. Only the padding is masked.",
    "decoder self-attention": "the upper right is masked, so that no token sees what it is to predict.",
    "cross-attention": "each output token looks at the part of the source that it is about to translate.",
    "sample": (
        "a temperature below 1 sharpens the probabilities, and one above 1 flattens them. Top-k and top-p "
        "cut the tail, and the rest then add up to 1 again."
    ),
    "tokens": (
        "a rare word is split into pieces that begin with ##. [CLS] opens the input, and [SEP] ends each "
        "sentence."
    ),
    "masks": "a guess draws on both sides of its mask. Change a later word, and the guesses change.",
    "follows": "this is judged from [CLS] alone. Try a second sentence on another subject.",
    "cache": (
        "without the cache, each token reads the whole text again, so its time climbs with the length. With "
        "it, only the new token is read, and the line stays nearly flat."
    ),
}

Item = TypeVar("Item")


def attention(result: Attention, layer: int | None, head: int | None) -> RenderableType:
    """Layers and heads count from 1. None is the mean of them all."""
    return Group(_notice("attention"), _heatmap(result, layer, head))


def _heatmap(
    result: Attention, layer: int | None, head: int | None, mask: list[list[bool]] | None = None
) -> RenderableType:
    matrices = [
        matrix for heads in _chosen(result.weights, layer, "layer") for matrix in _chosen(heads, head, "head")
    ]
    labels = [_label(key)[:_LABEL_WIDTH] for key in result.keys]
    lines = [
        Text(_which(layer, len(result.weights), head, len(result.weights[0])), "dim"),
        Text("Each row's token attends to the columns: ░ a little, █ wholly, · masked.", "dim"),
    ]
    lines += [
        Text(" " * (_LABEL_WIDTH + 1) + " ".join(letters)) for letters in zip_longest(*labels, fillvalue=" ")
    ]
    for row, query in enumerate(result.queries):
        line = Text(f"{_label(query)[:_LABEL_WIDTH]:>{_LABEL_WIDTH}} ", no_wrap=True, overflow="crop")
        for column in range(len(labels)):
            weight = fmean(matrix[row][column] for matrix in matrices)
            if mask[row][column] if mask else column > row and not any(m[row][column] for m in matrices):
                line.append("· ", "dim")
            else:
                line.append(
                    _SHADES[round(weight**0.5 * (len(_SHADES) - 1))] * 2, _heat(weight**0.5, as_ink=True)
                )
        lines.append(line)
    return Group(*lines)


def most_telling_head(result: Attention) -> tuple[int, int]:
    """The layer and head whose tokens look most sharply at different others.

    Most heads rest on the first token or on a token's own place or neighbour, and so does the mean of all.
    """

    def reach(matrix: Matrix) -> float:
        rows = range(len(matrix))
        return sum(
            max((matrix[row][column] for row in rows if abs(row - column) > 1), default=0)
            for column in rows[1:]
        )

    heads = (
        (reach(matrix), layer, head)
        for layer, matrices in enumerate(result.weights, start=1)
        for head, matrix in enumerate(matrices, start=1)
    )
    return max(heads)[1:]


def answer_attention(result: AnswerAttention, layer: int | None, head: int | None) -> RenderableType:
    rows = [row for heads in _chosen(result.weights, layer, "layer") for row in _chosen(heads, head, "head")]
    weights = [fmean(column) for column in zip(*rows, strict=True)]
    words = [
        (weight, token.strip())
        for weight, token in zip(weights, result.tokens, strict=True)
        if any(map(str.isalnum, token))
    ]
    top = max(words, default=(0, ""))[0] or 1
    shaded = (
        (token, _heat(min(1, weight / top)) if token.strip() else "")
        for token, weight in zip(result.tokens, weights, strict=True)
    )
    most = ", ".join(dict.fromkeys(word for _, word in sorted(words, reverse=True)[:8]))
    return Group(
        _notice("answer"),
        Text.assemble(("The decoder's draft, before any check: ", "dim"), result.answer),
        Text(_which(layer, len(result.weights), head, len(result.weights[0])) + "\n", "dim"),
        Text.assemble(*shaded),
        Text(f"Most attended to: {most}"),
    )


def transformer(result: TransformerRun, layer: int | None, head: int | None, width: int) -> RenderableType:
    table = Table("Source", "Output", "Expected", box=None)
    for made in result.translations:
        verdict = (
            "" if made.expected is None else "✓" if made.output == made.expected else f"✗ {made.expected}"
        )
        table.add_row(Text(made.source), Text(made.output), Text(verdict))
    score = f"{result.accuracy:.1%} of {result.held_out} unseen pairs exactly right"
    parts: list[RenderableType] = [
        Text(f"{result.parameters:,} parameters, {result.norm}-norm: {score}.\n", "bold"),
        _plot("Loss by step", range(1, len(result.losses) + 1), {"": result.losses}, width),
        _notice("loss"),
        table,
    ]
    for name, weights in result.attentions.items():
        parts += [Text(f"\n{name.capitalize()}", "bold"), _notice(name)]
        parts.append(_heatmap(weights, layer, head, result.masks[name]))
    return Group(*parts)


def next_token(result: NextToken) -> RenderableType:
    table = Table("Token", "Logit", "Before", "After", "", box=None)
    for option in result.candidates:
        numbers = f"{option.logit:6.2f}", f"{option.before:.4f}", f"{option.probability:.4f}"
        table.add_row(Text(_label(option.token)), *numbers, _bar(option.probability))
    return Group(_notice("sample"), table)


def bert(result: BertReading) -> RenderableType:
    coloured = (
        Text(token, "magenta" if segment else "")
        for token, segment in zip(result.tokens, result.segments, strict=True)
    )
    parts: list[RenderableType] = [
        Text(f"{len(result.tokens)} WordPiece tokens", "bold"),
        Text(" ").join(coloured),
        _notice("tokens"),
    ]
    for number, guesses in enumerate(result.masks, start=1):
        table = Table(box=None, show_header=False)
        for guess in guesses:
            table.add_row(Text(guess.token), f"{guess.probability:.4f}", _bar(guess.probability))
        parts += [Text(f"\n[MASK] {number}", "bold"), table]
    parts += [_notice("masks")] * bool(result.masks)
    if result.follows is not None:
        parts.append(
            Text.assemble(
                ("\nThe second follows the first: ", "bold"), f"{result.follows:.4f} ", _bar(result.follows)
            )
        )
        parts.append(_notice("follows"))
    return Group(*parts)


def cache(result: CacheTiming, width: int) -> RenderableType:
    series = {"without the cache": result.uncached_ms, "with it": result.cached_ms}
    cached, uncached = result.cached_ms[-1], result.uncached_ms[-1]
    last = f"At {result.lengths[-1]} tokens: {cached:.0f} ms with it, {uncached:.0f} ms without."
    return Group(
        _plot("Milliseconds for the next token, by tokens so far", result.lengths, series, width),
        Text(last),
        _notice("cache"),
    )


def _notice(part: str) -> Text:
    return Text.assemble(("What to notice: ", "bold"), _TO_NOTICE[part], style="italic")


def _chosen(items: Sequence[Item], number: int | None, unit: str) -> Sequence[Item]:
    if number is not None and not 1 <= number <= len(items):
        raise InputError(f"There is no {unit} {number}.", f"Choose from 1 to {len(items)}.")
    return items if number is None else items[number - 1 : number]


def _which(layer: int | None, layers: int, head: int | None, heads: int) -> str:
    of_layers = f"Layer {layer} of {layers}" if layer else f"Mean of {layers} layers"
    return f"{of_layers}, {f'head {head} of {heads}' if head else f'mean of {heads} heads'}"


def _label(token: str) -> str:
    return "".join(letter if letter.isprintable() else "↵" for letter in token).strip() or "␣"


def _heat(share: float, as_ink: bool = False) -> Style:
    if as_ink:
        return Style(color=f"rgb(235,{round(170 - 90 * share)},{round(60 - 40 * share)})")
    return Style(color="#000000", bgcolor=f"rgb(250,{round(245 - 135 * share)},{round(235 - 215 * share)})")


def _bar(share: float) -> Text:
    eighths = round(share * _BAR_WIDTH * 8)
    return Text("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8], "#3f8fdd", no_wrap=True, overflow="crop")


def _plot(title: str, along: Sequence[int], series: dict[str, list[float]], width: int) -> Text:
    plotext.clear_figure()
    plotext.theme("clear")
    plotext.limit_size(False, False)
    plotext.plot_size(min(width, 100), _PLOT_HEIGHT)
    plotext.title(title)
    plotext.ylim(0, None)
    plotext.xticks([along[round(at * (len(along) - 1) / 4)] for at in range(5)])
    for (label, values), (colour, marker) in zip(
        series.items(), [(208, "braille"), (33, "dot")], strict=False
    ):
        plotext.plot(list(along), values, label=label or None, color=colour, marker=marker)
    return Text.from_ansi(plotext.build(), no_wrap=True, overflow="crop")
