"""Which base model and adapter the settings ask for. Loads no weights."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from studybot.answering.confidence import Calibration
from studybot.errors import ModelError
from studybot.runtime.machine_capacity import lacks_room_for
from studybot.settings import Settings
from studybot.types import Value

LARGE_BASE, SMALL_BASE = "ibm-granite/granite-3.3-2b-instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"
SIZES = {"large": LARGE_BASE, "small": SMALL_BASE}
SHIPPED_ADAPTERS = {base: Path(__file__).parent.parent / "decoder" / size for size, base in SIZES.items()}
CARD_FILE, HEADS_FILE, REPLY_FILE = "adapter.json", "heads.safetensors", "reply.safetensors"
_LARGE_WEIGHTS = 2.6e9
_FORMAT_VERSION = 3


class TrainingCard(Value):
    """Stands beside what was trained: an adapter's weights, its heads, or a whole decoder."""

    format_version: int = _FORMAT_VERSION
    base: str | None  # None for a whole decoder: one exported, or trained from scratch
    calibration: Calibration | None = Calibration()  # None if the base's own weights are unchanged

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
    calibration: Calibration | None  # None unless its weights were tuned for the job
    heads: Path | None = None
    reply_adapter: Path | None = None
    note: str | None = None  # why it isn't the usual one

    @property
    def is_tuned(self) -> bool:
        return self.calibration is not None

    @property
    def tuning(self) -> Path | None:
        """The folder with the change to the base's weights."""
        return self.adapter if self.is_tuned else None


def decoder_for(settings: Settings) -> DecoderChoice:
    """A model that is named is always taken. Otherwise it is the large one, where that can run."""
    if settings.model or (settings.adapter and settings.adapter.lower() != "none"):
        return choose_decoder(settings.model, settings.adapter)
    # Servers that were set up with release 1 run its export, and don't name it.
    if settings.decoder_url:
        return choose_decoder("small", settings.adapter)
    lack = lacks_room_for(_LARGE_WEIGHTS, device_for(settings), settings.full_precision)
    if lack and not settings.writer_url:
        note = f"Using the small decoder, which is wrong more often: the large one {lack}."
        return replace(choose_decoder("small", settings.adapter), note=note)
    return choose_decoder("large", settings.adapter)


def device_for(settings: Settings) -> str:
    """The large decoder on the CPU is right more often than the small one on a card that can't hold it."""
    wants_large = base_named(settings.model or "large") == LARGE_BASE and not settings.engine_url
    if settings.device != "auto" or not wants_large:
        return settings.device
    lacks = [lacks_room_for(_LARGE_WEIGHTS, device, settings.full_precision) for device in ("auto", "cpu")]
    return "cpu" if lacks[0] and not lacks[1] else "auto"


def base_named(model: str) -> str:
    """A folder that is called `large` or `small` is reached as ./large or ./small."""
    return SIZES.get(model.lower(), model)


def choose_decoder(model: str | None, adapter: str | None) -> DecoderChoice:
    """With neither, it is the small decoder."""
    model = model and base_named(model)
    if adapter is None or adapter.lower() == "none":
        base = model or SMALL_BASE
        for known, shipped in SHIPPED_ADAPTERS.items():
            if adapter is None and _is_same_model(base, known):
                return _trained(base, shipped, shipped)
        folder = Path(base).expanduser()
        if not (folder / CARD_FILE).is_file():
            return DecoderChoice(base, None, None)
        if TrainingCard.read(folder).base:
            raise ModelError(f"{base} holds an adapter, not a model.", "Give it with --adapter.")
        return _trained(base, None, folder)
    folder = Path(adapter).expanduser()
    card = TrainingCard.read(folder)
    if card.base is None:
        raise ModelError(f"{adapter} holds a whole decoder, not an adapter.", "Give it with --model.")
    if model and not _is_same_model(model, card.base):
        raise ModelError(
            f"The adapter {adapter} was trained on {card.base}, so it doesn't fit {model}.",
            f"Use --model {card.base}, or another adapter.",
        )
    return _trained(model or card.base, folder, folder)


def lasting_name(base: str) -> str:
    """For a card, which may be read from another working folder."""
    folder = Path(base).expanduser()
    return str(folder.resolve()) if folder.is_dir() else base


def _trained(base: str, adapter: Path | None, folder: Path) -> DecoderChoice:
    calibration = TrainingCard.read(folder).calibration
    heads, reply = (folder / name if (folder / name).exists() else None for name in (HEADS_FILE, REPLY_FILE))
    if not (calibration or heads or reply):
        raise ModelError(f"{folder} has neither {HEADS_FILE} nor {REPLY_FILE}.", "Copy the whole folder.")
    return DecoderChoice(base, adapter, calibration, heads, reply)


def _is_same_model(given: str, base: str) -> bool:
    """A folder counts if it bears the model's name, as a clone and the hub's cache both do."""
    name, folder = Path(base).name.casefold(), Path(given).expanduser()
    if not folder.is_dir():
        return given.casefold() == base.casefold()
    parts = [part.casefold() for part in folder.resolve().parts]
    return parts[-1] == name or any(part.endswith(f"--{name}") for part in parts)
