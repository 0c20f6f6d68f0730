"""BERT in plain PyTorch. It runs the default encoders without the seconds that importing a library takes."""

import json
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn import functional as F

from studybot.devices import working_dtype
from studybot.search.kernels import available_kernels, projection

_LENGTH_STEP = 16  # oneDNN compiles a kernel for each new shape
_CPU_BATCH, _GPU_BATCH = 1, 32  # a CPU gains little from a batch, and pays for the padding


class Bert:
    def __init__(self, folder: Path, device: torch.device, full_precision: bool) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._depth, self._device = config["num_hidden_layers"], device
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # so that "[SEP]" in a note is only text
        self._tokenizer.enable_truncation(config["max_position_embeddings"])
        self._tokenizer.enable_padding(pad_to_multiple_of=_LENGTH_STEP)
        kernel = "plain" if full_precision else available_kernels(device)[0]
        dtype = torch.float32 if full_precision else working_dtype(device)
        self._weights = {
            name.removeprefix("bert."): weight.to(device, dtype, copy=True)
            for name, weight in load_file(folder / "model.safetensors").items()
        }
        self._projections = {}
        for layer in (f"encoder.layer.{depth}." for depth in range(self._depth)):
            fused = [f"attention.self.{part}" for part in ("query", "key", "value")]
            for parts in (fused, ["attention.output.dense"], ["intermediate.dense"], ["output.dense"]):
                weight, bias = (
                    torch.cat([self._weights.pop(f"{layer}{part}.{kind}") for part in parts])
                    for kind in ("weight", "bias")
                )
                self._projections[layer + parts[0]] = projection(weight, kernel, bias)

    @torch.inference_mode()
    def mean_states(self, texts: list[str]) -> Tensor:
        """(texts, width), on the CPU."""
        means = [
            (states.float() * real[..., None]).sum(1) / real.sum(1, keepdim=True)
            for states, real in map(self._states, self._batches([*texts]))
        ]
        return torch.cat(means).cpu()

    @torch.inference_mode()
    def pair_logits(self, first: str, seconds: list[str]) -> list[float]:
        batches = self._batches([(first, second) for second in seconds])
        x = torch.cat([self._states(batch, wanted=1)[0][:, 0] for batch in batches]).float()
        return self._dense("classifier", self._dense("pooler.dense", x).tanh())[:, 0].tolist()

    def _dense(self, name: str, x: Tensor) -> Tensor:
        return F.linear(x, self._weights[f"{name}.weight"].float(), self._weights[f"{name}.bias"].float())

    def _batches(self, texts: list[str | tuple[str, str]]) -> Iterator[list[Encoding]]:
        size = _CPU_BATCH if self._device.type == "cpu" else _GPU_BATCH
        for start in range(0, len(texts), size):
            yield self._tokenizer.encode_batch(texts[start : start + size])

    def _states(self, batch: list[Encoding], wanted: int | None = None) -> tuple[Tensor, Tensor]:
        """(batch, tokens, width), and which tokens aren't padding. `wanted` spares most of the last layer."""
        fields = [[text.ids, text.type_ids, text.attention_mask] for text in batch]
        tokens, types, real = torch.tensor(fields, device=self._device).unbind(1)
        x = (
            self._weights["embeddings.word_embeddings.weight"][tokens]
            + self._weights["embeddings.token_type_embeddings.weight"][types]
            + self._weights["embeddings.position_embeddings.weight"][: tokens.shape[1]]
        )
        x, penalty = self._normed("embeddings", x), real[:, None, None].to(x.dtype).log()
        for depth in range(self._depth):
            x = self._layer(
                f"encoder.layer.{depth}.", x, penalty, wanted if depth == self._depth - 1 else None
            )
        return x, real

    def _layer(self, layer: str, x: Tensor, penalty: Tensor, wanted: int | None) -> Tensor:
        def through(name: str, inputs: Tensor) -> Tensor:
            product: Tensor = self._projections[layer + name].forward(inputs)
            return product

        heads = through("attention.self.query", x).view(*x.shape[:2], 3 * self._heads, -1).transpose(1, 2)
        queries, keys, values = heads.chunk(3, dim=1)  # each (batch, heads, tokens, size)
        mixed = F.scaled_dot_product_attention(queries[:, :, :wanted], keys, values, penalty)
        attended = through("attention.output.dense", mixed.transpose(1, 2).flatten(2))
        x = self._normed(f"{layer}attention.output", attended.add_(x[:, :wanted]))
        change = through("output.dense", F.gelu(through("intermediate.dense", x)))
        return self._normed(f"{layer}output", change.add_(x))

    def _normed(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{kind}"] for kind in ("weight", "bias"))
        return F.layer_norm(x, weight.shape, weight, bias, self._epsilon)
