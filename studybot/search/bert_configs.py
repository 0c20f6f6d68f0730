"""Tells from a model's config files whether our own BERT computes what sentence-transformers would."""

import json
from pathlib import Path
from typing import Any

_USUAL = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "position_embedding_type": "absolute",
    "is_decoder": False,
}
_MEAN_OF_STATES = (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])


def is_plain_embedder(folder: Path) -> bool:
    """BERT and then the mean of its states, with no further layer and no prompts."""
    modules = _stated(folder / "modules.json") or []
    if [module["type"].rpartition(".")[2] for module in modules] not in _MEAN_OF_STATES:
        return False
    pooling = _stated(folder / modules[1]["path"] / "config.json")
    # Older releases of the library write a flag for each mode, and newer ones name it.
    modes = {name: value for name, value in pooling.items() if name.startswith("pooling_mode") and value}
    is_mean = modes in ({"pooling_mode_mean_tokens": True}, {"pooling_mode": "mean"})
    return is_mean and pooling.get("include_prompt", True) and _is_plain_bert(folder, "BertModel")


def is_plain_reranker(folder: Path) -> bool:
    has_one_score = len(_stated(folder / "config.json").get("id2label", ())) == 1
    return has_one_score and _is_plain_bert(folder, "BertForSequenceClassification")


def most_tokens(folder: Path) -> int:
    """An embedder may have been trained on shorter texts than its positions allow."""
    positions = _stated(folder / "config.json")["max_position_embeddings"]
    trained = _stated(folder / "sentence_bert_config.json").get("max_seq_length")
    stated = trained or _stated(folder / "tokenizer_config.json").get("model_max_length", positions)
    return int(min(positions, stated))


def _is_plain_bert(folder: Path, architecture: str) -> bool:
    config, library = _stated(folder / "config.json"), _stated(folder / "config_sentence_transformers.json")
    return (
        config.get("architectures") == [architecture]
        and all(config.get(name, usual) == usual for name, usual in _USUAL.items())
        and not any(library.get("prompts", {}).values())
        and not library.get("truncate_dim")
        and not _stated(folder / "sentence_bert_config.json").get("do_lower_case")
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
    )


def _stated(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.is_file() else {}
