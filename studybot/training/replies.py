"""Trains the adapter that acts while a large decoder writes its reply:

python -m studybot.training.replies --out runs/large
"""

import argparse
import random
import sys
from collections.abc import Callable
from pathlib import Path

import torch

from studybot.answering.decoder_choice import REPLY_FILE, TrainingCard, base_named, lasting_name
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.tokenizer import Tokenizer
from studybot.errors import StudybotError
from studybot.runtime.hub import model_folder, weight_cache_folder
from studybot.runtime.torch_device import choose_device_for_training, keep_freed_memory, working_dtype
from studybot.training.courses import TrainingCourse, written_courses
from studybot.training.lessons import lessons
from studybot.training.loop import CHECKPOINT_FILE, Trainer
from studybot.training.lora import extract_adapter
from studybot.training.options import TrainingOptions
from studybot.training.packing import Pack, pack
from studybot.training.top_layers import LowerStates, TopLayers

COURSES = 16
_RECIPE = TrainingOptions(model="large", batch=1, layers=15, rank=4, learning_rate=8e-4)


def train_replies(
    courses: list[TrainingCourse],
    held_out: list[TrainingCourse],
    options: TrainingOptions,
    device: torch.device,
    out: Path,
    say: Callable[[str], object] = print,
) -> tuple[float, float]:
    """Returns the loss on the held-out courses without the adapter, and with it."""
    base = lasting_name(base_named(options.model))
    folder = model_folder(base)
    training, validation = (_packs(some, Tokenizer(folder)) for some in (courses, held_out))
    lower = LowerStates(out / "states", base, options.layers)
    fastest = load_fastest(StoredWeights(folder), device, weight_cache_folder())
    for number, one in enumerate([*training, *validation], start=1):
        say(f"Reading lesson {number} of {len(training) + len(validation)}")
        lower.keep(fastest, one)
    del fastest
    torch.manual_seed(options.seed)
    frozen = load_decoder(StoredWeights(folder), device, working_dtype(device))
    top = TopLayers(frozen, lower, options.rank, options.layers)
    trainer = Trainer(top.adapted, training, options, out, top.losses)
    untrained = trainer.mean_loss(validation)
    if (out / CHECKPOINT_FILE).exists():
        trainer.resume()
    for step in trainer.run([]):
        say(f"Step {step.number} of {step.total}: loss {step.loss:.3f}")
    extract_adapter(top.adapted).save(out, REPLY_FILE)
    TrainingCard.of(base, None).save(out)
    return untrained, trainer.mean_loss(validation)


def _packs(courses: list[TrainingCourse], tokenizer: Tokenizer) -> list[Pack]:
    made = (one for number, course in enumerate(courses) for one in lessons(course, random.Random(number)))
    return [pack(one, tokenizer, is_tuned=False) for one in made]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default=_RECIPE.model, help="large, a hub name or a folder")
    parser.add_argument("--out", type=Path, required=True, help="a run goes on from what it finds here")
    parser.add_argument("--courses", type=int, default=COURSES, help="how many practice courses to read")
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    if given.courses < 1:
        parser.error("--courses must be 1 or more")
    keep_freed_memory()
    courses, held_out = written_courses(False)[: given.courses], written_courses(True)[:1]
    options = _RECIPE.model_copy(update={"model": given.model})
    untrained, trained = train_replies(
        courses, held_out, options, choose_device_for_training(given.device), given.out
    )
    print(f"Loss on a held-out course: {untrained:.3f} untrained, {trained:.3f} trained")


if __name__ == "__main__":
    try:
        main()
    except StudybotError as error:
        sys.exit(str(error))
