"""Which base model and adapter the settings ask for. Loads no weights."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from studybot.answering.confidence import Calibration
from studybot.errors import ModelError
from studybot.types import Value

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
SHIPPED_ADAPTER = Path(__file__).parent.parent / "model" / "adapter"
CARD_FILE = "adapter.json"
_FORMAT_VERSION = 1


class TrainingCard(Value):
    """Stands beside trained weights: an adapter's, or those of a whole decoder."""

    format_version: int = _FORMAT_VERSION
    base: str | None  # None for a whole decoder: one exported, or trained from scratch
    calibration: Calibration = Calibration()

    @classmethod
    def read(cls, folder: Path) -> "TrainingCard":
        try:
            card = cls.model_validate_json((folder / CARD_FILE).read_bytes())
        except (OSError, ValidationError) as error:
            raise ModelError(
                f"{folder} has no readable {CARD_FILE}.",
                "Give a folder that `studybot train` wrote, or `none`.",
            ) from error
        if card.format_version > _FORMAT_VERSION:
            raise ModelError(f"The adapter in {folder} was made by a newer Studybot.", "Upgrade Studybot.")
        return card

    def save(self, folder: Path) -> None:
        (folder / CARD_FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


@dataclass(frozen=True)
class DecoderChoice:
    base: str
    adapter: Path | None
    calibration: Calibration | None  # None for a decoder that wasn't trained for the job


def choose_decoder(model: str | None, adapter: str | None) -> DecoderChoice:
    if adapter is None:
        shipped = TrainingCard.read(SHIPPED_ADAPTER)
        if shipped.base and (model is None or _is_same_model(model, shipped.base)):
            return DecoderChoice(model or shipped.base, SHIPPED_ADAPTER, shipped.calibration)
    if adapter is None or adapter.lower() == "none":
        base = model or DEFAULT_BASE
        folder = Path(base).expanduser()
        card = TrainingCard.read(folder) if (folder / CARD_FILE).is_file() else None
        if card and card.base:
            raise ModelError(f"{base} holds an adapter, not a model.", "Give it with --adapter.")
        return DecoderChoice(base, None, card.calibration if card else None)
    folder = Path(adapter).expanduser()
    card = TrainingCard.read(folder)
    if card.base is None:
        raise ModelError(f"{adapter} holds a whole decoder, not an adapter.", "Give it with --model.")
    if model and not _is_same_model(model, card.base):
        raise ModelError(
            f"The adapter {adapter} was trained on {card.base}, so it doesn't fit {model}.",
            f"Use --model {card.base}, or another adapter.",
        )
    return DecoderChoice(model or card.base, folder, card.calibration)


def _is_same_model(given: str, base: str) -> bool:
    """A folder counts if it bears the model's name, as a clone and the hub's cache both do."""
    name, folder = Path(base).name.casefold(), Path(given).expanduser()
    if not folder.is_dir():
        return given.casefold() == base.casefold()
    parts = [part.casefold() for part in folder.resolve().parts]
    return parts[-1] == name or any(part.endswith(f"--{name}") for part in parts)
