"""The shape of a decoder, as a Hugging Face `config.json` states it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from studybot.decoder.families import FAMILIES, LLAMA, Family, Scales
from studybot.errors import ModelError

_REMEDY = "Use `large`, `small`, or another Granite or plain Llama-style model."


@dataclass(frozen=True)
class DecoderConfig:
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    max_position_embeddings: int = 8192
    rms_norm_eps: float = 1e-5
    rope_theta: float = 100_000.0
    tie_word_embeddings: bool = True
    family: Family = LLAMA
    scales: Scales = Scales()  # noqa: RUF009  it is frozen

    @property
    def head_size(self) -> int:
        return self.hidden_size // self.num_attention_heads

    @property
    def layer_weight_count(self) -> int:
        heads = 2 * (self.num_attention_heads + self.num_key_value_heads)
        return (
            self.num_hidden_layers * self.hidden_size * (heads * self.head_size + 3 * self.intermediate_size)
        )

    @property
    def weight_count(self) -> int:
        return self.layer_weight_count + (2 - self.shares_head) * self.vocab_size * self.hidden_size

    @property
    def shares_head(self) -> bool:
        """Whether one tensor can serve as both embedding and head, once their scales are folded in."""
        return self.tie_word_embeddings and self.scales.embedding_multiplier * self.scales.logits_scaling == 1

    def as_stated(self) -> dict[str, Any]:
        """The fields of its `config.json`."""
        shape = {name: getattr(self, name) for name in _SHAPE}
        named = {"architectures": [self.family.transformers_class], "model_type": self.family.name}
        return named | shape | (asdict(self.scales) if self.family.has_scales else {})

    @classmethod
    def read(cls, folder: Path) -> "DecoderConfig":
        try:
            stated = json.loads((folder / "config.json").read_bytes())
            rope = stated.get("rope_parameters") or stated.get("rope_scaling") or {}
            if (
                stated.get("model_type") not in FAMILIES
                or stated.get("head_dim")
                not in (None, stated["hidden_size"] // stated["num_attention_heads"])
                or stated.get("hidden_act", "silu") != "silu"
                or stated.get("attention_bias")
                or stated.get("mlp_bias")
                or rope.get("rope_type", rope.get("type", "default")) != "default"
            ):
                raise ModelError(f"The model in {folder} has an architecture that Studybot lacks.", _REMEDY)
            llama_defaults = {
                "num_key_value_heads": stated["num_attention_heads"],
                "rope_theta": rope.get("rope_theta", 10_000.0),
                "rms_norm_eps": 1e-6,
                "tie_word_embeddings": False,
            }
            known = {name: value for name, value in stated.items() if name in _SHAPE}
            family = FAMILIES[stated["model_type"]]
            # transformers takes a scale that isn't stated as 1.
            scales = {name: float(stated.get(name, 1)) for name in asdict(Scales()) if family.has_scales}
            return cls(**llama_defaults | known, family=family, scales=Scales(**scales))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder} has no usable config.json ({error}).", _REMEDY) from error


_SHAPE = [name for name in DecoderConfig.__annotations__ if name not in ("family", "scales")]
