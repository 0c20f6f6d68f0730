"""Times our decoder beside other engines, on the same weights and tokens."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from studybot.answering.own_engine import OwnEngine
from studybot.decoder.timing import PLAIN_TOKENS, Rates, Write, interleaved, time_ours
from studybot.evaluation.speed import peers
from studybot.evaluation.speed.report import EngineSpeed
from studybot.export.folder import GGUF_FILE, export_decoder

ANSWER_TOKENS = 90
_ANSWERED, _DECODED_PLAINLY = 4, 2  # prompts; with the large decoder, the peers take minutes over each


class Engines:
    def __init__(self, engine: OwnEngine, scratch: Path, progress: Callable[[str, float], None]) -> None:
        self._engine, self._exported, self._progress = engine, scratch / "exported", progress
        self._plain: dict[str, Write] = {"studybot": partial(time_ours, engine.decoder)}
        self._answering = dict(self._plain)
        self.llama_cpp_flags: dict[str, list[str]] = {}
        self.notes: list[str] = []

    def start_peers(
        self, running: ExitStack, whole_prompt: list[int], short_prompts: list[list[int]]
    ) -> None:
        """The prompts serve to find llama.cpp's best settings."""
        device, end = self._engine.decoder.device, self._engine.tokenizer.end
        self._progress("the peers' start", 0.1)
        export_decoder(self._engine.choice, self._exported)
        for name, gguf in self._ggufs().items():
            self._progress(f"the settings of {name}", 0.2)
            best = peers.best_llama_cpp_flags(gguf, device, whole_prompt, short_prompts, ANSWER_TOKENS, end)
            self.llama_cpp_flags[name] = best[1]
            for writers, flags in zip((self._plain, self._answering), best, strict=True):
                writers[name] = running.enter_context(peers.llama_cpp(gguf, device, flags))
        library = peers.transformers_on(self._exported, device)
        self._plain["transformers"] = self._answering["transformers"] = library

    def speeds(self, prompts: list[list[int]]) -> dict[str, EngineSpeed]:
        end = self._engine.tokenizer.end
        self._progress("the decoders", 0.4)
        for writers in (self._plain, self._answering):
            interleaved(writers, [prompts[0][:16]], 2, None)  # warms up
        timings = interleaved(self._plain, prompts[:_DECODED_PLAINLY], PLAIN_TOKENS, None)
        answers = interleaved(self._answering, prompts[:_ANSWERED], ANSWER_TOKENS, end)
        self._plain, self._answering = {}, {}  # frees the peers' memory
        return {
            name: EngineSpeed(
                prefill_tokens_a_second=Rates.of(timings[name]).prefill,
                decoding_tokens_a_second=Rates.of(timings[name]).decoding,
                answer_seconds=median(
                    taken.reading_seconds + taken.writing_seconds for taken in answers[name]
                ),
            )
            for name in timings
        }

    def _ggufs(self) -> dict[str, Path]:
        if not shutil.which("llama-server"):
            self.notes.append("llama.cpp was left out, since llama-server isn't on the PATH.")
            return {}
        ggufs = {"llama.cpp": self._exported / GGUF_FILE}
        if not shutil.which("llama-quantize"):
            self.notes.append("Q4_K_M was left out, since llama-quantize isn't on the PATH.")
            return ggufs
        return ggufs | {"llama.cpp Q4_K_M": peers.at_4_bits(ggufs["llama.cpp"])}
