"""Measures a server of its own on loopback: its rate, its cache, a crowd, and how soon an edit shows.

python benchmarks/service.py COURSE QUESTIONS.jsonl
"""

import asyncio
import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import httpx
import psutil

from studybot import Assistant
from studybot.evaluation.questions import read_questions
from studybot.evaluation.speed.processes import Served, serving
from studybot.settings import load_settings

CROWD, CROWDS, TIMED, EDITS = 200, 2, 15, 5


def seconds(http: httpx.Client, question: str) -> float:
    started = time.perf_counter()
    http.post("/v1/ask", json={"question": question}).raise_for_status()
    return time.perf_counter() - started


async def crowd(served: Served, questions: list[str], number: int) -> None:
    limits, probes, usual = httpx.Limits(max_connections=None), [], load_settings().strictness
    async with httpx.AsyncClient(base_url=served.url, timeout=600, trust_env=False, limits=limits) as http:
        # A strictness of its own keeps each request out of the cache.
        bodies = (
            {
                "question": questions[at % len(questions)],
                "strictness": usual + (number * CROWD + at + 1) * 1e-9,
            }
            for at in range(CROWD)
        )
        asking = asyncio.gather(*(http.post("/v1/ask", json=body) for body in bodies))
        while not (await asyncio.wait([asking], timeout=1))[0]:
            probes.append((await http.get("/healthz")).elapsed.total_seconds())
    outcomes = Counter(
        f"{reply.status_code}{' with Retry-After' * ('retry-after' in reply.headers)}"
        for reply in asking.result()
    )
    megabytes = psutil.Process(served.pid).memory_info().rss / 1e6
    print(f"{CROWD} at once: {dict(outcomes)}, /healthz {median(probes) * 1e3:.0f} ms, {megabytes:.0f} MB")


def seconds_until_found(http: httpx.Client, course: Path, number: int) -> float:
    text, started = f"The ferry leaves from pier {number}.", time.perf_counter()
    (course / "ferry.md").write_text(text, encoding="utf-8")
    while text not in http.post("/v1/search", json={"query": "ferry pier", "sources": ["ferry.md"]}).text:
        time.sleep(0.1)
    return time.perf_counter() - started


def main(original: Path, questions: list[str], scratch: Path) -> None:
    course, index = Path(shutil.copytree(original, scratch / "course")), scratch / "index"
    course.chmod(0o700)
    Assistant(index).index(course)
    command = [sys.executable, "-m", "studybot", "serve", "--watch", "--index", str(index)]
    with (
        serving(command, "/readyz", os.environ | {"STUDYBOT_DATA": str(scratch / "data")}) as served,
        httpx.Client(base_url=served.url, timeout=600, trust_env=False) as http,
    ):
        timed = questions[:: max(1, len(questions) // TIMED)]
        fresh, cached = ([seconds(http, question) for question in timed] for _ in range(2))
        print(f"{60 * len(fresh) / sum(fresh):.0f} questions a minute, cached {median(cached) * 1e3:.1f} ms")
        waits = [seconds_until_found(http, course, number) for number in range(EDITS)]
        print(f"A saved note is found after {median(waits):.2f} s, at worst {max(waits):.2f} s")
        for number in range(CROWDS):
            asyncio.run(crowd(served, questions, number))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), [key.question for key in read_questions(Path(sys.argv[2]))], Path(folder))
