"""Times Studybot with its own BERT against the same models on sentence-transformers.

python benchmarks/encoders.py
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from studybot.client.remote import Remote
from studybot.evaluation.questions import read_questions
from studybot.evaluation.speed.processes import seconds_to_run, serving

ROOT = Path(__file__).parent.parent
ROUNDS = 3
_CHOOSE_THE_LIBRARY = "bert_configs.is_plain_embedder = bert_configs.is_plain_reranker = lambda _: False"
COMMANDS = {
    name: [
        sys.executable,
        "-c",
        f"from studybot.search import bert_configs; {choice}; import studybot.__main__",
    ]
    for name, choice in {"ours": "pass", "library": _CHOOSE_THE_LIBRARY}.items()
}


def main(scratch: Path) -> None:
    questions = [key.question for key in read_questions(ROOT / "tests/sample-questions.jsonl")][:ROUNDS]
    stated = {"INDEX": scratch / "index", "DATA": scratch, "CACHE_SIZE": 0}
    environment = os.environ | {f"STUDYBOT_{name}": str(value) for name, value in stated.items()}
    seconds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    (scratch / "course").mkdir()
    (scratch / "course/note.txt").write_text("The sluice opens at dawn.")
    seconds_to_run([*COMMANDS["ours"], "index", str(ROOT / "corpus")], environment)
    for question in questions:
        for name, command in COMMANDS.items():
            one_file = ["index", str(scratch / "course"), "--rebuild", "--index", str(scratch / "one")]
            seconds["one-file index"][name].append(seconds_to_run(command + one_file, environment))
            seconds["cold ask"][name].append(seconds_to_run([*command, "ask", question], environment))
    for name, command in COMMANDS.items():
        with serving([*command, "serve"], "/readyz", environment) as server:
            for question in questions:
                started = time.perf_counter()
                list(Remote(server.url).stream(question, strictness=None, sources=(), highlights=False))
                seconds["warm answer"][name].append(time.perf_counter() - started)
    for job, spans in seconds.items():
        ours, library = (median(spans[name]) for name in COMMANDS)
        print(
            f"{job}: {ours:.1f} s, and {library:.1f} s on sentence-transformers ({library / ours - 1:+.0%})"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
