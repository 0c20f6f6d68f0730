"""Finds a model's files: in a folder, in the local cache, or, the first time, on the hub."""

import re
from pathlib import Path

from platformdirs import user_cache_path

from studybot.errors import ModelError

DEFAULT_EMBEDDER = "intfloat/e5-small-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_TRANSCRIBER = "openai/whisper-base"

_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "runs/*"]


def model_folder(name: str) -> Path:
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    return _cached(name) or _downloaded(name)


def weight_cache_folder() -> Path:
    """For weights that were converted for this machine."""
    return user_cache_path("studybot", appauthor=False) / "weights"


def tokenizer_folder(name: str) -> Path:
    """Fetches no weights."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    return _cached(name, weights=False) or _downloaded(name, weights=False)


def _cached(name: str, weights: bool = True) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        found = [try_to_load_from_cache(name, file) for file in ("config.json", "tokenizer.json")]
    except HFValidationError as error:
        raise ModelError(
            f"The model {name} is neither a folder nor a hub name.", "Check the path, or use owner/name."
        ) from error
    if not all(isinstance(path, str) for path in found):
        return None
    folder = Path(str(found[0])).parent
    return folder if not weights or _has_all_weights(folder) else None


def _has_all_weights(folder: Path) -> bool:
    """An interrupted download leaves the small files, and maybe some shards. Their names give the total."""
    names = [file.name for file in folder.glob("model*.safetensors")]
    totals = [int(found[1]) for name in names if (found := re.search(r"-of-(\d+)", name))]
    return bool(names) and len(totals) >= max(totals, default=0)


def _downloaded(name: str, weights: bool = True) -> Path:
    from huggingface_hub import snapshot_download

    remedy = (
        "The first run needs the internet: check your connection and the name, "
        "or give the path of a folder that holds the model."
    )
    try:
        snapshot_download(
            name, allow_patterns=_FILES if weights else ["*.json"], ignore_patterns=_OTHER_RUNTIMES
        )
    # The hub's errors derive from whichever HTTP library its release uses, and share no base class.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:100]
        raise ModelError(f"Can't download the model {name} ({cause}).", remedy) from error
    if folder := _cached(name, weights):
        return folder
    raise ModelError(f"Can't get safetensors weights and a tokenizer for the model {name}.", remedy)
