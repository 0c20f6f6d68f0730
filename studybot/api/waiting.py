"""What a student is told while their question waits: their place in the line, and the best passages."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request

from studybot.api.courses import ServedCourse
from studybot.api.job_queue import KEEP_ALIVE_SECONDS, Job
from studybot.api.schemas import AskRequest, Queued, SearchRequest
from studybot.api.searches import Searches
from studybot.errors import StudybotError
from studybot.text.questions import MOST_QUESTION_CHARACTERS
from studybot.types import AnswerEvent, SearchResult

_SHOWN = 3
_ON_THE_SUBJECT, _LEAST_NEAR = 0.0, -5.0  # the reranker's logits


async def with_news_of_the_wait(
    job: Job[AnswerEvent], searches: Searches, request: Request, course: ServedCourse, asked: AskRequest
) -> AsyncIterator[AnswerEvent | Queued | None]:
    if job.place:
        searching = asyncio.create_task(_best_passages(searches, request, course, asked))
        searching.add_done_callback(lambda _: job.moved.set())
        try:
            told = None
            while place := job.place:
                passages = searching.result() if searching.done() else []
                if told != (told := (place.number, passages)):
                    yield Queued(place=place.number, seconds=math.ceil(place.seconds) or 1, passages=passages)
                try:
                    await asyncio.wait_for(job.moved.wait(), KEEP_ALIVE_SECONDS)
                except TimeoutError:
                    yield None
                job.moved.clear()
        finally:
            searching.cancel()
    async for event in job:
        yield event


async def _best_passages(
    searches: Searches, request: Request, course: ServedCourse, asked: AskRequest
) -> list[SearchResult]:
    """Only the decoder can rewrite a follow-up, so one that finds nothing borrows the question before it."""
    earlier = [f"{turn.question} {asked.question}"[-MOST_QUESTION_CHARACTERS:] for turn in asked.history[-1:]]
    found: list[SearchResult] = []
    with suppress(StudybotError, ClientDisconnect):  # the question itself will meet it
        for query in (asked.question, *earlier):
            wanted = SearchRequest(query=query, k=_SHOWN, sources=asked.sources, highlights=asked.highlights)
            found = await searches.results(request, course, wanted)
            if found and found[0].score >= _ON_THE_SUBJECT:
                break
    return [passage for passage in found if passage.score >= _LEAST_NEAR]
