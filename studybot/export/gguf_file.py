"""Writes a decoder as GGUF at 8 bits, for llama.cpp and the engines built on it."""

import json
from pathlib import Path

import gguf
from torch import Tensor

from studybot.decoder.config import DecoderConfig
from studybot.decoder.tokenizer import Tokenizer
from studybot.errors import ModelError

_EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0
_BLOCK = gguf.GGML_QUANT_SIZES[_EIGHT_BITS][0]


def write_gguf(file: Path, config: DecoderConfig, stored: dict[str, Tensor], tokenizer_folder: Path) -> None:
    """`stored` is keyed as in a Hugging Face folder."""
    writer = gguf.GGUFWriter(file, config.family.name)
    writer.add_name("studybot")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_rope_dimension_count(config.head_size)
    writer.add_rope_freq_base(config.rope_theta)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    if config.family.has_scales:
        scales = config.scales
        writer.add_embedding_scale(scales.embedding_multiplier)
        writer.add_residual_scale(scales.residual_multiplier)
        writer.add_attention_scale(scales.attention_multiplier or config.head_size**-0.5)
        writer.add_logit_scale(scales.logits_scaling)
    _add_tokenizer(writer, tokenizer_folder, config.vocab_size)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)  # Granite shares them
    for name, weight in stored.items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring channels together; we pair each half of a head with the other.
            weight = weight.view(-1, 2, config.head_size // 2, weight.shape[1]).transpose(1, 2).flatten(0, 2)
        their_name, values = str(names.get_name(name, try_suffixes=[".weight"])), weight.float().numpy()
        if weight.dim() == 2 and weight.shape[1] % _BLOCK == 0:
            writer.add_tensor(their_name, gguf.quantize(values, _EIGHT_BITS), raw_dtype=_EIGHT_BITS)
        else:
            writer.add_tensor(their_name, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    stated = json.loads((folder / "tokenizer.json").read_bytes())
    # llama.cpp knows the rules for splitting text by name only, so the wrong ones would pass unnoticed.
    tokenizer, cutting = Tokenizer(folder), stated.get("pre_tokenizer") or {}
    if (
        tuple(step.get("type") for step in cutting.get("pretokenizers", [cutting]))
        != tokenizer.family.splitting
    ):
        raise ModelError("This model's tokenizer can't be written as GGUF.", "Export `large` or `small`.")
    control = {token["id"]: token["content"] for token in stated["added_tokens"]}
    spellings = {number: token for token, number in stated["model"]["vocab"].items()} | control
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(tokenizer.family.gguf_splitting)
    writer.add_token_list([spellings.get(number, f"[PAD{number}]") for number in range(size)])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if number in control else gguf.TokenType.NORMAL for number in range(size)]
    )
    merges = stated["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(tokenizer.start)
    writer.add_eos_token_id(tokenizer.end)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.family.chat.template)
