"""Joins the steps of answers that are written at the same time, so that one pass serves them all."""

import threading
import weakref
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor

from studybot.decoder.cache import KVCache
from studybot.decoder.decoder import Decoder, Placement
from studybot.decoder.static_step import WIDTH, StaticStep
from studybot.runtime.cpu_share import fit_threads_to_load
from studybot.runtime.turns import model_turn

_PATIENCE_SECONDS = 0.004  # for the other answers, which need a moment to choose their tokens
_READING_PATIENCE_SECONDS = 20


@dataclass
class Step:
    tokens: list[int]
    cache: KVCache
    wanted: int  # how many of the last tokens need logits
    static: StaticStep | None = None  # the cache's own, which is faster for a step that is alone
    logits: Future[Tensor] = field(default_factory=Future)


class Batcher:
    """Each answer has a thread. The first with a step waits for a turn, and runs all that came by then."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._waiting = decoder, list[Step]()
        self._arrived = threading.Condition()
        self.writers: weakref.WeakSet[object] = weakref.WeakSet()  # those from whom steps can be expected
        self._readers = 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        """On a CPU, steps wait for it. Between its pieces they would crawl, and share no pass."""
        with self._arrived:
            self._readers += 1
        try:
            yield
        finally:
            with self._arrived:
                self._readers -= 1
                self._arrived.notify_all()

    def run(self, step: Step) -> Tensor:
        """(wanted, vocabulary) logits, on the CPU. The caller must not hold the models' turn."""
        with self._arrived:
            self._waiting.append(step)
            is_first = len(self._waiting) == 1
            self._arrived.notify_all()
        if is_first:
            self._run_waiting()
        return step.logits.result()

    def _run_waiting(self) -> None:
        steps: list[Step] = []
        try:
            if self._decoder.device.type == "cpu":
                with self._arrived:
                    self._arrived.wait_for(lambda: not self._readers, _READING_PATIENCE_SECONDS)
            with model_turn():
                steps = self._take_waiting(_PATIENCE_SECONDS)
                results = self._logits(steps)
        except BaseException as error:  # the others would wait for ever
            for step in steps or self._take_waiting(0):
                step.logits.set_exception(error)
            raise
        for step, logits in zip(steps, results, strict=True):
            step.logits.set_result(logits)

    def _take_waiting(self, patience_seconds: float) -> list[Step]:
        with self._arrived:
            self._arrived.wait_for(lambda: len(self._waiting) >= len(self.writers), patience_seconds)
            steps, self._waiting = self._waiting, []
        return steps

    @torch.inference_mode()
    def _logits(self, steps: list[Step]) -> list[Tensor]:
        decoder, first = self._decoder, steps[0]
        if len(steps) > 1:
            states = joined_states(decoder, steps)
        elif first.static and len(first.tokens) <= WIDTH:
            return [first.static.logits(first.tokens)[-first.wanted :].to("cpu", torch.float32, copy=True)]
        else:
            states = [decoder(torch.tensor(first.tokens, device=decoder.device), first.cache)]
        wanted = torch.cat([own[-step.wanted :] for own, step in zip(states, steps, strict=True)])
        return list(decoder.head(wanted).float().cpu().split([step.wanted for step in steps]))


def joined_states(decoder: Decoder, steps: list[Step]) -> list[Tensor]:
    """Each step's (tokens, width) states. They go through the projections as one, and attend apart."""
    lengths = [len(step.tokens) for step in steps]
    placements = [decoder.placement(*decoder.advance(step.cache, len(step.tokens))) for step in steps]
    cos, sin = (torch.cat(part) for part in zip(*((own.cos, own.sin) for own in placements), strict=True))

    def attend_apart(depth: int, *joined: Tensor) -> Tensor:
        mixed = [
            own.attend(queries, *step.cache.extend(depth, own.positions, keys, values, own.visible))
            for step, own, queries, keys, values in zip(
                steps, placements, *(heads.split_with_sizes(lengths, dim=2) for heads in joined), strict=True
            )
        ]
        return torch.cat(mixed, dim=2)

    tokens = torch.tensor([token for step in steps for token in step.tokens], device=decoder.device)
    x: Tensor = decoder.embedding(tokens).to(decoder.dtype)
    for depth, layer in enumerate(decoder.layers):
        fit_threads_to_load()
        placement: Placement = placements[0]._replace(cos=cos, sin=sin, attend=partial(attend_apart, depth))
        x = layer(x, placement, None)
    return list(decoder.norm(x).split(lengths))
