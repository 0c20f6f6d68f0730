"""Reads and writes a decoder as a Hugging Face folder."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from studybot.decoder import int8
from studybot.decoder.adapters import WEIGHTS_FILE, Adapter
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.decoder.weight_cache import WeightCache
from studybot.errors import ModelError
from studybot.runtime.torch_device import working_dtype

_LAYER_PARTS = {
    "attention_norm": ["input_layernorm"],
    "qkv": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "attended": ["self_attn.o_proj"],
    "feed_forward_norm": ["post_attention_layernorm"],
    "gate_up": ["mlp.gate_proj", "mlp.up_proj"],
    "down": ["mlp.down_proj"],
}


def _stored_names(config: DecoderConfig) -> dict[str, list[str]]:
    """Each of our modules, with the stored tensors that are stacked to make its weight."""
    names = {
        "embedding": ["model.embed_tokens"],
        "norm": ["model.norm"],
        "head": ["model.embed_tokens" if config.tie_word_embeddings else "lm_head"],
    }
    for depth in range(config.num_hidden_layers):
        for ours, parts in _LAYER_PARTS.items():
            names[f"layers.{depth}.{ours}"] = [f"model.layers.{depth}.{part}" for part in parts]
    return {ours: [f"{part}.weight" for part in parts] for ours, parts in names.items()}


def _row_scales(config: DecoderConfig, name: str) -> Tensor | None:
    """What to multiply a module's stored rows by, so that the plain decoder computes its family's result."""
    scales, part = config.scales, name.rpartition(".")[2]
    if part == "qkv" and scales.attention_multiplier is not None:
        rows = torch.ones(config.hidden_size + 2 * config.num_key_value_heads * config.head_size, 1)
        rows[: config.hidden_size] = scales.attention_multiplier * config.head_size**0.5
        return rows
    factor = {
        "embedding": scales.embedding_multiplier,
        "head": 1 / scales.logits_scaling,
        "attended": scales.residual_multiplier,
        "down": scales.residual_multiplier,
    }.get(part, 1)
    return None if factor == 1 else torch.full((1, 1), factor)


class StoredWeights:
    """A folder's tensors under our modules' names, with the scales and an adapter folded in.

    Each is read when asked for.
    """

    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        self.config = DecoderConfig.read(folder)
        self._folder, self._names = folder, _stored_names(self.config)
        self._adapter = Adapter.read(adapter) if adapter else None
        self._own_files = sorted(folder.glob("model*.safetensors"))
        self.files = [
            folder / "config.json",
            *self._own_files,
            *([adapter / WEIGHTS_FILE] if adapter else []),
        ]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def read(self, name: str) -> Tensor:
        try:
            weight = torch.cat([self._stored(part) for part in self._names[name]])
            if weight.shape != self.shapes[f"{name}.weight"]:
                raise KeyError(self._names[name][0])
        except (OSError, SafetensorError, KeyError) as error:
            raise ModelError(
                f"The weights in {self._folder} are damaged or incomplete ({error}).",
                "Delete them and fetch them again.",
            ) from error
        if (scales := _row_scales(self.config, name)) is not None:
            weight = weight * scales
        return self._adapter.merged(name, weight) if self._adapter else weight

    def _stored(self, name: str) -> Tensor:
        """The file is opened afresh each time. If it stayed mapped, all of it would end up in memory."""
        for file in self._own_files:
            with safe_open(file, "pt") as tensors:
                if name in tensors.keys():  # noqa: SIM118  it is no dict
                    tensor: Tensor = tensors.get_tensor(name)
                    return tensor
        raise KeyError(name)

    @cached_property
    def shapes(self) -> dict[str, torch.Size]:
        with torch.device("meta"):
            return {name: tensor.shape for name, tensor in Decoder(self.config).state_dict().items()}


def at_8_bits(weights: StoredWeights, cache: Path) -> WeightCache:
    return WeightCache(cache, weights.files, partial(int8.quantise, weights.config, weights.read))


def load_fastest(weights: StoredWeights, device: torch.device, cache: Path) -> Decoder:
    if int8.suits(weights.config, device):
        return int8.assemble(weights.config, at_8_bits(weights, cache).tensors, device)
    return load_decoder(weights, device, working_dtype(device) if device.type == "cuda" else torch.float32)


def load_decoder(weights: StoredWeights, device: torch.device, dtype: torch.dtype = torch.float32) -> Decoder:
    """The plain path. In float32 it is the reference for all others."""
    with torch.device("meta"):
        decoder = Decoder(weights.config)
    for name in weights:
        shared = name == "head" and weights.config.shares_head
        weight = decoder.embedding.weight if shared else weights.read(name).to(device, dtype)
        decoder.get_submodule(name).weight = nn.Parameter(weight, requires_grad=False)
    return decoder.eval()


def as_stored(config: DecoderConfig, weight_of: Callable[[str], Tensor]) -> dict[str, Tensor]:
    """From each module's weight to the tensors of a Hugging Face folder, with the scales taken out again."""
    kv_rows = config.num_key_value_heads * config.head_size
    stored: dict[str, Tensor] = {}
    for name, parts in _stored_names(config).items():
        if parts[0] in stored:  # a tied head
            continue
        weight = weight_of(name).detach().cpu().float()
        if (scales := _row_scales(config, name)) is not None:
            weight = weight / scales
        rows = [config.hidden_size, kv_rows, kv_rows] if name.endswith("qkv") else len(weight) // len(parts)
        stored |= {part: piece.clone() for part, piece in zip(parts, torch.split(weight, rows), strict=True)}
    return stored


def save_stored(config: DecoderConfig, stored: dict[str, Tensor], folder: Path) -> None:
    save_file(stored, folder / "model.safetensors", metadata={"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config.as_stated(), indent=2), encoding="utf-8")


def save_decoder(decoder: Decoder, folder: Path) -> None:
    stored = as_stored(decoder.config, lambda name: decoder.get_parameter(f"{name}.weight"))
    save_stored(decoder.config, stored, folder)
