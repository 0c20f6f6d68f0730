"""Asks the hub which files a model has, and says where each belongs in the hub's usual cache."""

from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from huggingface_hub import HfApi, constants, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.hf_api import RepoFile

from studybot.runtime.hub import PINNED_REFERENCE, write_reference

_SMALL_FILES, _WEIGHTS = ["*.json", "*.txt", "*.model"], "model*.safetensors"
_OTHER_RUNTIMES = ("onnx/", "openvino/", "runs/")
_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class HubFile:
    url: str
    size: int
    sha256: str | None  # the hub states it for large files
    path: Path
    partial: Path  # outside the snapshot, so that no reader takes it for the file

    def bytes_held(self) -> int:
        for place in (self.partial, self.path):
            with suppress(FileNotFoundError, NotADirectoryError):  # another download may just have moved it
                return min(place.stat().st_size, self.size)
        return 0


@dataclass(frozen=True)
class Listing:
    name: str
    commit: str
    is_pinned: bool
    files: list[HubFile]  # those that the cache lacks, in the order in which to fetch them

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def note_reference(self) -> None:
        """Offline, only this says which commit `main` is. And `hf cache prune` deletes what has none."""
        reference = PINNED_REFERENCE if self.is_pinned else "main"
        write_reference(_repository_folder(self.name), reference, self.commit)


def list_missing(name: str, pinned: str | None, weights: bool) -> Listing:
    api, folder = HfApi(), _repository_folder(name)
    commit = _commit_served(api, name, pinned)
    patterns = [*_SMALL_FILES, _WEIGHTS] if weights else ["*.json"]
    entries = [
        entry
        for entry in api.list_repo_tree(name, recursive=True, revision=commit)
        if isinstance(entry, RepoFile)
        and any(fnmatchcase(entry.path, pattern) for pattern in patterns)
        and not entry.path.startswith(_OTHER_RUNTIMES)
    ]
    # A model counts as whole once it has its configuration and weights, so those come last.
    entries.sort(key=lambda entry: (fnmatchcase(entry.path, _WEIGHTS), entry.path == "config.json"))
    files = [
        HubFile(
            url=hf_hub_url(name, entry.path, revision=commit),
            size=entry.size,
            sha256=entry.lfs.sha256 if entry.lfs else None,
            path=_within(folder / "snapshots", f"{commit}/{entry.path}"),
            partial=_within(folder / "partial", entry.blob_id),
        )
        for entry in entries
    ]
    return Listing(name, commit, commit == pinned, [file for file in files if not file.path.is_file()])


def _commit_served(api: HfApi, name: str, pinned: str | None) -> str:
    try:
        return str(api.model_info(name, revision=pinned, timeout=_PATIENCE_SECONDS).sha)
    except HfHubHTTPError as error:
        # A mirror may hold only the main branch. Any other fault is no reason to take other weights.
        if pinned is None or error.response.status_code not in (403, 404):
            raise
    return _commit_served(api, name, None)


def _repository_folder(name: str) -> Path:
    return Path(constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"


def _within(folder: Path, stated: str) -> Path:
    if Path(stated).anchor or ".." in Path(stated).parts:
        raise ValueError(f"the hub names a file outside the model's folder: {stated}")
    return folder / stated
