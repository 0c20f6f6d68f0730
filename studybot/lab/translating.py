"""Trains the lab's Transformer, on the CPU, and looks at what it learned."""

import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from studybot.errors import InputError
from studybot.lab import pairs
from studybot.lab.results import Attention, TransformerRun, Translation
from studybot.lab.transformer import END, PAD, START, MultiHeadAttention, Norm, Size, Transformer, causal_mask

STEPS = 1200
_BATCH, _PEAK_RATE, _WARM_UP_SHARE, _SMOOTHING = 48, 3e-3, 0.15, 0.1
_MOST_VOCABULARY, _SHOWN, _SHOWN_PADDING = 4000, 8, 2
_SPECIAL, _UNKNOWN = ["<pad>", "<s>", "</s>", "<?>"], 3


class _Vocabulary:
    def __init__(self, task: pairs.Task) -> None:
        counts = Counter(token for pair in task.training for side in pair for token in task.split(side))
        self.tokens = _SPECIAL + [token for token, _ in counts.most_common(_MOST_VOCABULARY)]
        self._task, self._ids = task, {token: number for number, token in enumerate(self.tokens)}

    def batch(self, texts: list[str], is_target: bool = False) -> Tensor:
        rows = ([self._ids.get(token, _UNKNOWN) for token in self._task.split(text)] for text in texts)
        return pad_sequence(
            [torch.tensor([START, *row, END] if is_target else row) for row in rows], True, PAD
        )

    def text(self, target: list[int]) -> str:
        return self._task.join([self.tokens[token] for token in target[1 : [*target, END].index(END)]])


def train_transformer(
    norm: Norm = "post",
    pairs_file: Path | None = None,
    tried: str | None = None,
    steps: int = STEPS,
    progress: Callable[[str, float], None] = lambda *_: None,
) -> TransformerRun:
    rng = random.Random(0)
    task = pairs.own_pairs(pairs_file, rng) if pairs_file else pairs.dates(rng)
    if tried is not None and not 0 < len(task.split(tried)) <= pairs.MOST_TOKENS:
        raise InputError(
            "The text to translate is empty or too long.", f"Give 1 to {pairs.MOST_TOKENS} tokens."
        )
    vocabulary = _Vocabulary(task)
    torch.manual_seed(0)
    model = Transformer(
        Size(len(vocabulary.tokens), d_model=64, d_ff=128, heads=4, layers=2, dropout=0, norm=norm)
    )
    optimiser = torch.optim.Adam(model.parameters(), betas=(0.9, 0.98), fused=True)
    losses = []
    for step in range(steps):
        sources, targets = zip(*rng.choices(task.training, k=_BATCH), strict=True)
        source, target = vocabulary.batch([*sources]), vocabulary.batch([*targets], is_target=True)
        logits = model(source, target[:, :-1]).flatten(0, 1)
        loss = F.cross_entropy(logits, target[:, 1:].flatten(), ignore_index=PAD, label_smoothing=_SMOOTHING)
        loss.backward()  # type: ignore[no-untyped-call]
        share = (step + 1) / steps
        optimiser.param_groups[0]["lr"] = _PEAK_RATE * min(
            share / _WARM_UP_SHARE, (1 - share) / (1 - _WARM_UP_SHARE)
        )
        optimiser.step()
        optimiser.zero_grad()
        losses.append(round(loss.item(), 4))
        progress(f"step {step + 1}, loss {losses[-1]:.3f}", share)
    model.eval()
    asked: list[tuple[str, str | None]] = [*([(tried, None)] if tried else []), *task.held_out]
    outputs = model.translate(vocabulary.batch([source for source, _ in asked]), pairs.MOST_TOKENS).tolist()
    translations = [
        Translation(
            source=source,
            expected=expected and task.join(task.split(expected)),
            output=vocabulary.text(output),
        )
        for (source, expected), output in zip(asked, outputs, strict=True)
    ]
    attentions, masks = _attentions(model, vocabulary, asked[0][0])
    return TransformerRun(
        norm=norm,
        parameters=sum(tensor.numel() for tensor in model.parameters()),
        losses=losses,
        held_out=len(task.held_out),
        accuracy=sum(made.output == made.expected for made in translations) / len(task.held_out),
        translations=translations[:_SHOWN],
        attentions=attentions,
        masks=masks,
    )


def _attentions(
    model: Transformer, vocabulary: _Vocabulary, text: str
) -> tuple[dict[str, Attention], dict[str, list[list[bool]]]]:
    source = F.pad(vocabulary.batch([text]), (0, _SHOWN_PADDING), value=PAD)  # so that its mask shows
    target = model.translate(source, pairs.MOST_TOKENS)[:, :-1]  # as the last pass saw it
    read, written = ([vocabulary.tokens[token] for token in row[0].tolist()] for row in (source, target))
    kinds = {
        "encoder self-attention": (model.encoder, "attention", read, read, source == PAD),
        "decoder self-attention": (model.decoder, "attention", written, written, causal_mask(len(written))),
        "cross-attention": (model.decoder, "cross_attention", written, read, source == PAD),
    }
    attentions, masks = {}, {}
    for name, (layers, part, queries, keys, hidden) in kinds.items():
        modules: list[MultiHeadAttention] = [getattr(layer, part) for layer in layers]
        weights = torch.cat([module.weights for module in modules]).double().round(decimals=4).tolist()
        attentions[name] = Attention(model="transformer", queries=queries, keys=keys, weights=weights)
        masks[name] = hidden.expand(len(queries), len(keys)).tolist()
    return attentions, masks
