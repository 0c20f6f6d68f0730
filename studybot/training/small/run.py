"""A whole training run: from example files to a folder that `--adapter` or `--model` takes."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from studybot.answering.confidence import Signals
from studybot.answering.decoder_choice import CARD_FILE, TrainingCard, base_named, lasting_name
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.decoder.loading import StoredWeights, load_decoder, save_decoder
from studybot.decoder.tokenizer import Tokenizer
from studybot.errors import InputError
from studybot.runtime.hub import model_folder
from studybot.runtime.torch_device import working_dtype
from studybot.training.loop import CHECKPOINT_FILE, Step, Trainer
from studybot.training.lora import add_lora, extract_adapter
from studybot.training.options import TrainingOptions
from studybot.training.small import calibrating
from studybot.training.small.examples import TRAIN_FILE, VALIDATION_FILE, Example, read_examples
from studybot.training.small.losses import row_losses
from studybot.training.small.packing import Pack, pack

MOST_EXAMPLE_TOKENS = 4096  # the mask and attention grow with its square
_WATCHED_EXAMPLES = 60  # validation during the run; calibration at its end uses them all
_HELD_OUT_SHARE = 0.05


def train(
    data: Path,
    out: Path,
    options: TrainingOptions,
    device: torch.device,
    resume: bool,
    on_step: Callable[[Step], None],
    on_calibrating: Callable[[float], None],
) -> TrainingCard:
    training, validation = _read(data)
    if not resume and any((out / name).exists() for name in (CHECKPOINT_FILE, CARD_FILE, "config.json")):
        raise InputError(
            f"{out} already holds a run or a model.", "Add --resume, or name another folder with --out."
        )
    base = model_folder(base_named(options.model))
    tokenizer = Tokenizer(base)
    packs, validation_packs = _packed(training[: options.limit], tokenizer), _packed(validation, tokenizer)
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(options.seed)
    decoder = (
        _tiny_decoder(tokenizer).to(device)
        if options.from_scratch
        else _adapted_decoder(base, options, device)
    )
    trainer = Trainer(decoder, packs, options, out, partial(row_losses, decoder))
    if resume:
        trainer.resume()
    for step in trainer.run(validation_packs[:_WATCHED_EXAMPLES]):
        on_step(step)
    if options.from_scratch:
        save_decoder(decoder, out)
        shutil.copyfile(base / "tokenizer.json", out / "tokenizer.json")
    else:
        extract_adapter(decoder).save(out)
    observed: list[tuple[Signals, bool]] = []
    for number, example in enumerate(validation):
        on_calibrating(number / len(validation))
        observed += calibrating.observe(decoder, tokenizer, example)
    card = TrainingCard(
        base=None if options.from_scratch else lasting_name(base_named(options.model)),
        calibration=calibrating.fit(observed),
    )
    card.save(out)
    return card


def _read(data: Path) -> tuple[list[Example], list[Example]]:
    """A lone file gives up its last examples for validation."""
    if data.is_dir():
        return read_examples(data / TRAIN_FILE), read_examples(data / VALIDATION_FILE)
    examples = read_examples(data)
    kept = max(1, int(len(examples) * (1 - _HELD_OUT_SHARE)))
    return examples[:kept], examples[kept:]


def _packed(examples: list[Example], tokenizer: Tokenizer) -> list[Pack]:
    packs = [pack(example, tokenizer) for example in examples]
    for example, packed in zip(examples, packs, strict=True):
        if len(packed.tokens) > MOST_EXAMPLE_TOKENS:
            raise InputError(
                f"The example that asks {example.questions[0].question[:60]!r} is too long.",
                f"Split it into examples of at most {MOST_EXAMPLE_TOKENS:,} tokens.",
            )
    return packs


def _adapted_decoder(base: Path, options: TrainingOptions, device: torch.device) -> Decoder:
    decoder = load_decoder(StoredWeights(base), device, working_dtype(device))
    add_lora(decoder, options.rank, options.layers)
    return decoder


def _tiny_decoder(tokenizer: Tokenizer) -> Decoder:
    config = DecoderConfig(
        vocab_size=tokenizer.size,
        hidden_size=64,
        intermediate_size=192,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
    )
    return Decoder.with_random_weights(config)
