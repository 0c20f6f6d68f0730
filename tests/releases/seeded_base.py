"""The tiny base that the stored adapter was trained on. It is too large to keep, so it is made again."""

import json
import shutil

import numpy as np
from safetensors.numpy import save_file

CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "vocab_size": 49152,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 8192,
    "rms_norm_eps": 1e-5,
    "rope_theta": 100_000.0,
    "tie_word_embeddings": True,
}
LAYER_SHAPES = {
    "input_layernorm": (32,),
    "self_attn.q_proj": (32, 32),
    "self_attn.k_proj": (16, 32),
    "self_attn.v_proj": (16, 32),
    "self_attn.o_proj": (32, 32),
    "post_attention_layernorm": (32,),
    "mlp.gate_proj": (64, 32),
    "mlp.up_proj": (64, 32),
    "mlp.down_proj": (32, 64),
}


def write_seeded_base(folder, tokenizer_file):
    shapes = {"embed_tokens": (49152, 32), "norm": (32,)}
    shapes |= {f"layers.{depth}.{name}": shape for depth in (0, 1) for name, shape in LAYER_SHAPES.items()}
    # NumPy promises that RandomState's numbers never change. Torch makes no such promise.
    random = np.random.RandomState(0)
    weights = {
        f"model.{name}.weight": random.normal(1 if "norm" in name else 0, 0.1, shape).astype(np.float32)
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
    (folder / "config.json").write_text(json.dumps(CONFIG))
    shutil.copyfile(tokenizer_file, folder / "tokenizer.json")
    return folder
