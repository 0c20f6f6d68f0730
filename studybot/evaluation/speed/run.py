"""A whole benchmark: the stages of an answer, the decoder beside its peers, then the server and start-up."""

import os
import platform
import re
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil
import torch

from studybot.answering import prompt
from studybot.answering.selection import MOST_PASSAGES
from studybot.client.remote import Remote
from studybot.decoder.timing import PLAIN_TOKENS, Rates, Write, interleaved, rate_limits, time_ours
from studybot.errors import InputError
from studybot.evaluation.speed import peers
from studybot.evaluation.speed.processes import seconds_to_run, serving
from studybot.evaluation.speed.report import BenchReport, EngineSpeed
from studybot.export.folder import GGUF_FILE, export_decoder
from studybot.loaded_models import LoadedModels
from studybot.runtime.hub import model_folder
from studybot.search.searcher import RERANKED
from studybot.settings import SHAPING, Settings
from studybot.storage.databases.locations import INDEX_FILE
from studybot.storage.index.store import Store
from studybot.types import Hit

_ANSWER_TOKENS = 90
_RECIPE_PASSAGES, _RECIPE_WORDS = 3, 120
_TUNING_PROMPTS = 3
_STARTS = 3
_STUDYBOT = [sys.executable, "-m", "studybot"]
_COMPARED = {
    "whole answer, times as fast as the usual recipe": ("usual recipe", "whole answer over HTTP"),
    "unchanged index, share of import torch": ("unchanged index", "import torch"),
}

Progress = Callable[[str, float], None]


