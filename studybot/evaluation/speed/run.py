"""A whole benchmark: the stages of an answer, the decoder beside its peers, then the server and start-up."""

import platform
import re
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median

import torch

from studybot.answering import prompt
from studybot.answering.selection import MOST_PASSAGES
from studybot.answering.task import Task
from studybot.assistant import Assistant
from studybot.decoder.int8 import is_int8
from studybot.decoder.timing import Rates, rate_limits
from studybot.errors import InputError
from studybot.evaluation.speed import commands, keystrokes, peers
from studybot.evaluation.speed.engines import ANSWER_TOKENS, Engines
from studybot.evaluation.speed.report import BenchReport, EngineSpeed
from studybot.evaluation.speed.stopwatch import Stopwatch
from studybot.loaded_models import LoadedModels
from studybot.runtime.cpu_share import MOST_THREADS
from studybot.runtime.hub import model_folder
from studybot.search.searcher import RERANKED
from studybot.settings import Settings
from studybot.storage.databases.locations import INDEX_FILE
from studybot.storage.index.store import Store
from studybot.types import Hit

_RECIPE_PASSAGES, _RECIPE_WORDS = 3, 120
_TUNING_PROMPTS, _TYPED_QUESTIONS = 2, 4
_PLAIN_BRIEFING = prompt.Briefing(
    "You are a careful tutor. Answer in one or two short sentences, only with what the documents say."
)
_COMPARED = {
    "whole answer, times as fast as the usual recipe": ("usual recipe", commands.WHOLE),
    "all questions at once, times as fast as one after another": (commands.IN_TURN, commands.AT_ONCE),
    "first sentence after typing, share of a pasted question's": (keystrokes.TYPED, keystrokes.PASTED),
    "unchanged index, share of import torch": ("unchanged index", "import torch"),
}

Progress = Callable[[str, float], None]


def benchmark(
    settings: Settings, questions: list[str] | None, count: int, with_peers: bool, progress: Progress
) -> BenchReport:
    if settings.database_url or settings.engine_url:
        raise InputError(
            "The benchmark times this machine's own index and decoder.",
            "Unset database_url, decoder_url and writer_url.",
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
        self._settings, self._questions = settings, questions
        self._with_peers, self._progress = with_peers, progress
        self._models, self._watch = LoadedModels(settings), Stopwatch()
        self._searcher, self._engine = self._models.searcher(Store.of(settings)), self._models.own_engine

    def report(self) -> BenchReport:
        self._progress("the stages of an answer", 0)
        self._time_stages("warm up", Stopwatch())
        found = {question: self._time_stages(question, self._watch) for question in self._questions}
        self._time_typing()
        prompts = [self._prompt(question, hits) for question, hits in found.items()]
        engines = Engines(self._engine, self._settings.index, self._progress)
        with ExitStack() as running:
            if self._with_peers:
                shorts = [self._prompt(question, hits[:1]) for question, hits in found.items()]
                engines.start_peers(running, prompts[0], sorted(shorts, key=len)[:_TUNING_PROMPTS])
            speeds = engines.speeds(prompts)
        server_bytes, conversion_bytes = self._time_commands(found)
        device, flags = self._models.device, engines.llama_cpp_flags
        return BenchReport(
            processor=_processor(),
            device=torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
            threads=MOST_THREADS,
            questions=len(found),
            prompt_tokens=median(map(len, prompts)),
            engines=speeds,
            llama_cpp_flags=flags.pop("llama.cpp", None),
            seconds=self._watch.medians(),
            server_megabytes=server_bytes / 1e6,
            conversion_megabytes=conversion_bytes and conversion_bytes / 1e6,
            ratios=_ratios(speeds, rate_limits(self._engine.decoder), self._watch),
            notes=engines.notes + [f"{name} was fastest with {' '.join(own)}" for name, own in flags.items()],
        )

    def _prompt(self, question: str, hits: list[Hit]) -> list[int]:
        """An answer's first reading. The long briefing is read only once, so a short one stands in for it."""
        briefing, excerpts = self._models.writer.first_reading(Task(question), hits)
        tokens = prompt.reading_tokens(self._engine.tokenizer, briefing and _PLAIN_BRIEFING, excerpts)
        return tokens + prompt.request_tokens(self._engine.tokenizer, prompt.to_answer(question))

    def _time_typing(self) -> None:
        if not self._models.writer.instructed:  # the small decoder reads nothing ahead
            return
        self._progress("typing", 0.05)
        assistant = Assistant(self._settings.index, shared_models=self._models, data=self._settings.data)
        for question in self._questions[:_TYPED_QUESTIONS]:
            for is_typed in (False, True):
                self._engine.forget_readings()
                keystrokes.time_first_sentence(assistant, question, is_typed, self._watch)

    def _time_stages(self, question: str, watch: Stopwatch) -> list[Hit]:
        with watch.timing("embedding and search"):
            candidates = self._searcher.candidates(question, RERANKED)
        with watch.timing("reranking"):
            hits = self._searcher.rerank(question, candidates)[:MOST_PASSAGES]
        events = self._models.answerer().stream(Task(question), hits, 0)
        with watch.timing("picking, prefill and first sentence"):
            next(events)
        with watch.timing("further sentences"):
            list(events)
        return hits

    def _time_commands(self, found: dict[str, list[Hit]]) -> tuple[int, int | None]:
        """Returns the most bytes that a server held, and that converting the weights did."""
        outside = commands.Commands(self._settings, self._questions, self._watch)
        self._progress("the server", 0.6)
        outside.one_after_another(self._recipe(found))
        self._progress("a crowd", 0.8)
        outside.all_at_once()
        self._progress("a busy machine", 0.85)
        outside.beside_a_busy_core()
        self._progress("start-up", 0.9)
        outside.starts()
        if not is_int8(self._engine.decoder):
            return outside.most_server_bytes, None
        cache = self._settings.index / "weights"
        return outside.most_server_bytes, outside.first_conversion(self._engine.choice, cache)

    def _recipe(self, found: dict[str, list[Hit]]) -> Callable[[str], None]:
        """Times the usual recipe on a question."""
        if not self._with_peers:
            return lambda _: None
        tokenizer = self._engine.tokenizer
        write = peers.transformers_on(model_folder(self._engine.choice.base), self._models.device)

        def answer(question: str) -> None:
            hits = found[question][:_RECIPE_PASSAGES]
            excerpts = [
                prompt.Excerpt(text=" ".join(hit.passage.text.split()[:_RECIPE_WORDS])) for hit in hits
            ]
            tokens = prompt.reading_tokens(tokenizer, _PLAIN_BRIEFING, excerpts)
            tokens += prompt.request_tokens(tokenizer, prompt.to_answer(question))
            with self._watch.timing("usual recipe"):
                write(tokens, ANSWER_TOKENS, tokenizer.end)

        return answer


def _ratios(engines: dict[str, EngineSpeed], limits: Rates, watch: Stopwatch) -> dict[str, float]:
    ours, seconds = engines["studybot"], watch.medians()
    ratios = {
        name: seconds[over] / seconds[under] for name, (over, under) in _COMPARED.items() if over in seconds
    }
    pairs = zip(watch.spans[commands.BESIDE_A_BUSY_CORE], watch.spans[commands.WHOLE], strict=False)
    ratios["beside one busy core, times the idle time"] = median(busy / idle for busy, idle in pairs)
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
