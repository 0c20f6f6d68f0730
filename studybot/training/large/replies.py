"""Trains the adapter that acts while the decoder writes. The same passes give the heads their states."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from studybot.answering.briefings import ANSWERING
from studybot.answering.decoder_choice import REPLY_FILE
from studybot.answering.prompt import to_answer
from studybot.decoder.tokenizer import Tokenizer
from studybot.training.large.lessons import Lesson
from studybot.training.large.lora import adapter_of, with_lora
from studybot.training.large.observing import Observer
from studybot.training.loop import CHECKPOINT_FILE, Trainer
from studybot.training.options import TrainingOptions

RECIPE = TrainingOptions(model="large", batch=1, layers=15, rank=4, learning_rate=6e-4, in_order=True)
_ANSWERS_A_STEP = 5
_OPENING_WEIGHTS = [3.0, 2.0, 2.0]  # the first tokens decide where the answer is taken from


class _Exercise(NamedTuple):
    lesson: Lesson
    replies: dict[int, list[int]]  # by the number of the question
    tokens: Tensor
    weights: Tensor


def train_replies(
    observer: Observer,
    lessons: list[Lesson],
    options: TrainingOptions,
    out: Path,
    say: Callable[[str], object],
) -> None:
    engine = observer.engine
    torch.manual_seed(options.seed)
    replier = with_lora(engine.decoder, engine.weights, options.rank, options.layers)

    def losses(exercises: list[_Exercise]) -> Iterator[Tensor]:
        for (excerpts, posed), replies, tokens, weights in exercises:
            branches = observer.branches(ANSWERING, excerpts, [to_answer(one.question) for one in posed])
            logits = branches.reply_logits(replier, replies)
            yield F.cross_entropy(logits, tokens.to(logits.device), reduction="none").cpu() @ weights

    exercises = [one for lesson in lessons for one in _exercises(lesson, engine.tokenizer)]
    trainer = Trainer(replier, exercises, options, out, losses)
    if (out / CHECKPOINT_FILE).exists():
        trainer.resume()
    for step in trainer.run([]):
        say(f"Step {step.number} of {step.total}: loss {step.loss:.3f}")
    adapter_of(replier).save(out, REPLY_FILE)


def _exercises(lesson: Lesson, tokenizer: Tokenizer) -> Iterator[_Exercise]:
    answered = sorted(lesson.posed, key=lambda one: one.answer is None)
    count = -(-sum(one.answer is not None for one in answered) // _ANSWERS_A_STEP)
    for posed in (answered[at::count] for at in range(count)):
        replies = {
            at: [*tokenizer.encode(one.answer), tokenizer.end] for at, one in enumerate(posed) if one.answer
        }
        tokens = [token for reply in replies.values() for token in reply]
        weights = [
            w for reply in replies.values() for w in (_OPENING_WEIGHTS + [1.0] * len(reply))[: len(reply)]
        ]
        yield _Exercise(Lesson(lesson.excerpts, posed), replies, torch.tensor(tokens), torch.tensor(weights))
