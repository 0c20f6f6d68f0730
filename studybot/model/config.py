"""The shape of a decoder, as a Hugging Face `config.json` states it."""

import json
from dataclasses import dataclass
from pathlib import Path

from studybot.errors import ModelError

_REMEDY = "Use a SmolLM2 model, or another plain Llama-style one."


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

    @property
    def head_size(self) -> int:
        return self.hidden_size // self.num_attention_heads

    @classmethod
    def read(cls, folder: Path) -> "DecoderConfig":
        try:
            stated = json.loads((folder / "config.json").read_bytes())
            rope = stated.get("rope_parameters") or stated.get("rope_scaling") or {}
            if (
                stated.get("model_type") != "llama"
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
            known = {name: value for name, value in stated.items() if name in cls.__dataclass_fields__}
            return cls(**llama_defaults | known)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder} has no usable config.json ({error}).", _REMEDY) from error
