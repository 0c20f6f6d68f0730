"""The factors of a trained LoRA adapter, and their file."""

from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from studybot.errors import ModelError

WEIGHTS_FILE = "adapter.safetensors"


@dataclass(frozen=True)
class Adapter:
    """For a projection such as `layers.20.qkv`: `.a` (rank, in) and `.b` (out, rank), already scaled."""

    factors: dict[str, Tensor]

    def merged(self, name: str, weight: Tensor) -> Tensor:
        if f"{name}.a" not in self.factors:
            return weight
        change = self.factors[f"{name}.b"].float() @ self.factors[f"{name}.a"].float()
        if change.shape != weight.shape:
            raise ModelError("The adapter's shapes don't fit this model.", "Use the model it was trained on.")
        return change.add_(weight)

    def save(self, folder: Path, name: str = WEIGHTS_FILE) -> None:
        halved = {part: factor.detach().cpu().half().contiguous() for part, factor in self.factors.items()}
        save_file(halved, folder / name)

    @classmethod
    def read(cls, folder: Path, name: str = WEIGHTS_FILE) -> "Adapter":
        try:
            return cls(load_file(folder / name))
        except (OSError, SafetensorError) as error:
            raise ModelError(
                f"Can't read the adapter in {folder} ({error}).", "Give a folder that `studybot train` wrote."
            ) from error
