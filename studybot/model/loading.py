"""Reads and writes a decoder as a Hugging Face folder."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from studybot.errors import ModelError
from studybot.model.adapters import Adapter
from studybot.model.config import DecoderConfig
from studybot.model.decoder import Decoder
from studybot.model.kernels import Kernel, available_kernels, projection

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


def load_decoder(
    folder: Path,
    device: torch.device,
    adapter: Adapter | None = None,
    kernel: Kernel | None = None,
    dtype: torch.dtype = torch.float32,
) -> Decoder:
    """Converts one weight at a time, so that a float32 copy of a packed model never exists."""
    config = DecoderConfig.read(folder)
    kernel = kernel or available_kernels(device)[0]
    with torch.device("meta"):
        decoder = Decoder(config)
    try:
        stored: dict[str, Tensor] = {}
        for file in sorted(folder.glob("model*.safetensors")):
            stored |= load_file(file)
        for name, parts in _stored_names(config).items():
            module = decoder.get_submodule(name)
            weight = torch.cat([stored[part] for part in parts])
            if weight.shape != module.get_parameter("weight").shape:
                raise KeyError(parts[0])
            if isinstance(module, nn.Linear):
                weight = adapter.merged(name, weight) if adapter else weight
                decoder.set_submodule(name, projection(weight.to(device, dtype), kernel))
            else:
                # Looking up a row loses nothing in the stored precision.
                kept = weight.dtype if name == "embedding" and device.type == "cpu" else dtype
                module.weight = nn.Parameter(weight.to(device, kept), requires_grad=False)
    except (OSError, SafetensorError, KeyError) as error:
        raise ModelError(
            f"The weights in {folder} are damaged or incomplete ({error}).",
            "Delete them and fetch them again.",
        ) from error
    return decoder.eval()


def save_decoder(decoder: Decoder, folder: Path) -> None:
    config = decoder.config
    kv_rows = config.num_key_value_heads * config.head_size
    stored: dict[str, Tensor] = {}
    for name, parts in _stored_names(config).items():
        weight = decoder.get_parameter(f"{name}.weight").detach().cpu()
        rows = [config.hidden_size, kv_rows, kv_rows] if name.endswith("qkv") else len(weight) // len(parts)
        stored |= {part: piece.clone() for part, piece in zip(parts, torch.split(weight, rows), strict=True)}
    save_file(stored, folder / "model.safetensors", metadata={"format": "pt"})
    stated = {"architectures": ["LlamaForCausalLM"], "model_type": "llama", **asdict(config)}
    (folder / "config.json").write_text(json.dumps(stated, indent=2), encoding="utf-8")
