"""Measures a server of its own on loopback, which takes its settings from STUDYBOT_* variables as usual.

It gives the rate, the cache and how soon an edit shows; what one greedy visitor costs another; and a crowd.
The exit status is 1 if that other's search took over twice its idle time, or their question waited for over
two answers.
"""

import argparse
import asyncio
import itertools
import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import mean, median
from typing import Any

import httpx
import psutil

from studybot import Assistant
from studybot.api.access import VISITOR_HEADER
from studybot.assistant import MOST_QUIZ_QUESTIONS
from studybot.evaluation.questions import read_questions
from studybot.evaluation.speed.processes import Served, serving
from studybot.settings import DEFAULT_RATE, load_settings
from studybot.storage.databases.locations import index_name
from studybot.storage.records.database import Records
from studybot.storage.records.keys import create_key

CROWD, SEARCHES, EDITS = 200, 5, 3
MOST_SLOWING, MOST_ANSWERS_WAITED = 2, 2
_PAUSE_SECONDS = 0.3


class Visitors:
    """Each request is a new visitor's, unless it names one."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        self.http, self._numbers, self._strictness = http, itertools.count(1), load_settings().strictness

    def post(self, route: str, visitor: str = "", **body: Any) -> Awaitable[httpx.Response]:
        return self.http.post(route, json=body, headers={VISITOR_HEADER: visitor or str(next(self._numbers))})

    def ask_anew(self, question: str, visitor: str = "") -> Awaitable[httpx.Response]:
        """A strictness of its own keeps it out of the cache."""
        strictness = self._strictness + next(self._numbers) * 1e-9
        return self.post("/v1/ask", visitor, question=question, strictness=strictness)

    async def until_idle(self) -> None:
        while "\nstudybot_queued 0.0" not in (await self.http.get("/metrics")).text:
            await asyncio.sleep(_PAUSE_SECONDS)


async def seconds(request: Awaitable[httpx.Response]) -> float:
    started = time.perf_counter()
    (await request).raise_for_status()
    return time.perf_counter() - started


async def search_seconds(visitors: Visitors, queries: list[str]) -> list[float]:
    times = []
    for query in queries:
        await asyncio.sleep(_PAUSE_SECONDS)
        times.append(await seconds(visitors.post("/v1/search", query=query)))
    return times


async def alone(visitors: Visitors, questions: list[str]) -> dict[str, float]:
    """Each question's seconds."""
    fresh, cached = [
        {question: await seconds(visitors.post("/v1/ask", question=question)) for question in questions}
        for _ in range(2)
    ]
    print(f"One at a time: {60 / mean(fresh.values()):.1f} questions a minute, of {len(fresh)} timed")
    print(f"A cached answer: {median(cached.values()) * 1e3:.1f} ms")
    return fresh


async def edits(visitors: Visitors, course: Path) -> None:
    waits = []
    for number in range(EDITS):
        text, started = f"The ferry leaves from pier {number}.", time.perf_counter()
        (course / "ferry.md").write_text(text, encoding="utf-8")
        while text not in (await visitors.post("/v1/search", query="ferry pier", sources=["ferry.md"])).text:
            await asyncio.sleep(0.1)
        waits.append(time.perf_counter() - started)
    print(f"A saved note is found after {median(waits):.2f} s, at worst {max(waits):.2f} s")


