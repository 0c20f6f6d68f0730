"""Times Studybot from outside, as a server and as a command."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from studybot.answering.decoder_choice import DecoderChoice
from studybot.client.remote import Remote
from studybot.evaluation.speed.processes import PeakMemory, Served, seconds_to_run, serving
from studybot.evaluation.speed.stopwatch import Stopwatch
from studybot.runtime.hub import model_folder
from studybot.settings import SHAPING, Settings
from studybot.types import AnswerEvent

WHOLE, BESIDE_A_BUSY_CORE = "whole answer over HTTP", "whole answer beside one busy core"
IN_TURN, AT_ONCE = "all questions, one after another", "all questions at once"
_STARTS, _REPEATED = 3, 4
_STUDYBOT = [sys.executable, "-m", "studybot"]
_CONVERT = """
import sys, torch
from pathlib import Path
from studybot.decoder.loading import StoredWeights, load_fastest
cache, *folders = map(Path, sys.argv[1:])
load_fastest(StoredWeights(*folders), torch.device("cpu"), cache)
"""


class Commands:
    """Each trial has a new server, since one that had read a question's passages would remember them."""

    def __init__(self, settings: Settings, questions: list[str], watch: Stopwatch) -> None:
        stated = settings.model_dump(
            exclude_none=True, include={*SHAPING, "index", "data", "strictness", "cache_size"}
        )
        variables = {f"STUDYBOT_{name.upper()}": str(value) for name, value in stated.items()}
        self._environment = os.environ | variables | {"STUDYBOT_SERVER": ""}
        self._questions, self._watch = questions, watch
        self.most_server_bytes = 0

    def one_after_another(self, after_each: Callable[[str], None]) -> None:
        timing, spans = self._watch.timing, self._watch.spans
        with self._server() as server:
            for number, question in enumerate(self._questions):
                events = _asked(server, question)
                with timing(WHOLE):
                    with timing("first words over HTTP"):
                        with timing("passages over HTTP"):
                            next(events)
                        next(events)
                    list(events)
                if number < _REPEATED:
                    with timing("whole answer from passages read before"):
                        list(_asked(server, question))
                    self._run("ask through the server", *_STUDYBOT, "ask", "--", question)
                    again = spans["whole answer from passages read before"][-1]
                    spans["of which the command adds"].append(spans["ask through the server"][-1] - again)
                after_each(question)
        spans[IN_TURN].append(sum(spans[WHOLE]))

    def all_at_once(self) -> None:
        with self._server() as server, ThreadPoolExecutor(8) as pool, self._watch.timing(AT_ONCE):
            list(pool.map(lambda question: list(_asked(server, question)), self._questions))

    def beside_a_busy_core(self) -> None:
        with self._server() as server, subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                for question in self._questions[:_REPEATED]:
                    with self._watch.timing(BESIDE_A_BUSY_CORE):
                        list(_asked(server, question))
            finally:
                busy.kill()

    def starts(self) -> None:
        for question in self._questions[:_STARTS]:
            self._run("ask with no server", *_STUDYBOT, "ask", "--", question)
        seconds_to_run([*_STUDYBOT, "index"], self._environment)
        for _ in range(_STARTS):
            self._run("--help", *_STUDYBOT, "--help")
            self._run("unchanged index", *_STUDYBOT, "index")
            self._run("import torch", sys.executable, "-c", "import torch")

    def first_conversion(self, choice: DecoderChoice, cache: Path) -> int:
        """Returns the most bytes that it held."""
        folders = [cache, model_folder(choice.base), *filter(None, [choice.tuning])]
        memory = PeakMemory()
        seconds = seconds_to_run(
            [sys.executable, "-c", _CONVERT, *map(str, folders)], self._environment, memory
        )
        self._watch.spans["first conversion of the weights"].append(seconds)
        return memory.most_bytes

    @contextmanager
    def _server(self) -> Iterator[Served]:
        memory = PeakMemory()
        with serving([*_STUDYBOT, "serve"], "/readyz", self._environment, memory) as server:
            self._watch.spans["server ready"].append(server.start_seconds)
            yield server
        self.most_server_bytes = max(self.most_server_bytes, memory.most_bytes)

    def _run(self, name: str, *command: str) -> None:
        self._watch.spans[name].append(seconds_to_run(list(command), self._environment))


def _asked(server: Served, question: str) -> Iterator[AnswerEvent]:
    return Remote(server.url).stream(question, strictness=0, sources=(), highlights=False)
