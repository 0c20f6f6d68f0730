"""What a training run is asked to do."""

from pydantic import Field

from studybot.answering.decoder_choice import SMALL_BASE
from studybot.types import Value


class TrainingOptions(Value):
    """A run can be resumed only with the same options."""

    model: str = SMALL_BASE
    from_scratch: bool = False
    epochs: int = Field(default=1, ge=1)
    limit: int | None = Field(default=None, ge=1)  # examples of the training file to use
    batch: int = Field(default=10, ge=1)  # examples for each step of the optimiser
    learning_rate: float = Field(default=4e-4, gt=0)
    rank: int = Field(default=16, ge=1)
    layers: int = Field(default=20, ge=1)  # counted from the top
    seed: int = 0
    in_order: bool = Field(default=False, exclude=True)  # for examples that share what they read
