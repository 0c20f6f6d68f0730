"""Other engines, each as a function that writes from a prompt and says how long it took."""

import json
import math
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import torch

from studybot.decoder.timing import Timing, Write, time_transformers
from studybot.errors import ServerError
from studybot.evaluation.speed.processes import LOOPBACK, seconds_to_run, serving
from studybot.runtime.cpu_share import MOST_THREADS

_ATTENTIONS = [["--flash-attn", choice] for choice in ("on", "off")]
_LOOKUPS = [
    f"--spec-type ngram-simple --spec-ngram-simple-size-n {match} --spec-ngram-simple-size-m {draft}".split()
    for match, draft in ((1, 3), (1, 7), (2, 3), (2, 7), (3, 7), (3, 15))
]


def transformers_on(folder: Path, device: torch.device) -> Write:
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model: torch.nn.Module = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    return partial(time_transformers, model.to(device))


@contextmanager
def llama_cpp(gguf: Path, device: torch.device, flags: list[str]) -> Iterator[Write]:
    command = ["llama-server", "--model", str(gguf), "--threads", str(MOST_THREADS)]
    command += ["--ctx-size", "2048", "--parallel", "1", "--cache-ram", "0"]
    command += ["--n-gpu-layers", "0" if device.type == "cpu" else "999", *flags]
    with serving(command, "/health") as server:
        yield partial(_time_llama_cpp, server.url)


def at_4_bits(gguf: Path) -> Path:
    """Rounded a second time, which matters little to its speed."""
    smaller = gguf.with_name("q4_k_m.gguf")
    seconds_to_run(["llama-quantize", "--allow-requantize", str(gguf), str(smaller), "Q4_K_M"])
    return smaller


def best_llama_cpp_flags(
    gguf: Path, device: torch.device, whole: list[int], shorts: list[list[int]], most_tokens: int, end: int
) -> tuple[list[str], list[str]]:
    """Those for plain decoding, and those for a whole answer, which may add prompt lookup.

    Attention is chosen on a `whole` prompt. Lookup changes only the writing, so `shorts` serve for that.
    """

    def seconds(flags: list[str], prompts: list[list[int]]) -> tuple[float, float]:
        with suppress(ServerError), llama_cpp(gguf, device, flags) as write:
            write(prompts[0][:16], 2, None)
            timings = [write(prompt, most_tokens, end) for prompt in prompts]
            return sum(one.reading_seconds for one in timings), sum(one.writing_seconds for one in timings)
        return math.inf, math.inf  # an older release lacks these flags

    plain = min(_ATTENTIONS, key=lambda flags: sum(seconds(flags, [whole])))
    return plain, min(
        (plain + flags for flags in [[], *_LOOKUPS]), key=lambda flags: seconds(flags, shorts)[1]
    )


def _time_llama_cpp(url: str, prompt: list[int], most_tokens: int, end: int | None) -> Timing:
    """By the server's own clock, so that HTTP isn't counted against it."""
    body = {"prompt": prompt, "n_predict": most_tokens, "ignore_eos": end is None}
    data = json.dumps(body | {"temperature": 0, "top_k": 1, "cache_prompt": False}).encode()
    with LOOPBACK.open(
        urllib.request.Request(f"{url}/completion", data, {"Content-Type": "application/json"})
    ) as reply:
        taken = json.load(reply)["timings"]
    return Timing(
        taken["prompt_n"], taken["prompt_ms"] / 1e3, taken["predicted_n"], taken["predicted_ms"] / 1e3
    )
