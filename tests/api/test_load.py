import asyncio
import json
import os
import signal

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlmodel import select

from studybot.settings import load_settings
from studybot.storage.records.database import Records
from studybot.storage.records.schema import AskedRow
from tests.programs import eventually


@pytest.fixture(scope="module")
def small(school):
    with school(queue_size=4, keep_questions_days=0) as running:
        yield running


def metric(http, name):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return sum(sample.value for family in families for sample in family.samples if sample.name == name)


def test_a_crowd_gets_answers_or_retry_after(small):
    async def crowd():
        limits = httpx.Limits(max_connections=None)
        async with httpx.AsyncClient(base_url=small.url, timeout=120, trust_env=False, limits=limits) as http:
            bodies = ({"question": f"When does sluice {n} open?", "stream": bool(n % 2)} for n in range(200))
            return await asyncio.gather(*(http.post("/v1/ask", json=body) for body in bodies))

    replies = asyncio.run(crowd())
    assert {(reply.status_code, "retry-after" in reply.headers) for reply in replies} == {
        (200, False),
        (503, True),
    }
    assert all('"citations"' in reply.text for reply in replies if reply.is_success)
    assert metric(small.http, "studybot_queued") == 0


def test_the_cache_serves_only_the_same_request_and_the_log_can_be_off(small):
    def is_cached(**changes):
        before = metric(small.http, "studybot_cached_answers_total")
        reply = small.http.post(
            "/v1/ask", json={"question": "Why does it open?"} | changes
        ).raise_for_status()
        assert "x-studybot-answer" not in reply.headers
        return metric(small.http, "studybot_cached_answers_total") > before

    assert [is_cached(), is_cached(), is_cached(stream=True)] == [False, True, True]
    others = {"course": "bees", "strictness": 0.1, "sources": ["*.md"], "highlights": True}
    others["history"] = [{"question": "What is the sluice?", "answer": ""}]
    assert not any(is_cached(**{name: value}) for name, value in others.items())
    with Records(load_settings(data=small.root / "data")).reading() as session:
        assert not session.exec(select(AskedRow)).all()


def test_a_client_that_leaves_stops_its_answer(server):
    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as http:
        with http.stream("POST", "/v1/ask", json={"question": "Explain attention.", "stream": True}):
            pass
        eventually(lambda: metric(http, "studybot_abandoned_total") == 1, 30)
        with pytest.raises(httpx.ReadTimeout):
            http.post("/v1/ask", json={"question": "Explain masking."}, timeout=httpx.Timeout(9, read=0.01))
        eventually(lambda: metric(http, "studybot_abandoned_total") == 2, 30)
        assert metric(http, "studybot_answers_total") == 0


def test_sigterm_lets_an_answer_finish(small):
    body = {"question": "At what time does the sluice open?", "stream": True}
    with small.http.stream("POST", "/v1/ask", json=body) as reply:
        os.kill(small.pid, signal.SIGTERM)
        last = [line for line in reply.iter_lines() if line][-1]
    assert "dawn" in json.loads(last.removeprefix("data: "))["answer"]