async def beside_a_greedy_visitor(visitors: Visitors, questions: list[str], idle: dict[str, float]) -> bool:
    """They send a whole minute's requests at once, of each kind in turn. True if the other is served well."""
    queries, theirs = (
        questions[:SEARCHES],
        [*itertools.islice(itertools.cycle(questions[::-1]), DEFAULT_RATE)],
    )
    floods: dict[str, Callable[[str], list[Awaitable[httpx.Response]]]] = {
        f"{DEFAULT_RATE} questions": lambda who: [visitors.ask_anew(one, who) for one in theirs],
        f"{DEFAULT_RATE} searches": lambda who: [
            visitors.post("/v1/search", who, query=one) for one in theirs
        ],
        f"a quiz of {MOST_QUIZ_QUESTIONS}": lambda who: [
            visitors.post("/v1/quiz", who, count=MOST_QUIZ_QUESTIONS)
        ],
    }
    question, is_fair = sorted(idle, key=idle.__getitem__)[len(idle) // 2], True
    for name, flood in floods.items():
        idle_searches = await search_seconds(visitors, queries)
        sent = [asyncio.ensure_future(request) for request in flood(name)]
        busy = await search_seconds(visitors, queries)
        slowings = [now / before for now, before in zip(busy, idle_searches, strict=True)]
        was_busy = not all(request.done() for request in sent)
        waited = max(0, await seconds(visitors.ask_anew(question)) - idle[question]) / mean(idle.values())
        for request in sent:
            request.cancel()
        await asyncio.gather(*sent, return_exceptions=True)
        await visitors.until_idle()
        print(
            f"Beside {name}: a search takes {median(busy):.2f} s for {median(idle_searches):.2f} s, at worst "
            f"{max(slowings):.1f} times as long, and a question waits for {waited:.1f} answers"
            + " (they were done before the question came)"
            * (not was_busy)
        )
        is_fair &= max(slowings) <= MOST_SLOWING and waited <= MOST_ANSWERS_WAITED
    return is_fair


async def crowd(visitors: Visitors, served: Served, questions: list[str]) -> None:
    started, probes = time.perf_counter(), list[float]()
    asking = asyncio.gather(*map(visitors.ask_anew, itertools.islice(itertools.cycle(questions), CROWD)))
    while not (await asyncio.wait([asking], timeout=1))[0] or not probes:
        probes.append(await seconds(visitors.http.get("/healthz")))
    elapsed = time.perf_counter() - started
    outcomes = Counter(
        f"{reply.status_code}{' with Retry-After' * ('retry-after' in reply.headers)}"
        for reply in asking.result()
    )
    print(
        f"{CROWD} at once: {dict(outcomes)}, the last after {elapsed:.0f} s, "
        f"{60 * outcomes['200'] / elapsed:.1f} a minute; /healthz {median(probes) * 1e3:.0f} ms; "
        f"then {psutil.Process(served.pid).memory_info().rss / 1e6:.0f} MB"
    )


async def measure(served: Served, key: str, course: Path, given: argparse.Namespace) -> bool:
    questions = [one.question for one in read_questions(given.questions)]
    async with httpx.AsyncClient(
        base_url=served.url,
        headers={"Authorization": f"Bearer {key}"},
        timeout=900,
        trust_env=False,
        limits=httpx.Limits(max_connections=None, keepalive_expiry=1),
    ) as http:
        visitors = Visitors(http)
        idle = await alone(visitors, questions[:: max(1, len(questions) // given.timed)][: given.timed])
        await edits(visitors, course)
        is_fair = await beside_a_greedy_visitor(visitors, questions, idle)
        for _ in range(given.crowds):
            await crowd(visitors, served, questions)
    return is_fair


def main(given: argparse.Namespace, scratch: Path) -> bool:
    course, index = Path(shutil.copytree(given.course, scratch / "course")), scratch / "index"
    course.chmod(0o700)
    os.environ.update(STUDYBOT_DATA=str(scratch / "data"), STUDYBOT_PREPARE_WHEN_IDLE="false")
    assistant, settings = Assistant(index), load_settings(index=index)
    assistant.index(course)
    decoder = assistant.status().decoder
    print(f"Decoder: {decoder.base}" + f", at {decoder.url}" * bool(decoder.url))
    _, key = create_key(Records(settings), index_name(settings), "", False, [], DEFAULT_RATE)
    with serving(
        [sys.executable, "-m", "studybot", "serve", "--watch", "--index", str(index)], "/readyz"
    ) as served:
        return asyncio.run(measure(served, key, course, given))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("questions", type=Path, help="as JSON lines, in the form that `studybot eval` reads")
    parser.add_argument("--timed", type=int, default=6, help="how many questions are timed one at a time")
    parser.add_argument("--crowds", type=int, default=1, help="each lasts about `longest_wait` seconds")
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(parser.parse_args(), Path(folder)))
