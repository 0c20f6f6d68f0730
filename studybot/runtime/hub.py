"""Finds a model's files: in a folder, in the local cache, or, the first time, on the hub."""

import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from studybot.errors import ModelError

DEFAULT_EMBEDDER = "intfloat/e5-small-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_TRANSCRIBER = "openai/whisper-base"

# The shipped adapters and thresholds fit these weights, and a publisher may replace a model's main branch.
PINNED_COMMITS = {
    "ibm-granite/granite-3.3-2b-instruct": "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    DEFAULT_EMBEDDER: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    DEFAULT_RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEFAULT_TRANSCRIBER: "e37978b90ca9030d5170a5c07aadb050351a65bb",
}
PINNED_REFERENCE = "studybot"


def model_folder(name: str) -> Path:
    if (folder := local_folder(name)) and folder.name == PINNED_COMMITS.get(name):
        _spare_from_pruning(folder)
    return folder or _downloaded(name)


def tokenizer_folder(name: str) -> Path:
    """Fetches no weights."""
    return local_folder(name, weights=False) or _downloaded(name, weights=False)


def weight_cache_folder() -> Path:
    """For weights that were converted for this machine."""
    return user_cache_path("studybot", appauthor=False) / "weights"


def download_missing(names: Iterable[str], weights: bool = True) -> None:
    """Fetches them together, so that the user hears the whole size first and sees one progress bar."""
    if missing := {name: PINNED_COMMITS.get(name) for name in names if not local_folder(name, weights)}:
        from studybot.runtime.hub_download import download

        download(missing, weights)


def local_folder(name: str, weights: bool = True) -> Path | None:
    """Uses no network. A whole copy of the main branch will do, so a pin never causes a second download."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    return _cached(name, PINNED_COMMITS.get(name, "main"), weights) or _cached(name, "main", weights)


def write_reference(repository: Path, name: str, commit: str) -> None:
    """In one step, since a process that found it empty would take the model for missing."""
    reference, unfinished = repository / "refs" / name, repository / f"{uuid.uuid4().hex}.part"
    if not reference.is_file() or reference.read_bytes() != commit.encode():
        reference.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_text(commit, encoding="ascii")
        unfinished.replace(reference)


def _spare_from_pruning(snapshot: Path) -> None:
    """`hf cache prune` deletes a snapshot that no reference names, whichever program fetched it."""
    with suppress(OSError):  # a cache may be read-only
        write_reference(snapshot.parent.parent, PINNED_REFERENCE, snapshot.name)


def _cached(name: str, revision: str, weights: bool) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        found = [
            try_to_load_from_cache(name, file, revision=revision)
            for file in ("config.json", "tokenizer.json")
        ]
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
    # is_file() is false for a link whose target has been cleaned out of the cache.
    names = [file.name for file in folder.glob("model*.safetensors") if file.is_file()]
    totals = [int(found[1]) for name in names if (found := re.search(r"-of-(\d+)", name))]
    return bool(names) and len(totals) >= max(totals, default=0)


def _downloaded(name: str, weights: bool = True) -> Path:
    download_missing([name], weights)
    if folder := local_folder(name, weights):
        return folder
    raise ModelError(
        f"Can't get safetensors weights and a tokenizer for the model {name}.",
        "Name a model that has both, or give the path of a folder that holds them.",
    )
