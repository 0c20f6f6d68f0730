"""Times a decoder and the device under it. With random weights it needs nothing but torch:

python -m studybot.decoder.timing [DEVICE]
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import torch

from studybot.decoder import int8
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.decoder.generation import Generation
from studybot.decoder.int8_kernels import best_kernel
from studybot.decoder.sampling import Sampling
from studybot.errors import StudybotError
from studybot.runtime.cpu_share import MOST_THREADS
from studybot.runtime.torch_device import choose_device, keep_freed_memory, working_dtype

SMOLLM2_360M = DecoderConfig(49152, 960, 2560, 32, 15, 5)
PLAIN_TOKENS = 32


class Timing(NamedTuple):
    read: int  # tokens
    reading_seconds: float  # up to the first token written
    written: int
    writing_seconds: float


# A prompt, the most tokens to write, and the token that ends an answer. With none, it decodes plainly.
Write = Callable[[list[int], int, int | None], Timing]


class Rates(NamedTuple):
    """Tokens a second."""

    prefill: float
    decoding: float

    @classmethod
    def of(cls, timings: list[Timing]) -> "Rates":
        return cls(
            statistics.median(timing.read / timing.reading_seconds for timing in timings),
            statistics.median((timing.written - 1) / timing.writing_seconds for timing in timings),
        )


def time_ours(decoder: Decoder, prompt: list[int], most_tokens: int, end: int | None) -> Timing:
    started = time.perf_counter()
    generation = Generation(decoder, prompt, most_tokens)
    float(generation.next_logits[0])  # waits for the device
    read = time.perf_counter()
    tokens = generation.tokens(Sampling(), -1, 0) if end is None else generation.tokens(Sampling(), end)
    written = len(list(tokens))
    return Timing(len(prompt), read - started, written, time.perf_counter() - read)


def time_transformers(model: torch.nn.Module, prompt: list[int], most_tokens: int, end: int | None) -> Timing:
    moments: list[float] = []
    torch.set_num_threads(MOST_THREADS)  # ours may have given some up at a busy moment

    class Clock:
        def put(self, _: object) -> None:  # given the prompt, then each token
            moments.append(time.perf_counter())

        def end(self) -> None: ...

    tokens = torch.tensor([prompt], device=next(model.parameters()).device)
    model.generate(  # type: ignore[operator]
        tokens,
        attention_mask=torch.ones_like(tokens),
        max_new_tokens=most_tokens,
        min_new_tokens=most_tokens if end is None else 0,
        eos_token_id=end or 0,
        pad_token_id=0,
        do_sample=False,
        streamer=Clock(),
    )
    return Timing(len(prompt), moments[1] - moments[0], len(moments) - 1, moments[-1] - moments[1])


def interleaved(
    writers: dict[str, Write], prompts: Iterable[list[int]], most_tokens: int, end: int | None
) -> dict[str, list[Timing]]:
    """Each prompt goes to every writer in turn, so that a busy moment falls on all alike."""
    timings: dict[str, list[Timing]] = {name: [] for name in writers}
    for prompt in prompts:
        for name, write in writers.items():
            timings[name].append(write(prompt, most_tokens, end))
    return timings


def device_limits(device: torch.device) -> tuple[float, float]:
    """Bytes read a second, and operations a second in the device's fastest matrix product."""

    def least_seconds(work: Callable[[], torch.Tensor]) -> float:
        spans = []
        for _ in range(8):
            started = time.perf_counter()
            float(work().flatten()[0])
            spans.append(time.perf_counter() - started)
        return min(spans)

    torch.set_num_threads(MOST_THREADS)
    beyond_any_cache = torch.ones(100_000_000, device=device)
    size = 1536 if device.type == "cpu" else 4096
    square = torch.ones(size, size, device=device, dtype=working_dtype(device))
    products = [partial(torch.mm, square, square)]
    if device.type != "cuda":
        products.append(
            partial(best_kernel(device)(square.to(torch.int8), square[0], device), square.float())
        )
    bandwidth = beyond_any_cache.nbytes / least_seconds(beyond_any_cache.sum)
    return bandwidth, 2 * size**3 / min(map(least_seconds, products))


def rate_limits(decoder: Decoder) -> Rates:
    """If prefill were only matrix products, and decoding only the reading of the weights."""
    config, (bandwidth, operations) = decoder.config, device_limits(decoder.device)
    weights = config.layer_weight_count
    bytes_each = 1 if int8.is_int8(decoder) else decoder.dtype.itemsize
    return Rates(
        operations / (2 * weights),
        bandwidth / bytes_each / (weights + config.vocab_size * config.hidden_size),
    )


def with_random_weights(config: DecoderConfig, device: torch.device) -> dict[str, Rates]:
    keep_freed_memory()
    decoder = Decoder.with_random_weights(config).requires_grad_(False)
    if int8.suits(config, device):
        plain = decoder
        converted = partial(int8.quantise, config, lambda name: plain.get_parameter(f"{name}.weight"))
        decoder = int8.assemble(config, converted, device)
    elif device.type != "cpu":
        decoder = decoder.to(device, working_dtype(device))
    writers: dict[str, Write] = {"studybot": partial(time_ours, decoder)}
    if find_spec("transformers"):
        import transformers

        reference: torch.nn.Module = transformers.LlamaForCausalLM(
            transformers.LlamaConfig(**config.as_stated())
        )
        writers["transformers"] = partial(time_transformers, reference.to(device).eval())
    timings = interleaved(writers, torch.randint(config.vocab_size, (6, 400)).tolist(), PLAIN_TOKENS, None)
    rates = {name: Rates.of(taken[1:]) for name, taken in timings.items()}  # the first warms up
    return rates | {"device limit": rate_limits(decoder)}


def main() -> None:
    try:
        for name, rates in with_random_weights(SMOLLM2_360M, choose_device(*sys.argv[1:2])).items():
            print(
                f"{name:<14} prefill {rates.prefill:>9,.0f}, decoding {rates.decoding:>7,.1f} tokens a second"
            )
    except StudybotError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
