"""BERT in plain PyTorch, which spares the seconds that importing a library takes."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

from studybot.runtime.cpu_share import fit_threads_to_load
from studybot.runtime.torch_device import working_dtype
from studybot.runtime.turns import give_way
from studybot.search.bert_configs import most_tokens
from studybot.search.kernels import best_kernel, projection

_WORDS = "embeddings.word_embeddings.weight"
_LENGTH_STEP = 16  # oneDNN compiles a kernel for each new shape
_CPU_BATCH, _GPU_BATCH = 1, 32  # a CPU gains little from a batch, and pays for the padding


class Bert:
    def __init__(
        self,
        folder: Path,
        device: torch.device,
        full_precision: bool,
        make_projection: Callable[[str, Tensor, Tensor], nn.Module] | None = None,
    ) -> None:
        """`make_projection` builds each projection from its name, weight and bias, so as to adapt it."""
        config = json.loads((folder / "config.json").read_bytes())
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._depth, self._device = config["num_hidden_layers"], device
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # so that "[SEP]" in a note is only text
        self._tokenizer.enable_truncation(most_tokens(folder))
        self._tokenizer.enable_padding(pad_to_multiple_of=_LENGTH_STEP)
        kernel = best_kernel(device, full_precision)
        dtype = torch.float32 if full_precision else working_dtype(device)

        def stored() -> dict[str, Tensor]:
            tensors = load_file(folder / "model.safetensors")
            return {name.removeprefix(f"{config['model_type']}."): one for name, one in tensors.items()}

        self._weights = {
            name: weight.to(device, dtype, copy=True) for name, weight in stored().items() if name != _WORDS
        }
        # On a CPU it stays in a mapping of its own, where only the rows that are used take memory.
        self._words, self._dtype = stored()[_WORDS].to(device), dtype
        self._projections = {}
        for layer in (f"encoder.layer.{depth}." for depth in range(self._depth)):
            fused = [f"attention.self.{part}" for part in ("query", "key", "value")]
            for parts in (fused, ["attention.output.dense"], ["intermediate.dense"], ["output.dense"]):
                weight, bias = (
                    torch.cat([self._weights.pop(f"{layer}{part}.{kind}") for part in parts])
                    for kind in ("weight", "bias")
                )
                name = layer + parts[0]
                self._projections[name] = (
                    make_projection(name, weight, bias)
                    if make_projection
                    else projection(weight, kernel, bias)
                )

    @torch.inference_mode()
    def mean_states(self, texts: list[str]) -> Tensor:
        """(texts, width), on the CPU."""
        means = [
            (states.float() * real[..., None]).sum(1) / real.sum(1, keepdim=True)
            for states, real in map(self._states, self._batches(texts))
        ]
        return torch.cat(means).cpu()

    @torch.inference_mode()
    def pair_logits(self, first: str, seconds: list[str]) -> list[float]:
        batches = self._batches([(first, second) for second in seconds])
        return self.classify(
            torch.cat([self._states(batch, wanted=1)[0][:, 0] for batch in batches])
        ).tolist()

    def pair_states(self, first: str, seconds: list[str]) -> Iterator[tuple[Encoding, Tensor]]:
        """For each pair, its tokens and their (tokens, width) states."""
        for batch in self._batches([(first, second) for second in seconds]):
            yield from zip(batch, self._states(batch)[0], strict=True)

    def classify(self, first_states: Tensor) -> Tensor:
        """(..., width) to (...): a cross-encoder's logit, from the state of a pair's first token."""
        return self.dense("classifier", self.dense("pooler.dense", first_states.float()).tanh())[..., 0]

    def dense(self, name: str, x: Tensor) -> Tensor:
        return F.linear(x, self._weights[f"{name}.weight"].float(), self._weights[f"{name}.bias"].float())

    def _batches(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[list[Encoding]]:
        size = _CPU_BATCH if self._device.type == "cpu" else _GPU_BATCH
        for start in range(0, len(texts), size):
            fit_threads_to_load()
            if start:  # not before a lone query, whose search has just brought the vectors up to date
                give_way()
            yield self._tokenizer.encode_batch([*texts[start : start + size]])

    def _states(self, batch: list[Encoding], wanted: int | None = None) -> tuple[Tensor, Tensor]:
        """(batch, tokens, width), and which tokens aren't padding. `wanted` spares most of the last layer."""
        fields = [[text.ids, text.type_ids, text.attention_mask] for text in batch]
        tokens, types, real = torch.tensor(fields, device=self._device).unbind(1)
        x = (
            self._words[tokens].to(self._dtype)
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
            # As a matrix, since MPS has gone wrong on a 3-D input with a bias (pytorch#188438).
            product: Tensor = self._projections[layer + name].forward(inputs.flatten(0, 1))
            return product.view(*inputs.shape[:2], -1)

        heads = through("attention.self.query", x).view(*x.shape[:2], 3 * self._heads, -1).transpose(1, 2)
        queries, keys, values = heads.chunk(3, dim=1)  # each (batch, heads, tokens, size)
        queries = queries[:, :, :wanted]
        if queries.requires_grad:  # the fused CPU kernel is slow in reverse
            mixed = (queries * queries.shape[-1] ** -0.5 @ keys.mT + penalty).softmax(-1) @ values
        else:
            mixed = F.scaled_dot_product_attention(queries, keys, values, penalty)
        attended = through("attention.output.dense", mixed.transpose(1, 2).flatten(2))
        x = self._normed(f"{layer}attention.output", attended.add_(x[:, :wanted]))
        change = through("output.dense", F.gelu(through("intermediate.dense", x)))
        return self._normed(f"{layer}output", change.add_(x))

    def _normed(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{kind}"] for kind in ("weight", "bias"))
        return F.layer_norm(x, weight.shape, weight, bias, self._epsilon)
