"""A decoding step whose shapes never change, so that CUDA can replay it as one graph."""

import weakref

import torch
from torch import Tensor

from studybot.decoder.decoder import Decoder

WIDTH = 16  # tokens a step; on a GPU these cost about what one does
_CAPACITY_STEP = 1024

_idle: "weakref.WeakKeyDictionary[Decoder, list[StaticStep]]" = weakref.WeakKeyDictionary()


class StaticStep:
    """A step attends to the whole cache, under a mask. Later steps overwrite its padding."""

    @torch.inference_mode()
    def __init__(self, decoder: Decoder, capacity: int) -> None:
        self._decoder = weakref.proxy(decoder)
        self.cache = decoder.new_cache(capacity)
        self._inputs = torch.zeros(WIDTH + 1, dtype=torch.long, device=decoder.device)  # tokens, then start
        self._slots = torch.arange(capacity, device=decoder.device)
        self._graph: torch.cuda.CUDAGraph | None = None
        if decoder.device.type == "cuda":
            with torch.cuda.device(decoder.device):
                self._capture()

    @classmethod
    def lend(cls, decoder: Decoder, tokens: int, borrower: object) -> "StaticStep":
        """Capturing takes longer than an answer, so a step is used again once its borrower is gone."""
        idle, needed = _idle.setdefault(decoder, []), tokens + WIDTH
        step = idle.pop() if idle else None
        if step is None or step.cache.capacity < needed:
            step = cls(decoder, needed + -needed % _CAPACITY_STEP)
        step.cache.length = 0
        weakref.finalize(borrower, idle.append, step)
        return step

    @torch.inference_mode()
    def logits(self, tokens: list[int]) -> Tensor:
        """(tokens, vocabulary), valid until the next call."""
        self._inputs.copy_(torch.tensor([*tokens, *[0] * (WIDTH - len(tokens)), self.cache.length]))
        self.cache.length += len(tokens)
        if self._graph is None:
            return self._run()[: len(tokens)]
        self._graph.replay()
        return self._replayed[: len(tokens)]

    def _run(self) -> Tensor:
        positions = self._slots[:WIDTH] + self._inputs[-1]
        mask = self._slots <= positions[:, None]
        logits: Tensor = self._decoder.head(
            self._decoder.states(self._inputs[:-1], positions, mask, self.cache)
        )
        return logits

    def _capture(self) -> None:
        # Libraries set themselves up in their first calls, which must be off the main stream and uncaptured.
        side = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for _ in range(3):
                self._run()
        torch.cuda.current_stream().wait_stream(side)
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
            self._replayed = self._run()