def benchmark(
    settings: Settings, questions: list[str] | None, count: int, with_peers: bool, progress: Progress
) -> BenchReport:
    if settings.database_url or settings.decoder_url:
        raise InputError(
            "The benchmark times this machine's own index and decoder.", "Unset database_url and decoder_url."
        )
    store = Store.of(settings)
    questions = questions or _questions_from(store, count)
    questions = questions[:: max(1, len(questions) // count)][:count]
    with tempfile.TemporaryDirectory() as scratch:
        # On a copy, which `index` may change and which no running server answers for.
        with store.reading():
            shutil.copyfile(settings.index / INDEX_FILE, Path(scratch, INDEX_FILE))
        forced = {
            "index": Path(scratch),
            "data": Path(scratch),
            "strictness": 0.0,
            "cache_size": 0,
            "server": None,
        }
        return _Run(settings.model_copy(update=forced), questions, with_peers, progress).report()


def _questions_from(store: Store, count: int) -> list[str]:
    with store.reading() as view:
        ids = sorted(view.passage_ids())
        passages = view.passages(ids[:: max(1, len(ids) // count)][:count])
    if not passages:
        raise InputError("The index holds no passages.", "Run `studybot index FOLDER` on your course folder.")
    longest = (max((sentence.text for sentence in passage.sentences), key=len) for passage in passages)
    return [f"What is said about {' '.join(text.split()[:8])[:200]}?" for text in longest]


def _processor() -> str:
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return named[1]
    return platform.processor() or platform.machine()


class _Run:
    def __init__(
        self, settings: Settings, questions: list[str], with_peers: bool, progress: Progress
    ) -> None:
        self._settings, self._questions, self._with_peers, self._progress = (
            settings,
            questions,
            with_peers,
            progress,
        )
        self._models = LoadedModels(settings)
        self._searcher = self._models.searcher(Store.of(settings))
        self._writer = self._models.own_writer
        self._choice = self._writer.choice
        self._seconds: dict[str, list[float]] = defaultdict(list)
        self._llama_cpp_flags: list[str] | None = None
        self._notes: list[str] = []

    def report(self) -> BenchReport:
        self._progress("the stages of an answer", 0)
        self._time_stages(self._questions[0])  # warms up
        self._seconds.clear()
        found = {question: self._time_stages(question) for question in self._questions}
        writer = self._writer
        prompts = [self._first_prompt(question, hits) for question, hits in found.items()]
        engines = self._time_decoders(prompts)
        self._progress("the server", 0.7)
        megabytes = self._time_processes(found)
        seconds = {name: median(spans) for name, spans in self._seconds.items()}
        device = self._models.device
        return BenchReport(
            processor=_processor(),
            device=torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
            threads=torch.get_num_threads(),
            questions=len(found),
            prompt_tokens=median(map(len, prompts)),
            engines=engines,
            llama_cpp_flags=self._llama_cpp_flags,
            seconds=seconds,
            server_megabytes=megabytes,
            ratios=_ratios(engines, rate_limits(writer.decoder), seconds),
            notes=self._notes,
        )

    def _first_prompt(self, question: str, hits: list[Hit]) -> list[int]:
        selection = self._models.answerer().select(question, hits)
        return self._writer.prompt_tokens(question, selection.excerpts if selection else [])

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self._seconds[name].append(time.perf_counter() - started)

    def _time_stages(self, question: str) -> list[Hit]:
        searcher = self._searcher
        with self._timing("embedding and search"):
            candidates = searcher.candidates(question, RERANKED)
        with self._timing("reranking"):
            hits = searcher.rerank(question, candidates)[:MOST_PASSAGES]
        events = self._models.answerer().stream(question, hits, 0)
        with self._timing("picking, prefill and first sentence"):
            next(events)
        with self._timing("further sentences"):
            list(events)
        return hits

    def _time_decoders(self, prompts: list[list[int]]) -> dict[str, EngineSpeed]:
        end, device = self._writer.tokenizer.end, self._models.device
        plain: dict[str, Write] = {"studybot": partial(time_ours, self._writer.decoder)}
        answering = dict(plain)
        with ExitStack() as running:
            if self._with_peers:
                self._progress("the peers' start", 0.1)
                exported = self._settings.index / "exported"
                export_decoder(self._choice, exported)
                plain["transformers"] = answering["transformers"] = peers.transformers_on(exported, device)
                if program := shutil.which("llama-server"):
                    self._progress("llama.cpp's settings", 0.2)
                    model = (program, exported / GGUF_FILE, device)
                    best = peers.best_llama_cpp_flags(*model, prompts[:_TUNING_PROMPTS], _ANSWER_TOKENS, end)
                    self._llama_cpp_flags = best[1]
                    for writers, flags in zip((plain, answering), best, strict=True):
                        writers["llama.cpp"] = running.enter_context(peers.llama_cpp(*model, flags))
                else:
                    self._notes.append("llama.cpp was left out, since llama-server isn't on the PATH.")
            self._progress("the decoders", 0.4)
            interleaved(answering, prompts[:1], 2, end)  # warms up
            timings = interleaved(plain, prompts, PLAIN_TOKENS, None)
            answers = interleaved(answering, prompts, _ANSWER_TOKENS, end)
        return {
            name: EngineSpeed(
                prefill_tokens_a_second=Rates.of(timings[name]).prefill,
                decoding_tokens_a_second=Rates.of(timings[name]).decoding,
                answer_seconds=median(
                    taken.reading_seconds + taken.writing_seconds for taken in answers[name]
                ),
            )
            for name in plain
        }

    def _time_processes(self, found: dict[str, list[Hit]]) -> float:
        """Returns the most memory that the server held after an answer, in megabytes."""
        stated = self._settings.model_dump(
            exclude_none=True, include={*SHAPING, "index", "data", "strictness", "cache_size"}
        )
        environment = os.environ | {f"STUDYBOT_{name.upper()}": str(value) for name, value in stated.items()}
        environment["STUDYBOT_SERVER"] = ""

        def run(name: str, *command: str) -> None:
            self._seconds[name].append(seconds_to_run(list(command), environment))

        recipe = (
            peers.transformers_on(model_folder(self._choice.base), self._models.device)
            if self._with_peers
            else None
        )
        most_bytes = 0
        with serving([*_STUDYBOT, "serve"], "/readyz", environment) as server:
            self._seconds["server ready"].append(server.start_seconds)
            for question, hits in found.items():
                events = Remote(server.url).stream(question, strictness=0, sources=(), highlights=False)
                with self._timing("whole answer over HTTP"):
                    with self._timing("first words over HTTP"):
                        next(events), next(events)
                    list(events)
                most_bytes = max(most_bytes, psutil.Process(server.pid).memory_info().rss)
                run("ask through the server", *_STUDYBOT, "ask", "--", question)
                added = (
                    self._seconds["ask through the server"][-1] - self._seconds["whole answer over HTTP"][-1]
                )
                self._seconds["of which the command adds"].append(added)
                if recipe:
                    with self._timing("usual recipe"):
                        recipe(
                            self._recipe_prompt(question, hits),
                            _ANSWER_TOKENS,
                            self._writer.tokenizer.end,
                        )
        self._progress("start-up", 0.9)
        for question in self._questions[:_STARTS]:
            run("ask with no server", *_STUDYBOT, "ask", "--", question)
        seconds_to_run([*_STUDYBOT, "index"], environment)
        for _ in range(_STARTS):
            run("--help", *_STUDYBOT, "--help")
            run("unchanged index", *_STUDYBOT, "index")
            run("import torch", sys.executable, "-c", "import torch")
        return most_bytes / 1e6

    def _recipe_prompt(self, question: str, hits: list[Hit]) -> list[int]:
        tokenizer = self._writer.tokenizer
        texts = (" ".join(hit.passage.text.split()[:_RECIPE_WORDS]) for hit in hits[:_RECIPE_PASSAGES])
        return [
            *prompt.passage_tokens(tokenizer, [prompt.Excerpt(text=text) for text in texts], is_tuned=False),
            *prompt.request_tokens(tokenizer, prompt.to_answer(question, is_tuned=False)),
        ]


def _ratios(engines: dict[str, EngineSpeed], limits: Rates, seconds: dict[str, float]) -> dict[str, float]:
    ours = engines["studybot"]
    ratios = {
        name: seconds[over] / seconds[under] for name, (over, under) in _COMPARED.items() if over in seconds
    }
    for name, peer in engines.items():
        if peer is not ours:
            ratios[f"decoder's answer, times as fast as {name}"] = peer.answer_seconds / ours.answer_seconds
            ratios[f"prefill, times as fast as {name}"] = (
                ours.prefill_tokens_a_second / peer.prefill_tokens_a_second
            )
            ratios[f"decoding, times as fast as {name}"] = (
                ours.decoding_tokens_a_second / peer.decoding_tokens_a_second
            )
    return ratios | {
        "prefill, share of the matrix-multiply limit": ours.prefill_tokens_a_second / limits.prefill,
        "decoding, share of the bandwidth limit": ours.decoding_tokens_a_second / limits.decoding,
    }
